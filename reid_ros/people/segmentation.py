"""Separates a person from the room, the floor and other people, by depth."""

from dataclasses import dataclass
from functools import cache
from math import isnan, log
from typing import Protocol

import cv2
import numpy as np

from reid_ros.camera.scene import Scene
from reid_ros.people.boxes import window

MARGIN = 3  # grid pixels around a box, since depth and colour are never quite in register
THICKNESS = 0.42  # metres before and behind the torso that are still the person
BINS, NEAREST, FARTHEST, BIN_WIDTH = 80, 0.3, 16.0, 0.05  # of log depth
LEAST_FILL, TALLEST = 0.1, 2.6
_CENTRES = np.log(NEAREST) + (np.arange(BINS) + 0.5) * BIN_WIDTH


@dataclass
class Silhouette:
    window: tuple[slice, slice]  # on the scene's grid
    mask: np.ndarray
    distance: float


class Segmenter(Protocol):
    def __call__(self, scene: Scene, box: np.ndarray, guess: float, taken: np.ndarray) -> Silhouette | None:
        """`box` is on the grid, `guess` is the person's distance or NaN, and `taken` marks nearer people."""


@cache
def _centre_weights(columns: int) -> np.ndarray:
    return 1.1 - np.abs(np.linspace(-1, 1, columns))


def _peak(depth: np.ndarray, usable: np.ndarray, guess: float) -> np.ndarray:
    """Which pixels lie at the depth that fills the middle of the box best."""
    bins = (np.log(np.minimum(np.maximum(depth, NEAREST), FARTHEST) / NEAREST) / BIN_WIDTH).astype(int)
    votes = np.convolve(
        np.bincount(bins.ravel(), (usable * _centre_weights(depth.shape[1])).ravel(), BINS), [0.5, 1, 1, 1, 0.5], "same"
    )
    if isnan(guess):
        votes *= np.exp(-1.2 * _CENTRES)  # the background is often the larger part, and never the nearer
    else:
        votes /= 1 + ((_CENTRES - log(guess)) / 0.1) ** 4
    return usable & (np.abs(bins - votes.argmax()) <= 2)


def middle(values: np.ndarray) -> float:
    """The median, without np.median's overhead."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def depth_slab(scene: Scene, box: np.ndarray, guess: float, taken: np.ndarray) -> Silhouette | None:
    """The upright slab of space that holds the person, without the floor and without loose specks."""
    area = window(box, scene.size, MARGIN)
    depth = reach = scene.depth[area]
    usable = (depth > 0) & ~taken[area]
    if floor := scene.floor:
        usable &= scene.along(floor.up, area) > 0.07 - floor.height
        # Seen from above, the head is much nearer than the feet, but as far along the floor.
        ahead = np.array([0, 0, 1]) - floor.up[2] * floor.up
        reach = scene.along(ahead / np.linalg.norm(ahead), area)
    sparse = np.s_[:: 1 + len(depth) // 40, :: 1 + depth.shape[1] // 24]
    core = _peak(depth[sparse], usable[sparse], guess)
    if not core.any():
        return None
    mask = usable & (np.abs(reach - middle(reach[sparse][core])) < THICKNESS)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4, ltype=cv2.CV_16U)
    sizes = stats[1:, cv2.CC_STAT_AREA]
    if count > 2:
        mask = np.concatenate([[False], sizes > 0.15 * sizes.max()]).take(labels)
    distance = middle(depth[sparse][core])
    # A person who returns no depth leaves only the wall behind, which would make them a giant or a wisp.
    if sizes.sum() < LEAST_FILL * mask.size or (box[3] - box[1]) * distance / scene.lens.fy > TALLEST:
        return None
    if np.count_nonzero(depth[sparse][:, core.shape[1] // 3 : 1 + 2 * core.shape[1] // 3]) < 0.1 * core.size:
        return None
    return Silhouette(area, mask, distance)
