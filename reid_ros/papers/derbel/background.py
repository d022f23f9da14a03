"""Finds people by background subtraction."""

import cv2
import numpy as np

from reid_ros.camera.scene import Scene
from reid_ros.people.detection import Detection


class BackgroundDetector:
    """Derbel 2013, section 4.1, for fixed cameras.

    A moving region over twice as tall as wide is a person.
    """

    def __init__(self) -> None:
        self._background = cv2.createBackgroundSubtractorMOG2()

    def __call__(self, scene: Scene, threshold: float) -> list[Detection]:
        moving = (self._background.apply(scene.color) == 255).view(np.uint8)  # shadows are grey
        moving = cv2.morphologyEx(moving, cv2.MORPH_OPEN, np.ones((3, 3)))
        moving = cv2.morphologyEx(moving, cv2.MORPH_CLOSE, np.ones((9, 3)))
        regions = cv2.connectedComponentsWithStats(moving)[2][1:]
        return [
            Detection(np.array([x, y, x + w, y + h]) / scene.scale, 1.0)
            for x, y, w, h, _ in regions
            if h / scene.scale[1] > 2 * w / scene.scale[0] and h > 0.06 * len(moving)
        ]
