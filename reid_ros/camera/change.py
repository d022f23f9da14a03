"""What has changed in the image: whether anything has, and where something stirs."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from reid_ros.camera.frame import Frame
from reid_ros.camera.scene import Scene, Window

NOISE = 12  # grey levels by which a pixel can change without cause
QUIET = 0.03  # the share of changed pixels up to which an area is at rest
LIVELY = 0.12  # and by which it must outdo the room to be stirring
THUMBNAIL = (40, 30)
CHANGED_CELLS = 4  # of a thumbnail, which a person at the far end of a room fills


class Thumbnail:
    """Enough of a frame to tell that someone may have come in."""

    def __init__(self, frame: Frame) -> None:
        depth = np.zeros((1, 1), np.uint16) if frame.depth is None else frame.depth
        self._color = cv2.resize(frame.color, THUMBNAIL)
        self._depth = cv2.resize(depth, THUMBNAIL, interpolation=cv2.INTER_NEAREST)

    def differs_from(self, before: "Thumbnail") -> bool:
        """By more than a camera's noise."""
        color = cv2.absdiff(before._color, self._color).max(2) > 2 * NOISE + 1
        leap = cv2.absdiff(before._depth, self._depth) > 200 + before._depth // 12
        # Depth flickers along outlines; a person fills cells that lie one above the other.
        depth = cv2.erode((leap & (self._depth > 0)).view(np.uint8), np.ones((3, 1))).view(bool)
        return bool(np.count_nonzero(color | depth) >= CHANGED_CELLS)


@dataclass
class Change:
    """Between two keyframes, in grey at half the grid's size."""

    before: np.ndarray
    after: np.ndarray
    changed: np.ndarray
    room: np.ndarray  # the mask of all that is outside everyone's boxes
    unrest: float  # the share of the room that has changed

    @property
    def steady(self) -> bool:
        """Whether the camera is standing still."""
        return self.unrest < LIVELY

    def stir(self, scene: Scene, box: np.ndarray, others: Iterable[np.ndarray]) -> int:
        """1 if the box changed much more than the room, -1 if it is at rest, and otherwise 0."""
        own = _outside(scene, others)  # a passer-by does not bring a coat to life
        area = _area(scene, box)
        changed = self.changed[area][own[area]]
        if not changed.size:
            return 0
        share = changed.mean()
        if share > 2 * self.unrest + LIVELY:
            return 1
        return -1 if share < QUIET else 0


def _area(scene: Scene, box: np.ndarray) -> Window:
    left, top, right, bottom = np.maximum(box * scene.scale / 2, 0).astype(int).tolist()
    return slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))


def _outside(scene: Scene, boxes: Iterable[np.ndarray]) -> np.ndarray:
    mask = np.ones((scene.size[1] // 2, scene.size[0] // 2), bool)
    for box in boxes:
        mask[_area(scene, box)] = False
    return mask


class ChangeMeter:
    """Compares each keyframe with the last."""

    def __init__(self) -> None:
        self._grey = np.zeros((0, 0), np.uint8)

    def update(self, scene: Scene, boxes: list[np.ndarray]) -> Change | None:
        """`boxes` are where people are or were. None if there is nobody, or nothing to compare."""
        before = self._grey
        after = cv2.cvtColor(cv2.resize(scene.color, None, fx=0.5, fy=0.5), cv2.COLOR_RGB2GRAY)
        self._grey = after
        if before.shape != after.shape or not boxes:
            return None
        changed = cv2.absdiff(before, after) > NOISE
        room = _outside(scene, boxes)
        unrest = np.count_nonzero(changed & room) / (np.count_nonzero(room) + 1)
        return Change(before, after, changed, room, unrest)
