"""Chooses where to look again, at a larger scale, for people who are too small on the grid."""

import numpy as np

from reid_ros.camera.scene import Scene
from reid_ros.camera.view import ROWS, TILE
from reid_ros.people.boxes import area, overlap

ZOOM = 416 / 192  # of the grid's scale
SMALL = 70  # grid pixels of height under which the detector grows unsure
SHARED = 1.3  # up to this many times that, both looks count
NEAR = 4.0  # metres
# The share of the image that must be further off, or without depth, for anyone to be distant.
OPEN = 0.3
HINT = 0.25  # the score at which something small is worth a closer look
# Keyframes between closer looks at the whole image, which bounds their share of the time.
SWEEP = 32


class CloserLook:
    """Owns the small people whom the last closer look found, so as to look there again."""

    def __init__(self) -> None:
        self._found = np.zeros((0, 4))
        self._looks = 0

    def window(self, scene: Scene, rows: np.ndarray) -> tuple[np.ndarray, tuple[int, int]] | None:
        """A box in the colour image, and the size to look at it in.

        `rows` are the first look's boxes and scores.
        """
        zoom = min(ZOOM * ROWS / min(scene.view.camera_size), 1.0)
        if zoom < 1.25 * scene.scale[1]:
            return None
        self._looks += 1
        small = (rows[:, 4] > HINT) & _distant(rows, scene) & _whole(rows, scene)
        boxes = np.r_[rows[small, :4], self._found]
        self._found = self._found[:0]
        if self._looks % SWEEP == 0 and np.mean((scene.depth == 0) | (scene.depth > NEAR)) > OPEN:
            boxes = np.array([[0, 0, *scene.bounds[:2]]])
        if not len(boxes):
            return None
        # There must be room to walk, and for the rest of someone of whom only a part was found.
        margin = 0.4 * SMALL / scene.scale[1]
        low = (boxes[:, :2].min(0) - margin).clip(0)
        high = np.minimum(boxes[:, 2:].max(0) + margin, scene.bounds[:2])
        width, height = (
            (TILE * np.maximum(np.round((high - low) * zoom / TILE), 2)).astype(int).tolist()
        )
        extent = np.minimum(np.array([width, height]) / zoom, scene.bounds[:2])
        low = ((low + high - extent) / 2).clip(0, scene.bounds[:2] - extent)
        return np.r_[low, low + extent].round(), (width, height)

    def combine(
        self, scene: Scene, box: np.ndarray, first: np.ndarray, closer: np.ndarray
    ) -> np.ndarray:
        """Within `box`, the closer look speaks for the small, unless its edges cut them."""
        inner = (box > 0) & (box < scene.bounds)
        cut = (inner & (np.abs(closer[:, :4] - box) < 2 / scene.scale[1])).any(1)
        closer = closer[~cut & _distant(closer, scene, SHARED * SMALL)]
        self._found = closer[(closer[:, 4] > 2 * HINT) & _distant(closer, scene), :4]
        replaced = (overlap(first, box[None])[:, 0] > 0.9 * area(first)) & _distant(first, scene)
        return np.r_[first[~replaced], closer]


def _distant(rows: np.ndarray, scene: Scene, tallest: float = SMALL) -> np.ndarray:
    """A short box that is near is someone half hidden, for whom a larger scale is no help."""
    short = (rows[:, 3] - rows[:, 1]) * scene.scale[1] < tallest
    return short if scene.frame.depth is None else short & (rows[:, 5] > NEAR)


def _whole(rows: np.ndarray, scene: Scene) -> np.ndarray:
    """A short box at the top or the bottom of the image is a piece of someone near."""
    cell = 1 / scene.scale[1]
    return (rows[:, 1] > cell) & (rows[:, 3] < scene.bounds[1] - cell)
