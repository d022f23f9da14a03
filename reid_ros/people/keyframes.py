"""Decides which frames are worth running the detector on."""

from collections.abc import Container, Sequence

import cv2
import numpy as np

from reid_ros.camera.frame import Frame
from reid_ros.people.track import Track

THUMBNAIL = (40, 30)
STILL_ROOM = 2.0  # seconds between detections in an empty room where nothing changes
NEWCOMER_FOR = 0.6  # seconds
CHANGED_CELLS = 4


class Keyframes:
    def __init__(self) -> None:
        self._last = -np.inf
        self._reference: tuple[np.ndarray, np.ndarray] | None = None

    def due(self, frame: Frame, tracks: Sequence[Track], named: Container[int], now: float, interval: float) -> bool:
        waited = now - self._last
        # A newcomer is looked at sooner, so that they are reported and named without delay.
        eager = any(track.id not in named and now - track.started < NEWCOMER_FOR for track in tracks)
        if waited + 1e-3 < (interval / 2 if eager else interval):
            return False
        glance = None if tracks or not interval else _glance(frame)
        if glance and self._reference and waited < max(STILL_ROOM, interval) and not _changed(self._reference, glance):
            return False
        self._last, self._reference = now, glance
        return True


def _glance(frame: Frame) -> tuple[np.ndarray, np.ndarray]:
    depth = np.zeros((1, 1), np.uint16) if frame.depth is None else frame.depth
    return cv2.resize(frame.color, THUMBNAIL), cv2.resize(depth, THUMBNAIL, interpolation=cv2.INTER_NEAREST)


def _changed(before: tuple[np.ndarray, np.ndarray], after: tuple[np.ndarray, np.ndarray]) -> bool:
    color = cv2.absdiff(before[0], after[0]).max(2) > 25
    depth = (cv2.absdiff(before[1], after[1]) > 200 + before[1] // 12) & (after[1] > 0)
    # Depth flickers along outlines; a person fills cells that lie one above the other.
    return bool(np.count_nonzero(color | cv2.erode(depth.view(np.uint8), np.ones((3, 1))).view(bool)) >= CHANGED_CELLS)
