"""Learns how far a depth camera's calibration is off, from people's outlines.

An outline in depth should lie on an edge in colour. One outline can fit a stripe or a door frame
instead, but only the true offset fits them all, so their fits are summed.
"""

from math import inf

import cv2
import numpy as np

from reid_ros.camera.registration import NO_SHIFT
from reid_ros.camera.scene import Scene, Window

REACH = 10  # cells of the grid: units of one Kinect differ by up to 8
EDGE = 40.0  # the colour gradient at which an edge counts half, so that no one edge rules
FEWEST = 3  # outlines before any offset is believed
SETTLED = 40  # outlines, after which one is taken only now and then
SETTLED_INTERVAL = 1.0  # seconds
MEMORY = 300  # outlines


class Alignment:
    """Owns `shift`, the cells by which registered depth must still be moved."""

    def __init__(self) -> None:
        self.shift = NO_SHIFT
        self._fits = np.zeros((2 * REACH + 1, 2 * REACH + 1), np.float32)
        self._count = 0
        self._last = -inf

    def learn(self, scene: Scene, outlines: list[tuple[Window, np.ndarray]], now: float) -> None:
        """From the windows and masks of a keyframe's people. Registered depth is left alone."""
        resting = self._count >= SETTLED and now - self._last < SETTLED_INTERVAL
        if resting or not (outlines and scene.frame.depth_intrinsics):
            return
        self._last = now
        for window, mask in outlines:
            self._fits += _fit(scene, window, mask) - self._fits / MEMORY
            self._count += 1
        if self._count >= FEWEST:
            row, column = np.unravel_index(self._fits.argmax(), self._fits.shape)
            self.shift = (float(column - REACH), float(row - REACH))


def _fit(scene: Scene, window: Window, mask: np.ndarray) -> np.ndarray:
    """How well one outline lies on colour's edges, at each offset from the calibration."""
    rows, columns = window
    height, width = mask.shape
    centre = np.array([columns.start + (width - 1) / 2, rows.start + (height - 1) / 2])
    centre -= scene.depth_shift
    around = cv2.getRectSubPix(scene.color, (width + 2 * REACH, height + 2 * REACH), tuple(centre))
    outline = mask.astype(np.float32)
    fit = np.zeros((2 * REACH + 1, 2 * REACH + 1), np.float32)
    for x, y in ((1, 0), (0, 1)):
        steps = np.abs(cv2.Sobel(outline, cv2.CV_32F, x, y))
        gradient = cv2.transform(np.abs(cv2.Sobel(around, cv2.CV_32F, x, y)), np.ones((1, 3)) / 3)
        edges = gradient / (gradient + EDGE)
        fit += cv2.matchTemplate(edges, steps, cv2.TM_CCORR) / (steps.sum() + 1)
    return fit - fit.mean()
