"""Moves depth into another camera's view, directly at the size that is wanted."""

from functools import lru_cache

import cv2
import numpy as np

from reid_ros.camera.lens import Intrinsics
from reid_ros.camera.view import View

NUDGE = 1e-3  # of the baseline, over which parallax is measured
NO_SHIFT = (0.0, 0.0)


class Registration:
    """From a depth camera to a view's grid. `pose` is from that camera to the colour camera."""

    def __init__(self, source: Intrinsics, pose: np.ndarray, view: View) -> None:
        rays = view.grid_rays().astype(float)
        theirs = rays @ view.to_optical.T @ pose[:3, :3]
        self._sources = source.pixels(theirs).round().clip(-1, 2**15 - 1).astype(np.int16)
        gain = (1 / np.maximum(theirs[..., 2], 1e-3)).astype(np.float32)
        self._gain = None if np.allclose(gain, 1, atol=1e-4) else gain

        baseline = pose[:3, 3] @ view.to_optical
        self._further = round(1000 * baseline[2])  # millimetres
        moved = view.pixels(rays + NUDGE * baseline) - view.pixels(rays)
        # Cells by which each point moves, times its depth in millimetres.
        parallax = (moved * view.scale[:2] * 1000 / NUDGE).astype(np.float32)
        # Near points move furthest, and must be written last to hide what they land on.
        self._order = np.s_[:: -1 if baseline[1] > 0 else 1, :: -1 if baseline[0] > 0 else 1]
        self._parallax = [self._ordered(parallax[..., axis]) for axis in (0, 1)]
        self._moves = [bool(np.abs(each).max() > 200) for each in self._parallax]
        rows, columns = np.indices(view.size[::-1], np.float32)
        self._cells = [self._ordered(columns), self._ordered(rows)]
        self._size = view.size

    def _ordered(self, image: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(image[self._order])

    def __call__(self, depth: np.ndarray, shift: tuple[float, float] = NO_SHIFT) -> np.ndarray:
        """Millimetres on the grid, moved on by `shift` cells."""
        turned = cv2.remap(depth, self._sources, None, cv2.INTER_NEAREST)
        if self._gain is not None:
            turned = cv2.multiply(turned, self._gain, dtype=cv2.CV_16U)
        if self._further:
            turned = cv2.add(turned, self._further, dst=turned, mask=(turned > 0).view(np.uint8))
        return self._displaced(turned, shift) if any(self._moves) or any(shift) else turned

    def _displaced(self, depth: np.ndarray, shift: tuple[float, float]) -> np.ndarray:
        depth = self._ordered(depth)
        nearness = 1 / np.maximum(depth, 1, dtype=np.float32)
        places = []
        for axis, length in enumerate(self._size):
            # The canvas has a border, on which all that leaves the grid is piled up.
            place = self._cells[axis] + np.float32(shift[axis] + 1.5)
            if self._moves[axis]:
                place += self._parallax[axis] * nearness
            places.append(place.clip(0, length + 1, out=place).astype(np.int32))
        width, height = self._size
        cells = (places[1] * (width + 2) + places[0]) * (depth > 0)
        canvas = np.zeros((height + 2, width + 2), np.uint16)
        canvas.put(cells, depth)
        moved = canvas[1:-1, 1:-1]
        # Rounding leaves cracks one cell wide.
        across = np.ones([3 if moves else 1 for moves in self._moves[::-1]], np.uint8)
        return np.where(moved > 0, moved, cv2.morphologyEx(moved, cv2.MORPH_CLOSE, across))


@lru_cache(32)
def _cached(source: Intrinsics, pose: bytes, view: View) -> Registration:
    return Registration(source, np.frombuffer(pose).reshape(4, 4), view)


def registration(source: Intrinsics, pose: np.ndarray, view: View) -> Registration:
    """Made once for each set of cameras."""
    return _cached(source, np.asarray(pose, float).tobytes(), view)


@lru_cache(4)
def _whole(lens: Intrinsics, size: tuple[int, int]) -> View:
    return View(lens, size, roll=0, rows=0).on_grid(*size)


def reproject(
    depth: np.ndarray,
    source: Intrinsics,
    target: Intrinsics,
    size: tuple[int, int],
    pose: np.ndarray,
) -> np.ndarray:
    """Depth as a pinhole camera of this size would see it. `pose` is from source to target."""
    return registration(source, pose, _whole(target, size))(depth)
