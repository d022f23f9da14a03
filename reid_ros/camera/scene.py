"""A frame on the small grid where detection and segmentation work. Each part is computed only if it is used."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from reid_ros.camera.frame import Frame, Intrinsics
from reid_ros.camera.registration import reproject

ROWS = 192  # at which the detector was trained: someone who fills a taller grid is found in pieces


@dataclass(frozen=True)
class Floor:
    """A plane in the optical frame: a point p is up·p + height metres above it."""

    up: np.ndarray
    height: float


def shrink(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Resizes with little aliasing, reading only the pixels that it needs."""
    if image.shape[0] > 3 * size[1]:
        image = cv2.resize(image, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(image, size)


class Scene:
    def __init__(self, frame: Frame, rows: int = 0) -> None:
        height, width = frame.color.shape[:2]
        rows = rows or ROWS
        # The detector halves its input five times.
        columns, rows = (32 * min(max(round(n / 32), 1), 64) for n in (rows * width / height, rows))
        self.frame, self.size = frame, (columns, rows)
        self.scale = np.array([columns / width, rows / height] * 2)  # from a colour box to a grid box
        self.bounds = np.array([width, height] * 2, float)
        self.intrinsics = frame.intrinsics or Intrinsics.nominal(width, height)
        self.lens = self.intrinsics.scaled(*self.scale[:2])
        self.floor: Floor | None = None
        self.light: np.ndarray | None = None

    @cached_property
    def color(self) -> np.ndarray:
        return shrink(self.frame.color, self.size)

    @cached_property
    def depth(self) -> np.ndarray:
        """Metres, registered to colour; 0 where unknown."""
        frame = self.frame
        if frame.depth is None:
            return np.zeros(self.size[::-1], np.float32)
        if frame.depth_intrinsics:
            depth = reproject(frame.depth, frame.depth_intrinsics, self.lens, self.size, frame.depth_offset)
        else:
            # INTER_NEAREST takes each cell's corner and is quick; the offset moves that to its middle.
            half = len(frame.depth) // (2 * self.size[1])
            depth = cv2.resize(frame.depth[half:, half:], self.size, interpolation=cv2.INTER_NEAREST)
        return depth * np.float32(0.001)

    @cached_property
    def rays(self) -> tuple[np.ndarray, np.ndarray]:
        """x/z of each column, and y/z of each row."""
        columns, rows = (np.arange(n, dtype=np.float32) for n in self.size)
        lens = self.lens
        return (columns - float(lens.cx)) / float(lens.fx), (rows - float(lens.cy)) / float(lens.fy)

    def along(self, direction: np.ndarray, window: tuple[slice, slice]) -> np.ndarray:
        """How far each pixel of a window lies from the camera in `direction`."""
        (x, y), (a, b, c) = self.rays, direction.tolist()
        return self.depth[window] * ((b * y[window[0], None] + c) + a * x[window[1]])

    def points(self, step: int) -> np.ndarray:
        """Every `step`th known pixel, as N×3 metres."""
        (x, y), z = self.rays, self.depth[step // 2 :: step, step // 2 :: step]
        return np.stack([z * x[step // 2 :: step], z * y[step // 2 :: step, None], z], -1)[z > 0]
