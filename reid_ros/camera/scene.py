"""A frame, upright, on the small grid where people are found. Parts are made when first used."""

from functools import cached_property

import cv2
import numpy as np

from reid_ros.camera.frame import Frame
from reid_ros.camera.lens import Intrinsics
from reid_ros.camera.registration import NO_SHIFT, registration
from reid_ros.camera.view import View, turned, view_of

Window = tuple[slice, slice]  # rows and columns


def shrink(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Resizes with little aliasing, reading only the pixels that it needs."""
    if image.shape[0] > 3 * size[1]:
        image = cv2.resize(image, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(image, size)


def view_for(frame: Frame, rows: int = 0, roll: float = 0.0) -> View:
    """Without a calibration, a typical lens is assumed."""
    return view_of(frame.intrinsics or Intrinsics.nominal(*frame.size), frame.size, roll, rows)


class Scene:
    """`depth_shift` is what registration has been found to be off by, in cells of the grid."""

    def __init__(
        self, frame: Frame, view: View | None = None, depth_shift: tuple[float, float] = NO_SHIFT
    ) -> None:
        self.frame = frame
        view = view or view_for(frame)
        self.view = view
        self.depth_shift = depth_shift
        self.size = view.size
        self.scale = view.scale
        self.bounds = view.bounds
        self.lens = view.lens

    @cached_property
    def coarse(self) -> "Scene":
        """On a grid of half the size, which is enough to keep up with someone near."""
        x, y = self.depth_shift
        return Scene(self.frame, self.view.coarse, (x / 2, y / 2))

    @cached_property
    def image(self) -> np.ndarray:
        """Colour at its full size."""
        return self.view.upright(self.frame.color)

    @cached_property
    def color(self) -> np.ndarray:
        """Colour on the grid."""
        if self.view.warped:
            return shrink(self.image, self.size)
        return turned(shrink(self.frame.color, self._size_as_published), self.view.roll)

    @cached_property
    def mean_color(self) -> np.ndarray:
        """Of the whole image."""
        return np.array(cv2.mean(self.color)[:3])

    @cached_property
    def depth(self) -> np.ndarray:
        """Metres on the grid, registered to colour; 0 where unknown."""
        if self.frame.depth is None:
            return np.zeros(self.size[::-1], np.float32)
        return self._registered(self.frame.depth) * np.float32(0.001)

    def _registered(self, depth: np.ndarray) -> np.ndarray:
        frame = self.frame
        if frame.depth_intrinsics:
            move = registration(frame.depth_intrinsics, frame.depth_to_color, self.view)
            return move(depth, self.depth_shift)
        if self.view.warped:
            lens = self.view.camera.scaled(*np.divide(depth.shape[::-1], frame.size))
            return registration(lens, np.eye(4), self.view)(depth)
        # INTER_NEAREST is quick, and takes each cell's corner. The offset moves that to its middle.
        size = self._size_as_published
        half = len(depth) // (2 * size[1])
        small = cv2.resize(depth[half:, half:], size, interpolation=cv2.INTER_NEAREST)
        return turned(small, self.view.roll)

    @property
    def _size_as_published(self) -> tuple[int, int]:
        return self.size[::-1] if self.view.roll % 180 else self.size

    @cached_property
    def pose(self) -> np.ndarray:
        """4×4, from the view's axes to the frame in which positions are given."""
        pose = np.eye(4)
        pose[:3, :3] = self.view.to_optical
        return pose if self.frame.pose is None else self.frame.pose @ pose

    def along(self, direction: np.ndarray, window: Window) -> np.ndarray:
        """How far each cell of a window lies from the camera in `direction`."""
        rows, columns = window
        a, b, c = direction.tolist()
        view = self.view
        sideways = a * view.x[columns] + c * view.z[columns]
        return self.depth[window] * (b * view.y[rows, None] + sideways)

    def points(self, step: int) -> np.ndarray:
        """Every `step`th cell whose depth is known, as N×3 metres."""
        some = slice(step // 2, None, step)
        depth = self.depth[some, some]
        rays = (self.view.x[some], self.view.y[some, None], self.view.z[some])
        return np.stack([depth * ray for ray in rays], -1)[depth > 0]
