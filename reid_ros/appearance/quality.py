"""How much a view of a person is worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from reid_ros.appearance.views import Views
from reid_ros.camera.scene import Scene
from reid_ros.people.body import Body
from reid_ros.people.boxes import area, overlap
from reid_ros.settings import SegmenterSettings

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
        return self.quality * float(_ramp((self.view.weights**2).sum(), SHOWN))

    @property
    def evidence(self) -> float:
        """The seconds of good views that it amounts to."""
        return self.worth * min(self.seconds, LONGEST_LOOK)


def qualities(scene: Scene, bodies: Sequence[Body], threshold: float, segmenter: SegmenterSettings) -> np.ndarray:
    """How good a view each body gives: surely a person, large, lit, and neither hidden nor cut off."""
    if not bodies:
        return np.zeros(0)
    # Møgelmose 2015 models only the detections that its flood fill finds stable.
    outlined_only = segmenter.method == "flood" and scene.frame.depth is not None
    boxes = np.array([body.box for body in bodies])
    distances = np.array([body.distance for body in bodies])
    margins = np.array([body.score - threshold for body in bodies])
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    unmeasured = np.isnan(distances - distances[:, None])
    in_front = np.where(unmeasured, boxes[:, 3] > boxes[:, 3:], distances < distances[:, None])
    hidden = (overlap(boxes, boxes) * in_front * (margins >= 0)).sum(1) / area(boxes)
    at_side = (boxes[:, 0] < EDGE * scene.bounds[0]) | (boxes[:, 2] > (1 - EDGE) * scene.bounds[0])
    # Without depth, someone at the side is taken to be near, and seen from the thighs up.
    metres = np.where(np.isnan(distances), widths / heights, widths * distances / scene.intrinsics.fx)
    return (
        _ramp(margins, SCORE)
        * _ramp(heights, PIXELS)
        * _ramp(1 - hidden, UNHIDDEN)
        * np.where(at_side, _ramp(metres, SLICE), 1)
        * _ramp(max(cv2.mean(scene.color)), DARKNESS)
        * [not outlined_only or body.silhouette is not None for body in bodies]
    )


def _ramp(values: np.ndarray | float, ends: tuple[float, float]) -> np.ndarray:
    return np.interp(values, ends, (0, 1))
