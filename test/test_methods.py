"""Methods that do not go together are refused by name."""

import pytest

from reid_ros.errors import InputError
from reid_ros.evaluation.calibration import learn_thresholds
from reid_ros.methods import check_shareable, make_descriptor
from reid_ros.pipeline import Pipeline
from reid_ros.settings import Settings


def test_a_papers_descriptor_needs_a_papers_rule():
    with pytest.raises(InputError, match=r"'histogram' needs match\.rule"):
        Pipeline(Settings.load(None, {"appearance.model": "histogram"}))


def test_no_thresholds_are_learned_for_a_rule_that_could_not_run():
    settings = Settings.load(None, {"appearance.model": "histogram"})
    with pytest.raises(InputError, match=r"'histogram' needs match\.rule"):
        learn_thresholds([], None, make_descriptor(settings), settings)


@pytest.mark.parametrize("values", [{"match.rule": "mean"}, {"appearance.model": "histogram"}])
def test_a_camera_network_needs_the_default_kind_of_method(values):
    with pytest.raises(InputError, match="a camera network needs"):
        check_shareable(Settings.load(None, values))
