"""Separates a person from the room, the floor and other people, by depth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import isnan, log
from typing import Protocol

import cv2
import numpy as np

from reid_ros.camera.floor import Floor
from reid_ros.camera.scene import Scene, Window
from reid_ros.camera.view import ROWS
from reid_ros.people.boxes import window

MARGIN = 3  # cells of the usual grid around a box: depth and colour are never quite in register
THICKNESS = 0.42  # metres before and behind the torso that are still the person
SHOES = 0.07  # metres above the floor, under which a point is the floor
LEAST_FILL = 0.1  # of a box
SPECK = 0.15  # of the largest piece of a silhouette
TALLEST = 2.6  # metres

# Depths vote in bins of their logarithm.
BINS = 80
NEAREST = 0.3  # metres
FARTHEST = 16.0
BIN_WIDTH = 0.05
_CENTRES = np.log(NEAREST) + (np.arange(BINS) + 0.5) * BIN_WIDTH
_SMOOTHING = np.array([0.5, 1, 1, 1, 0.5])


@dataclass
class Silhouette:
    """A person's cells within a window of the scene's grid, and their distance in metres."""

    window: Window
    mask: np.ndarray
    distance: float

    def within(self, area: Window) -> tuple[Window, np.ndarray] | None:
        """The part of `area` that its window covers, and its mask there."""
        theirs = []
        ours = []
        for wanted, own in zip(area, self.window, strict=True):
            start = max(wanted.start, own.start)
            stop = min(wanted.stop, own.stop)
            if stop <= start:
                return None
            theirs.append(slice(start - wanted.start, stop - wanted.start))
            ours.append(slice(start - own.start, stop - own.start))
        return (theirs[0], theirs[1]), self.mask[ours[0], ours[1]]


class Segmenter(Protocol):
    """Finds the person in a box."""

    def __call__(
        self,
        scene: Scene,
        floor: Floor | None,
        box: np.ndarray,
        guess: float,
        nearer: Sequence[Silhouette],
    ) -> Silhouette | None:
        """`box` is on the grid, `guess` is the distance or NaN, and `nearer` may hide them."""


def middle(values: np.ndarray) -> float:
    """The median, without np.median's overhead. It reorders `values`."""
    half = len(values) // 2
    values.partition(half)
    return float(values[half])


def margin_of(scene: Scene) -> float:
    """MARGIN, in cells of this scene's grid."""
    return MARGIN * min(scene.size[1] / ROWS, 1.0)


def depth_slab(
    scene: Scene, floor: Floor | None, box: np.ndarray, guess: float, nearer: Sequence[Silhouette]
) -> Silhouette | None:
    """The upright slab of space that holds the person, without the floor and loose specks."""
    area = window(box, scene.size, margin_of(scene))
    depth = scene.depth[area]
    usable = _unclaimed(depth, area, nearer)
    reach = depth
    if floor:
        usable &= scene.along(floor.up, area) > SHOES - floor.height
        # Seen from above, the head is much nearer than the feet, but as far along the floor.
        reach = scene.along(floor.ahead, area)
    sparse = np.s_[:: 1 + len(depth) // 40, :: 1 + depth.shape[1] // 24]
    some = depth[sparse]
    core = _peak(some, usable[sparse], guess)
    depths = some[core]
    if not len(depths):
        return None
    distance = middle(depths)
    # Someone who returns no depth leaves only the wall, which would make them a giant or a wisp.
    third = some.shape[1] / 3
    hollow = np.count_nonzero(some[:, int(third) : 1 + int(2 * third)]) < LEAST_FILL * some.size
    if hollow or (box[3] - box[1]) * distance / scene.lens.fy > TALLEST:
        return None
    slab = usable & (np.abs(reach - middle(reach[sparse][core])) < THICKNESS)
    if np.count_nonzero(slab) < LEAST_FILL * slab.size:
        return None
    return Silhouette(area, _without_specks(slab), distance)


def _unclaimed(depth: np.ndarray, area: Window, nearer: Sequence[Silhouette]) -> np.ndarray:
    free = depth > 0
    for silhouette in nearer:
        if shared := silhouette.within(area):
            part, taken = shared
            free[part] &= ~taken
    return free


@cache
def _centre_weights(columns: int) -> np.ndarray:
    return 1.1 - np.abs(np.linspace(-1, 1, columns))


def _peak(depth: np.ndarray, usable: np.ndarray, guess: float) -> np.ndarray:
    """Which cells lie at the depth that fills the middle of the box best."""
    limited = np.minimum(np.maximum(depth, NEAREST), FARTHEST)
    bins = (np.log(limited / NEAREST) / BIN_WIDTH).astype(int)
    weights = usable * _centre_weights(depth.shape[1])
    votes = np.correlate(np.bincount(bins.ravel(), weights.ravel(), BINS), _SMOOTHING, "same")
    if isnan(guess):
        votes *= np.exp(-1.2 * _CENTRES)  # the background is often larger, and never nearer
    else:
        votes /= 1 + np.square(np.square((_CENTRES - log(guess)) / 0.1))
    return usable & (np.abs(bins - votes.argmax()) <= 2)


def _without_specks(mask: np.ndarray) -> np.ndarray:
    count, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=4, ltype=cv2.CV_16U)
    if count <= 2:
        return mask
    sizes = cv2.calcHist([labels], [0], None, [count], [0, count]).ravel()
    sizes[0] = 0
    return (sizes > SPECK * sizes.max()).take(labels)
