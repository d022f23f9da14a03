"""Møgelmose 2015, sections 3.3 to 3.5."""

import numpy as np
import pytest

from reid_ros.appearance.views import Views
from reid_ros.evaluation.calibration import Example, Pairs, learn_thresholds, paper_thresholds
from reid_ros.evaluation.passes import walk_past
from reid_ros.identity.records import Status
from reid_ros.methods import make_identifier
from reid_ros.papers.mogelmose.body_histograms import BodyHistograms
from reid_ros.settings import Settings

X, Y, Z = np.eye(3)


def settings(rule):
    return Settings.load(
        None,
        {
            "appearance.model": "histogram",
            "match.rule": rule,
            "match.accept": 0.8,
            "match.reject": 0.5,
        },
    )


def example(*histograms, height=np.nan, person=""):
    return Example(person, "camera", Views.whole(np.array(histograms)), height)


def after(rule, *passes):
    identifier = make_identifier(settings(rule), BodyHistograms("hs"))
    verdict = [walk_past(identifier, each, k) for k, each in enumerate(passes)][-1]
    return verdict.status, verdict.person_id


@pytest.mark.parametrize(
    ("distance", "expected"),
    [(0.19, (Status.REIDENTIFIED, 1)), (0.21, (Status.AMBIGUOUS, None)), (0.51, (Status.NEW, 2))],
)
def test_equations_7_and_8_new_ignore_or_reidentify(distance, expected):
    share = (1 - distance**2) ** 2
    assert after("mean", example(X), example(share * X + (1 - share) * Y)) == expected


def test_a_series_needs_more_than_half_of_the_possible_votes():
    assert after("series", example(X), example(Y), example(Y, Y, Z)) == (Status.REIDENTIFIED, 2)
    assert after("series", example(X), example(Y), example(Y, Y, X, Z)) == (Status.NEW, 3)


def test_height_prunes_before_colour_is_compared():
    assert after("mean", example(X, height=1.7), example(X, height=1.85)) == (Status.NEW, 2)


def test_equations_11_and_12_and_thresholds_that_cross():
    assert paper_thresholds(np.array([0.1, 0.3]), np.array([0.7, 0.9])) == pytest.approx((0.3, 0.6))
    assert paper_thresholds(np.array([0.1, 0.3]), np.array([0.2, 0.6])) == pytest.approx(
        (0.15, 0.15)
    )


def test_equations_9_and_10_and_the_height_threshold():
    people = [example(X, height=h, person="a") for h in (1.6, 1.62)] + [
        example(Y, height=h, person="b") for h in (1.8, 1.82)
    ]
    learnt = learn_thresholds(
        people, Pairs.by_person(people), BodyHistograms("hs"), settings("mean")
    )
    assert learnt == pytest.approx(
        {"match.accept": 1, "match.reject": 0, "match.height_tolerance": 0.2}
    )
