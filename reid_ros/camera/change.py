"""What has changed in the image since the last keyframe: how far the camera has turned, and where something stirs."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from reid_ros.camera.scene import Scene

NOISE = 12  # grey levels by which a pixel can change without cause
QUIET = 0.03  # the share of changed pixels up to which an area is at rest
LIVELY = 0.12  # and by which it must outdo the room to be stirring
CORNERS, FEWEST_CORNERS = 30, 6


@dataclass
class Change:
    shift: np.ndarray = field(default_factory=lambda: np.zeros(2))  # of the room, in colour pixels
    changed: np.ndarray | None = None  # a mask at half the grid's size; None if there is nothing to compare with
    room: float = 1.0  # the share of changed pixels outside everyone's boxes

    @property
    def steady(self) -> bool:
        """Whether the camera is known to be standing still."""
        return self.room < LIVELY

    def stir(self, scene: Scene, box: np.ndarray, others: list[np.ndarray]) -> int:
        """1 if the box changed much more than the room, -1 if it is at rest, and 0 if that cannot be told."""
        if self.changed is None:
            return 0
        own = np.ones_like(self.changed)
        for other in others:  # a passer-by does not bring a coat to life
            own[_area(scene, other)] = False
        changed = self.changed[_area(scene, box)][own[_area(scene, box)]]
        if not changed.size:
            return 0
        share = changed.mean()
        return 1 if share > 2 * self.room + LIVELY else -1 if share < QUIET else 0


def _area(scene: Scene, box: np.ndarray) -> tuple[slice, slice]:
    left, top, right, bottom = (box * scene.scale / 2).astype(int).tolist()
    return slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))


class ChangeMeter:
    def __init__(self) -> None:
        self._grey = np.zeros((0, 0), np.uint8)

    def update(self, scene: Scene, boxes: list[np.ndarray]) -> Change:
        """`boxes` are where people are or were, and so say nothing of the camera."""
        before = self._grey
        self._grey = grey = cv2.cvtColor(cv2.resize(scene.color, None, fx=0.5, fy=0.5), cv2.COLOR_RGB2GRAY)
        if before.shape != grey.shape or not boxes:
            return Change()
        changed = cv2.absdiff(before, grey) > NOISE
        room = np.ones_like(changed)
        for box in boxes:
            room[_area(scene, box)] = False
        share = np.count_nonzero(changed & room) / (np.count_nonzero(room) + 1)
        shift = _shift(before, grey, room) if share > QUIET else np.zeros(2)
        return Change(2 * shift / scene.scale[:2], changed, share)


def _shift(before: np.ndarray, after: np.ndarray, room: np.ndarray) -> np.ndarray:
    corners = cv2.goodFeaturesToTrack(before, CORNERS, 0.02, 6, mask=room.view(np.uint8))
    if corners is None:
        return np.zeros(2)
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, None, winSize=(9, 9))
    flow = (moved - corners)[found > 0]
    if len(flow) < FEWEST_CORNERS:
        return np.zeros(2)
    shift = np.median(flow, 0)
    agreeing = np.linalg.norm(flow - shift, axis=1) < 1 + 0.3 * np.linalg.norm(shift)
    return shift if np.count_nonzero(agreeing) >= max(FEWEST_CORNERS, len(flow) / 2) else np.zeros(2)
