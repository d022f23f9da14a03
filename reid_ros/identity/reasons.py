"""Sets out a weighing for people to read."""

from math import exp, isnan

import numpy as np

from reid_ros.identity.evidence import Evidence
from reid_ros.identity.records import Candidate
from reid_ros.identity.site import Weighing

SHOWN = 4  # candidates
DAMNING = 0.05  # a factor at or under which one thing alone rules someone out


def candidates(weighing: Weighing) -> tuple[Candidate, ...]:
    """The likeliest people, and those who look most alike even if they are ruled out."""
    likeliest = np.argsort(-weighing.odds)[:2].tolist()
    most_alike = np.argsort(-weighing.likeness).tolist()
    shown = list(dict.fromkeys(likeliest + most_alike))[:SHOWN]
    shown.sort(key=lambda index: -weighing.odds[index])
    return tuple(_candidate(weighing, index) for index in shown)


def _candidate(weighing: Weighing, index: int) -> Candidate:
    person = weighing.people[index]
    by_height = exp(weighing.evidence.height[index])
    by_company = float(weighing.free[index])
    odds = float(weighing.odds[index])
    prior = weighing.habits.odds(Evidence.neutral(len(weighing.people)), weighing.crowd)
    by_habits = float(prior[index])
    by_looks = odds / (by_height * by_company * by_habits)
    gap = float(weighing.height_gaps[index])
    objections = [
        (by_company, "in view at the same time, on another track"),
        (by_height, "" if isnan(gap) else f"{100 * gap:.0f} cm of difference in height"),
        (by_looks, "looks different"),
    ]
    return Candidate(
        person.id,
        likeness=float(weighing.likeness[index]),
        height_gap=gap,
        probability=weighing.probability(person),
        by_looks=by_looks,
        by_height=by_height,
        by_company=by_company,
        by_habits=by_habits,
        ruled_out="; ".join(words for factor, words in objections if factor <= DAMNING),
    )
