"""A lens: which pixel a direction lands on, and which direction a pixel looks in."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from reid_ros.errors import InputError

OUTSIDE = -1e4  # where the directions that a lens does not see are said to land


@dataclass(frozen=True)
class Intrinsics:
    """A camera's calibration, in pixels of the image as it arrives.

    `distortion` holds OpenCV's coefficients, as `CameraInfo.d` does: those of `plumb_bob` or
    `rational_polynomial`, or with `fisheye` the four of `equidistant`.
    """

    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()
    fisheye: bool = False

    def __post_init__(self) -> None:
        # Any sequence will do, but the camera's maps are cached by value.
        object.__setattr__(self, "distortion", tuple(map(float, self.distortion)))
        total = self.fx + self.fy + self.cx + self.cy + sum(self.distortion)
        if not (self.fx > 0 and self.fy > 0 and math.isfinite(total)):
            raise InputError(f"intrinsics must be finite, with positive focal lengths: {self}")
        if len(self.distortion) not in ((0, 4) if self.fisheye else (0, 4, 5, 8, 12, 14)):
            raise InputError(f"no such lens has {len(self.distortion)} distortion coefficients")

    @staticmethod
    def nominal(width: int, height: int) -> "Intrinsics":
        """A typical lens, which sees 49° across the shorter side."""
        focal = 1.1 * min(width, height)
        return Intrinsics(focal, focal, (width - 1) / 2, (height - 1) / 2)

    @property
    def distorts(self) -> bool:
        """Whether it is anything but a pinhole."""
        return self.fisheye or any(self.distortion)

    @property
    def matrix(self) -> np.ndarray:
        """K."""
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]], float)

    def scaled(self, x: float, y: float) -> "Intrinsics":
        """For the same view resized by these factors."""
        cx = (self.cx + 0.5) * x - 0.5
        cy = (self.cy + 0.5) * y - 0.5
        return replace(self, fx=self.fx * x, fy=self.fy * y, cx=cx, cy=cy)

    def pixels(self, rays: np.ndarray) -> np.ndarray:
        """Where directions land: from …×3 to …×2."""
        ahead = np.maximum(rays[..., 2:], 1e-6)
        plane = rays[..., :2] / ahead
        if not self.distorts:
            return plane * (self.fx, self.fy) + (self.cx, self.cy)
        seen = np.linalg.norm(plane, axis=-1, keepdims=True) < self._reach()
        return np.where(seen, self._distorted(plane), OUTSIDE)

    def rays(self, pixels: np.ndarray) -> np.ndarray:
        """The directions of pixels, with z = 1: from N×2 to N×3."""
        if not self.distorts:
            plane = (pixels - (self.cx, self.cy)) / (self.fx, self.fy)
        else:
            # Iterating diverges at the rim of a wide lens. Looking the radius up cannot.
            offsets = (pixels - (self.cx, self.cy)) / (self.fx, self.fy)
            radii = np.linalg.norm(offsets, axis=1, keepdims=True) + 1e-9
            slopes, landings = self._profile()
            plane = offsets / radii * np.interp(radii, landings, slopes)
        rays = np.ones((len(plane), 3))
        rays[:, :2] = plane
        return rays

    def _distorted(self, plane: np.ndarray) -> np.ndarray:
        points = plane.reshape(-1, 1, 2).astype(float)
        coefficients = np.array(self.distortion or (0.0,) * 4)
        if self.fisheye:
            return cv2.fisheye.distortPoints(points, self.matrix, coefficients).reshape(plane.shape)
        rays = cv2.convertPointsToHomogeneous(points)
        landed = cv2.projectPoints(rays, np.zeros(3), np.zeros(3), self.matrix, coefficients)[0]
        return landed.reshape(plane.shape)

    def _profile(self) -> tuple[np.ndarray, np.ndarray]:
        """Slopes off the axis and the radii where they land, until the polynomial folds back."""
        slopes = np.tan(np.radians(np.arange(0, 88, 0.5)))
        plane = np.c_[slopes, np.zeros_like(slopes)]
        # Tangential distortion cancels between the two sides.
        landings = (self._distorted(plane) - self._distorted(-plane))[:, 0] / (2 * self.fx)
        rising = np.cumprod(np.diff(landings, prepend=-1) > 0, dtype=bool)
        return slopes[rising], landings[rising]

    def _reach(self) -> float:
        return float(self._profile()[0][-1])
