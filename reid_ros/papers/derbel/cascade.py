"""Derbel 2013, section 5.1: a weighted vote of weak classifiers, one for each descriptor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from reid_ros.appearance.views import Crop, Views
from reid_ros.errors import InputError, suggestion
from reid_ros.papers.derbel.features import FEATURES, SIZE, prepared
from reid_ros.settings import CascadeSettings
from reid_ros.settings.spec import numbers

TIE_BREAKER = "spatiogram_hsv_16"
TIE_WEIGHT = 1e-7  # too little to outweigh any member


@dataclass(frozen=True)
class Member:
    """One weak classifier."""

    name: str
    weight: float
    same: float  # mean distance between images of one person
    different: float

    def line(self) -> tuple[float, float]:
        """Equation 4: a and b, such that a·d + b is the log ratio of two exponential densities."""
        same = 1 / self.same
        different = 1 / self.different
        return different - same, float(np.log(same) - np.log(different))

    def votes(self, distances: np.ndarray) -> np.ndarray:
        """Equation 3."""
        a, b = self.line()
        return np.where(a * distances + b > 0, 1, -1)


def cascade_scores(members: Sequence[Member], distances: Mapping[str, np.ndarray]) -> np.ndarray:
    """Equation 5, moved from -1..1 to 0..1, with ties broken by the spatiogram."""
    vote = sum(member.weight * member.votes(distances[member.name]) for member in members) / sum(
        m.weight for m in members
    )
    return (1 - TIE_WEIGHT) * (vote + 1) / 2 + TIE_WEIGHT * (1 - distances[TIE_BREAKER])


def members_of(settings: CascadeSettings) -> list[Member]:
    """Reads and checks the settings that calibrate writes."""
    names = settings.members.replace(",", " ").split()
    for name in names:
        if name not in FEATURES:
            raise InputError(
                f"cascade.members: there is no descriptor '{name}'{suggestion(name, FEATURES)}"
            )
    columns = [
        numbers(f"cascade.{key}", getattr(settings, key))
        for key in ("weights", "same", "different")
    ]
    if not names or any(len(column) != len(names) or min(column) <= 0 for column in columns):
        raise InputError(
            "the cascade needs members, and for each a positive number in cascade.weights, "
            "cascade.same and "
            "cascade.different: start from config/derbel.yaml, or run 'reid-ros calibrate'"
        )
    return [Member(*row) for row in zip(names, *columns, strict=True)]


class FeatureSet:
    """Several single descriptors, laid end to end in one vector."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(dict.fromkeys([*names, TIE_BREAKER]))
        blank = prepared([Crop(np.zeros((*SIZE[::-1], 3), np.uint8))])
        self._borders = np.cumsum([FEATURES[name].of(blank).shape[1] for name in self.names])[:-1]

    mean = staticmethod(Views.average)

    def describe(self, crops: Sequence[Crop]) -> Views:
        images = prepared(crops)
        return Views.whole(np.hstack([FEATURES[name].of(images) for name in self.names]))

    def split(self, views: Views) -> dict[str, np.ndarray]:
        """Each descriptor's own columns."""
        return dict(zip(self.names, np.hsplit(views.flat(), self._borders), strict=True))

    def distances(self, a: Views, b: Views) -> dict[str, np.ndarray]:
        """For each descriptor, of each of `a` to each of `b`."""
        first = self.split(a)
        second = self.split(b)
        return {name: FEATURES[name].distance(first[name], second[name]) for name in self.names}


class Cascade(FeatureSet):
    """A trained set, whose similarity is its members' vote."""

    def __init__(self, members: Sequence[Member]) -> None:
        super().__init__([member.name for member in members])
        self._members = members
        self.name = "cascade:" + ",".join(self.names)

    def similarity(self, a: Views, b: Views) -> np.ndarray:
        return cascade_scores(self._members, self.distances(a, b))
