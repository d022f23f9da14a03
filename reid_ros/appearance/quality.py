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

DARKNESS = (6, 22)  # mean brightness of the image, from useless to enough
SHOWN = (0.22, 0.6)  # squared weight of the parts in a view, from worthless to enough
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
        return self.quality * float(np.interp((self.view.weights**2).sum(), SHOWN, (0, 1)))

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
    boxes, distances = np.array([body.box for body in bodies]), np.array([body.distance for body in bodies])
    scores, size = np.array([body.score for body in bodies]), boxes[:, 2:] - boxes[:, :2]
    in_front = np.where(
        np.isnan(distances - distances[:, None]), boxes[:, 3] > boxes[:, 3:], distances < distances[:, None]
    )
    hidden = (overlap(boxes, boxes) * in_front * (scores >= threshold)).sum(1) / area(boxes)
    at_side = (boxes[:, 0] < 0.015 * scene.bounds[0]) | (boxes[:, 2] > 0.985 * scene.bounds[0])
    width = np.where(np.isnan(distances), 0.9 * size[:, 0] / size[:, 1], size[:, 0] * distances / scene.intrinsics.fx)
    at_end = (boxes[:, 1] < 0.015 * scene.bounds[1]) | (boxes[:, 3] > 0.985 * scene.bounds[1])
    tall = np.where(np.isnan(distances), 0.5 * size[:, 1] / size[:, 0], size[:, 1] * distances / scene.intrinsics.fy)
    return (
        np.interp(scores - threshold, [-0.1, 0.2], [0.05, 1])
        * np.interp(size[:, 1], [25, 110], [0.05, 1])
        * np.interp(hidden, [0.15, 0.9], [1, 0.1])
        * np.where(at_side, np.interp(width, [0.15, 0.55], [0.05, 0.8]), 1)
        * np.where(at_end, np.interp(tall, [0.4, 0.85], [0.05, 1]), 1)
        * np.interp(max(cv2.mean(scene.color)), DARKNESS, [0, 1])
        * [not outlined_only or body.silhouette is not None for body in bodies]
    )
