"""Derbel 2013, section 5.1: choosing a cascade's members, and weighting them by AdaBoost."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from reid_ros.errors import InputError
from reid_ros.papers.derbel.cascade import Member
from reid_ros.papers.derbel.features import COLOR_KINDS, FEATURES, kind_of

VARIANTS_OF_A_KIND = 3


def candidates(texture: bool) -> list[str]:
    """The descriptors that a cascade may choose from."""
    kinds = [*COLOR_KINDS, *(("cooccurrence", "schmid") if texture else ())]
    return [name for name in FEATURES if kind_of(name) in kinds]


def adaboost(votes: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """A weight for each row of ±1 `votes`, summing to 1.

    Each round takes the best classifier not yet used.
    """
    # The two classes start with equal weight, or always answering "different" would be nearly
    # perfect.
    mass = np.where(truth > 0, 0.5 / np.sum(truth > 0), 0.5 / np.sum(truth < 0))
    wrong = (votes != truth).astype(float)
    weights = np.zeros(len(votes))
    for _ in votes:
        errors = np.where(weights > 0, 1, wrong @ mass).clip(1e-4)
        best = errors.argmin()
        if errors[best] >= 0.499:
            break
        weights[best] = np.log((1 - errors[best]) / errors[best]) / 2
        mass = mass * np.exp(-weights[best] * truth * votes[best])
        mass /= mass.sum()
    if not weights.any():
        raise InputError("no descriptor tells these people apart")
    return weights / weights.sum()


def train_cascade(
    distances: Mapping[str, np.ndarray], same: np.ndarray, different: np.ndarray, texture: bool
) -> list[Member]:
    """`same` and `different` mark the known pairs in each descriptor's distances."""
    pairs = {
        name: (distances[name][same], distances[name][different]) for name in candidates(texture)
    }
    # How often a pair of different people is closer than a pair of one person.
    confusion = {
        name: np.searchsorted(np.sort(far), close).mean() for name, (close, far) in pairs.items()
    }
    ranked = sorted(pairs, key=confusion.__getitem__)
    chosen = [
        n
        for n in pairs
        if n in [m for m in ranked if kind_of(m) == kind_of(n)][:VARIANTS_OF_A_KIND]
    ]
    members = [
        Member(name, 0.0, *(max(float(side.mean()), 1e-6) for side in pairs[name]))
        for name in chosen
    ]
    votes = np.array([member.votes(np.concatenate(pairs[member.name])) for member in members])
    weights = adaboost(votes, np.repeat([1, -1], [same.sum(), different.sum()]))
    return [
        replace(member, weight=float(weight))
        for member, weight in zip(members, weights, strict=True)
        if weight > 0
    ]
