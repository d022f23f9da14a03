"""One moment as a camera saw it: what the pipeline takes in."""

import math
from dataclasses import dataclass

import numpy as np

from reid_ros.errors import InputError

SHORTEST_SIDE, LONGEST_SIDE, MOST_PIXELS = 16, 8192, 4096 * 3072


def check_size(width: int, height: int) -> None:
    if min(width, height) < SHORTEST_SIDE or max(width, height) > LONGEST_SIDE or width * height > MOST_PIXELS:
        raise InputError(
            f"an image of {width}×{height} is outside the limits: "
            f"{SHORTEST_SIDE} to {LONGEST_SIDE} pixels a side, and {MOST_PIXELS / 1e6:.1f} megapixels"
        )


@dataclass(frozen=True)
class Intrinsics:
    fx: float
    fy: float
    cx: float
    cy: float

    def __post_init__(self) -> None:
        if not (self.fx > 0 and self.fy > 0 and math.isfinite(self.fx + self.fy + self.cx + self.cy)):
            raise InputError(f"intrinsics must be finite, with positive focal lengths: {self}")

    def scaled(self, x: float, y: float) -> "Intrinsics":
        """For the same view resized by these factors."""
        return Intrinsics(self.fx * x, self.fy * y, (self.cx + 0.5) * x - 0.5, (self.cy + 0.5) * y - 0.5)

    @staticmethod
    def nominal(width: int, height: int) -> "Intrinsics":
        """A typical lens, 49° high."""
        return Intrinsics(1.1 * height, 1.1 * height, (width - 1) / 2, (height - 1) / 2)


@dataclass(frozen=True, eq=False)
class Frame:
    """
    stamp: seconds.
    color: H×W×3 uint8, RGB.
    depth: uint16 millimetres, 0 where unknown, of any size.
    intrinsics: the colour camera's. Without them a typical lens is assumed for tracking, and nothing is measured.
    depth_intrinsics: the depth camera's, only if depth is not registered to colour.
    depth_offset: x of that depth camera in the colour camera's frame, in metres.
    pose: 4×4, from the colour optical frame to a fixed frame, in which positions and velocities are then given.
    """

    stamp: float
    color: np.ndarray
    depth: np.ndarray | None = None
    intrinsics: Intrinsics | None = None
    depth_intrinsics: Intrinsics | None = None
    depth_offset: float = -0.025
    pose: np.ndarray | None = None

    def __post_init__(self) -> None:
        color, depth = np.asarray(self.color), self.depth
        if not math.isfinite(self.stamp):
            raise InputError(f"stamp must be a finite number of seconds, not {self.stamp}")
        if color.dtype != np.uint8 or color.shape[2:] != (3,):
            raise InputError(f"color must be H×W×3 uint8, not {color.shape} {color.dtype}")
        check_size(*color.shape[1::-1])
        if depth is not None:
            if depth.dtype != np.uint16 or depth.ndim != 2:
                raise InputError(f"depth must be H×W uint16 millimetres, not {depth.shape} {depth.dtype}")
            check_size(*depth.shape[::-1])
        if self.pose is not None and (np.shape(self.pose) != (4, 4) or not np.isfinite(self.pose).all()):
            raise InputError(f"pose must be a finite 4×4 matrix, not {self.pose}")
