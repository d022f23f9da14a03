"""How much a view of a person is worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan

import numpy as np

from reid_ros.appearance.views import Views
from reid_ros.camera.scene import Scene
from reid_ros.people.body import Body
from reid_ros.people.boxes import overlap

# Each pair runs from worthless to enough.
DARKNESS = (6, 22)  # mean brightness of the image
SHOWN = (0.1, 0.45)  # squared weight of the parts in a view; a head alone has 0.14, and legs 0.34
SCORE = (-0.25, 0.1)  # the detector's, above its threshold
PIXELS = (15, 80)  # of height
UNHIDDEN = (0.0, 0.85)  # the share of the box that nobody nearer covers
SLICE = (0.1, 0.5)  # metres of width, where a side of the image cuts the person
EDGE = 0.015  # of the image's width

LEAST_QUALITY = 0.1
LONGEST_LOOK = 0.6  # seconds that one view can stand for


@dataclass
class Look:
    """A new view of a track."""

    view: Views
    quality: float  # 0 to 1, by its box
    seconds: float  # how much time it stands for

    @cached_property
    def worth(self) -> float:
        """Its quality, less for a view in which the descriptor found few body parts."""
        return self.quality * _ramp((self.view.weights**2).sum(), SHOWN)

    @property
    def evidence(self) -> float:
        """The seconds of good views that it amounts to."""
        return self.worth * min(self.seconds, LONGEST_LOOK)


def qualities(scene: Scene, bodies: Sequence[Body], threshold: float) -> np.ndarray:
    """How good a view each body gives: surely a person, large, lit, not hidden and not cut off."""
    if not bodies:
        return np.zeros(0)
    sure = [body for body in bodies if body.score >= threshold]
    lit = _ramp(scene.mean_color.max(), DARKNESS)
    return lit * np.array([_quality(scene, body, sure, threshold) for body in bodies])


def _quality(scene: Scene, body: Body, sure: Sequence[Body], threshold: float) -> float:
    left, top, right, bottom = body.box.tolist()
    width = right - left
    height = bottom - top
    in_front = [other.box for other in sure if _is_in_front(other, body)]
    covered = overlap(body.box[None], np.array(in_front)).sum() if in_front else 0.0
    quality = _ramp(body.score - threshold, SCORE)
    quality *= _ramp(height, PIXELS)
    quality *= _ramp(1 - covered / (width * height), UNHIDDEN)
    first, _, last, _ = scene.view.limits(body.box).tolist()
    if min(left - first, last - right) < EDGE * scene.bounds[0]:
        metres = width * body.distance / scene.view.intrinsics.fx
        # Without depth, someone at the side is taken to be near, and seen from the thighs up.
        quality *= _ramp(width / height if isnan(metres) else metres, SLICE)
    return quality


def _is_in_front(one: Body, other: Body) -> bool:
    gap = other.distance - one.distance
    return bool(one.box[3] > other.box[3] if isnan(gap) else gap > 0)


def _ramp(value: float, ends: tuple[float, float]) -> float:
    return min(max(float(value - ends[0]) / (ends[1] - ends[0]), 0.0), 1.0)
