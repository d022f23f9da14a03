import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.week import KEPT, VISITS, week
from reid_ros.appearance.views import Views, unit
from reid_ros.evaluation.calibration import Example
from reid_ros.gallery.memory import Gallery
from reid_ros.identity.evidence import Crowd, Evidence, Habits
from reid_ros.identity.site import Site
from reid_ros.identity.space import Fit, Space
from reid_ros.methods import make_descriptor
from reid_ros.settings import Settings
from test.views import album, person, resembling, view

scores = st.lists(st.floats(-1, 1.3), min_size=1, max_size=5)


def evidence(values, seconds=1.0):
    return Evidence.of(Fit(np.array(values), np.ones(len(values))), seconds)


@given(st.lists(scores, max_size=8), scores, st.integers(5, 100_000))
def test_whatever_was_learned_a_better_score_has_better_odds(history, values, known):
    learned = np.zeros(0)
    for past in history:
        learned = Habits(learned).updated(
            evidence(past), Crowd(known, known, np.ones(len(past), bool))
        )
    odds = Habits(learned).odds(
        evidence(sorted(values)), Crowd(known, known, np.ones(len(values), bool))
    )
    assert Habits(learned).belief.sum() == pytest.approx(1)
    assert np.isfinite(odds).all() and (np.diff(odds) >= -1e-9 * odds[1:]).all()


@given(st.sets(st.integers(0, 30), max_size=20))
def test_nothing_learned_makes_a_person_less_like_themselves(seeds):
    space = Space([album(seed) for seed in seeds])
    assert space.fit(album(0, shot=1), [album(0)]).scores[0] > 0.85


@given(st.sets(st.integers(0, 40), max_size=30), st.floats(0.01, 100))
def test_the_probabilities_add_up_to_one(seeds, seconds):
    site = Site(Gallery())
    for seed in seeds:
        site.gallery.enrol(album(seed), 0.0, np.nan)
    weighing = site.weigh(album(3), seconds)
    assert sum(map(weighing.probability, [None, *weighing.people])) == pytest.approx(1)


def test_kept_people_do_not_drift_towards_strangers():
    rng, fashions = np.random.default_rng(0), [person(900 + k) for k in range(12)]

    def passes(seed):
        # Those who follow one fashion look alike, some of them very.
        share = rng.uniform(0.3, 0.85)
        own = unit(share * fashions[seed % 12] + np.sqrt(1 - share**2) * person(seed))
        sides = [
            [view(resembling(own, 0.88, rng.integers(1e4, 1e6))) for _ in range(2)]
            for _ in range(8 if seed < KEPT else 1)
        ]
        return [Example(str(seed), "camera", Views.joined(side)) for side in sides]

    first, *_, last = week(
        [passes(seed) for seed in range(2200)], make_descriptor(Settings()), days=3
    )
    assert last["recognised"] >= first["recognised"] > KEPT * VISITS / 2
    assert last["misnamed"] <= first["misnamed"] + 1
