"""The model of the evidence: how much more likely each known person is than a stranger.

The answer depends on the site. Strangers are rare in a home and usual in a lobby, and people look
the same on each return to one room, but not from room to room. So the model holds a belief over
kinds of site, and updates it with every pass that ends.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from reid_ros.identity.space import Fit

# Scores in the site's space spread about one of three means. Since they spread alike, log odds are
# linear in the score.
STRANGER = -0.03
CHANGED = 0.42  # one person from another side, or in another light
UNCHANGED = 0.7
SPREAD = 0.146  # the deviation, for whole bodies that were seen for long
UNIFORM = 0.4  # how much of a score above UNCHANGED counts, since two people can dress just alike
GLIMPSE = 0.18  # seconds of good views at which evidence counts half

# Heights that agree are weak evidence. Log odds fall with the eighth power of the gap, by this at
# the tolerance.
SAME_HEIGHT = 0.7
WRONG_HEIGHT = 5.0

# The kinds of site are every combination of these three.
POPULATION = np.geomspace(1, 2e5, 44)  # how many people come here at all
STEADINESS = np.array([0.1, 0.6, 0.93])  # how often a return looks unchanged
# How much likelier someone is to return to a camera than to try another.
LINGERING = np.array([0.02, 1.0, 5.0])

GUESTS = 0.1  # strangers who still come when everyone is known, for each known person
USUAL_POPULATION = 15.0  # before anything has been seen, within a factor of ten or so
# The chance, at each pass, that their number has moved a step: people become known, and parties
# begin.
DRIFT = 0.1

_MEANS = np.array([[CHANGED], [UNCHANGED]])
_MIXES = np.stack([1 - STEADINESS, STEADINESS], 1)


@dataclass
class Evidence:
    """Likelihood ratios against a stranger: steadiness × candidates."""

    ratios: np.ndarray
    height: np.ndarray  # the part of their logarithm that comes from each candidate's height

    @staticmethod
    def of(fit: Fit, seconds: float, height_gaps: np.ndarray | None = None) -> "Evidence":
        """`seconds` is of good views. `height_gaps` are in tolerances, and NaN where unknown."""
        settled = seconds / (seconds + GLIMPSE)
        precision = settled * np.sqrt(fit.shared) / SPREAD**2
        height = np.zeros(len(fit.scores))
        if height_gaps is not None:
            agreement = SAME_HEIGHT - WRONG_HEIGHT * np.minimum(height_gaps, 2) ** 8
            height = np.where(np.isnan(agreement), 0, np.maximum(settled * agreement, -99))
        scores = np.minimum(fit.scores, UNCHANGED + UNIFORM * (fit.scores - UNCHANGED))
        looks = precision * (_MEANS - STRANGER) * (scores - (_MEANS + STRANGER) / 2)
        return Evidence(_MIXES @ np.exp(looks + height), height)

    @staticmethod
    def neutral(count: int) -> "Evidence":
        """As before anything has been seen of someone."""
        return Evidence(np.ones((len(STEADINESS), count)), np.zeros(count))

    def times(self, factors: np.ndarray) -> "Evidence":
        """With more evidence about each candidate."""
        return Evidence(self.ratios * factors, self.height)


@dataclass
class Crowd:
    """Who could have come.

    How many are known, how many of them to this camera, and which candidates are.
    """

    known: int
    known_here: int
    here: np.ndarray


@cache
def _unlearned() -> np.ndarray:
    population = 1 / (1 + np.log(POPULATION / USUAL_POPULATION) ** 4)
    belief = population[:, None, None] * np.ones((len(LINGERING), len(STEADINESS)))
    return belief / belief.sum()


class Habits:
    """The belief over kinds of site: population × lingering × steadiness.

    It holds nothing about any one person.
    """

    def __init__(self, learned: np.ndarray) -> None:
        """`learned` is what `updated` last gave, or empty."""
        self.belief = (
            learned.reshape(_unlearned().shape)
            if learned.size == _unlearned().size
            else _unlearned()
        )

    @staticmethod
    def _priors(crowd: Crowd) -> tuple[np.ndarray, np.ndarray]:
        """At each kind of site, the chance that a stranger comes next, and each candidate."""
        elsewhere = crowd.known - crowd.known_here
        lingering = LINGERING if elsewhere > 0 else np.ones_like(LINGERING)
        here = np.minimum(lingering, 1)
        away = np.minimum(1 / lingering, 1)
        unknown = (POPULATION[:, None] - crowd.known).clip(0) + GUESTS * (crowd.known + 1)
        total = unknown + here * crowd.known_here + away * elsewhere
        return unknown / total, np.where(crowd.here, here[:, None], away[:, None]) / total[
            ..., None
        ]

    def odds(self, evidence: Evidence, crowd: Crowd) -> np.ndarray:
        """Each candidate's odds against a stranger."""
        stranger, each = self._priors(crowd)
        belief = self.belief.reshape(-1, len(STEADINESS))
        priors = belief.T @ each.reshape(len(belief), -1)
        return (priors * evidence.ratios).sum(0) / (stranger.ravel() @ belief).sum()

    def updated(self, evidence: Evidence, crowd: Crowd) -> np.ndarray:
        """Bayes' rule, over everyone whom the pass might have been.

        No decision is taken on trust.
        """
        stranger, each = self._priors(crowd)
        belief = self.belief * (stranger[..., None] + each @ evidence.ratios.T)
        padded = np.concatenate([belief[:1], belief, belief[-1:]])
        belief = (1 - 2 * DRIFT) * belief + DRIFT * (padded[:-2] + padded[2:])
        # No kind of site is ever ruled out for good.
        return (1 - DRIFT**3) * belief / belief.sum() + DRIFT**3 * _unlearned()
