"""One moment as a camera saw it: what the pipeline takes in."""

import math
from dataclasses import dataclass

import numpy as np

from reid_ros.camera.lens import Intrinsics
from reid_ros.errors import InputError

SHORTEST_SIDE = 16
LONGEST_SIDE = 8192
MOST_PIXELS = 4096 * 3072


def check_size(width: int, height: int) -> None:
    """Refuses an image that is too small to hold a person, or too large to be a camera's."""
    too_large = max(width, height) > LONGEST_SIDE or width * height > MOST_PIXELS
    if too_large or min(width, height) < SHORTEST_SIDE:
        raise InputError(
            f"an image of {width}×{height} is outside the limits: {SHORTEST_SIDE} to "
            f"{LONGEST_SIDE} pixels a side, and {MOST_PIXELS / 1e6:.1f} megapixels"
        )


def beside(offset: float) -> np.ndarray:
    """The pose of a camera that looks the same way, this many metres to the right."""
    pose = np.eye(4)
    pose[0, 3] = offset
    return pose


@dataclass(frozen=True, eq=False)
class Frame:
    """A colour image, with what is known of its depth and its camera.

    stamp: seconds.
    color: H×W×3 uint8, RGB.
    depth: uint16 millimetres, 0 where unknown, of any size.
    intrinsics: the colour camera's. Without them people are tracked, and not measured.
    depth_intrinsics: the depth camera's, only if depth is not registered to colour.
    depth_offset: x of that depth camera in the colour optical frame, in metres.
    pose: 4×4, from the colour optical frame to a fixed frame, in which positions are then given.
    depth_pose: 4×4, from the depth optical frame to the colour one, in place of `depth_offset`.
    """

    stamp: float
    color: np.ndarray
    depth: np.ndarray | None = None
    intrinsics: Intrinsics | None = None
    depth_intrinsics: Intrinsics | None = None
    depth_offset: float = -0.025
    pose: np.ndarray | None = None
    depth_pose: np.ndarray | None = None

    def __post_init__(self) -> None:
        if not math.isfinite(self.stamp):
            raise InputError(f"stamp must be a finite number of seconds, not {self.stamp}")
        color = np.asarray(self.color)
        if color.dtype != np.uint8 or color.shape[2:] != (3,):
            raise InputError(f"color must be H×W×3 uint8, not {color.shape} {color.dtype}")
        check_size(*color.shape[1::-1])
        if (depth := self.depth) is not None:
            if depth.dtype != np.uint16 or depth.ndim != 2:
                raise InputError(
                    f"depth must be H×W uint16 millimetres, not {depth.shape} {depth.dtype}"
                )
            check_size(*depth.shape[::-1])
        for name, pose in (("pose", self.pose), ("depth_pose", self.depth_pose)):
            if pose is not None and (np.shape(pose) != (4, 4) or not np.isfinite(pose).all()):
                raise InputError(f"{name} must be a finite 4×4 matrix, not {pose}")

    @property
    def size(self) -> tuple[int, int]:
        """The colour image's width and height."""
        return self.color.shape[1], self.color.shape[0]

    @property
    def depth_to_color(self) -> np.ndarray:
        """4×4, for depth that is not registered."""
        return beside(self.depth_offset) if self.depth_pose is None else self.depth_pose
