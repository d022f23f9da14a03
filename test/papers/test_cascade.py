"""Derbel 2013, equations 3 to 5."""

import numpy as np
import pytest
from scipy.stats import expon

from reid_ros.errors import InputError
from reid_ros.methods import make_descriptor
from reid_ros.papers.derbel.boosting import adaboost
from reid_ros.papers.derbel.cascade import TIE_BREAKER, Member, cascade_scores
from reid_ros.settings import Settings


def test_equation_4_is_the_log_likelihood_ratio():
    a, b = Member("", 1, same=0.2, different=0.5).line()
    distances = np.linspace(0, 1, 5)
    assert a * distances + b == pytest.approx(
        expon.logpdf(distances, scale=0.2) - expon.logpdf(distances, scale=0.5)
    )


def test_equation_3_votes_change_at_ln_2_5_over_3():
    assert Member("", 1, 0.2, 0.5).votes(np.array([0.305, 0.306])).tolist() == [1, -1]


def test_equation_5_and_the_tie_break():
    members = [Member("a", 0.7, 0.2, 0.5), Member("b", 0.3, 0.2, 0.5)]
    distances = {
        "a": np.array([0, 0, 0, 1]),
        "b": np.array([0, 1, 1, 0]),
        TIE_BREAKER: np.array([1, 0.4, 0.3, 0]),
    }
    scores = cascade_scores(members, distances)
    assert 2 * scores - 1 == pytest.approx([1, 0.4, 0.4, -0.4], abs=1e-6)
    assert np.argsort(-scores).tolist() == [0, 2, 1, 3]


def test_adaboost_weights():
    truth = np.array([1, 1, -1, -1])
    votes = np.array([[1, 1, -1, 1], [1, -1, -1, -1], [-1, -1, 1, 1]])
    # The first errs on 1/4; its mistake then weighs 1/2, so the second errs on 1/6; the third is
    # useless.
    assert adaboost(votes, truth) == pytest.approx(np.array([np.log(3), np.log(5), 0]) / np.log(15))


@pytest.mark.parametrize(
    ("members", "cause"), [("", "needs members"), ("spatiogram_hsv_61", "did you mean")]
)
def test_a_cascade_without_good_members_is_refused(members, cause):
    with pytest.raises(InputError, match=cause):
        make_descriptor(
            Settings.load(
                None,
                {"appearance.model": "cascade", "match.rule": "mean", "cascade.members": members},
            )
        )
