"""Finds the floor in depth, and keeps it as the camera moves."""

from dataclasses import dataclass
from functools import cached_property
from math import atan2, degrees, inf

import cv2
import numpy as np

from reid_ros.camera.scene import Scene

# Seconds.
REFIT = 0.2
STILL_REFIT = 0.9  # for a floor that the last fit left in place
SEARCH = 0.6  # between searches, while there is no floor
RECHECK = 3.0  # and while there is one
MEMORY = 3.0  # for which a floor out of sight is kept

LOWEST = 0.1  # metres from the camera to the floor
HIGHEST = 4.5
STEEPEST = np.cos(np.radians(65))  # of the camera's pitch
MOST_LEAN = np.sin(np.radians(38))  # of its roll
SAMPLES = 1200  # points that a fit is made on
LEAST_SHARE = 0.04  # of those
SPARSEST = 0.25  # of the image: less depth than this does not lower that bar
LEAST_AREA = 0.4  # square metres
FARTHEST = 7.0  # metres, beyond which depth is too coarse
STILL_SHIFT = 0.02  # metres
STILL_TURN = np.cos(np.radians(0.6))
DUCKING = 0.3  # metres by which the camera cannot suddenly come down


@dataclass(frozen=True)
class Floor:
    """A plane in the view's axes: a point p is up·p + height metres above it."""

    up: np.ndarray
    height: float

    @cached_property
    def ahead(self) -> np.ndarray:
        """The way that the camera looks, along the floor."""
        ahead = np.array([0, 0, 1]) - self.up[2] * self.up
        return ahead / np.linalg.norm(ahead)

    @property
    def lean(self) -> float:
        """Degrees by which the view must be turned clockwise to make the floor level."""
        return degrees(atan2(-self.up[0], -self.up[1]))


def _tolerance(points: np.ndarray) -> np.ndarray:
    return 0.015 + 0.008 * points[:, 2]


def _merits(points: np.ndarray, ups: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Points on each plane, less a heavy toll for those under it: a table has the floor beneath."""
    above = (ups @ points.T + heights[:, None]) / _tolerance(points)
    return np.count_nonzero(np.abs(above) < 1, axis=1) - 6 * np.count_nonzero(above < -3, axis=1)


def _merit(points: np.ndarray, floor: Floor) -> float:
    return _merits(points, floor.up[None], np.array([floor.height]))[0]


def _could_be_floor(ups: np.ndarray, heights: np.ndarray | float) -> np.ndarray:
    return (-ups[..., 1] > STEEPEST) & (np.abs(ups[..., 0]) < MOST_LEAN) & (heights > LOWEST)


def _refit(points: np.ndarray, floor: Floor, least: float) -> Floor | None:
    tolerance = _tolerance(points)
    for slack in (2.5, 1.2, 1.0):
        near = points[np.abs(points @ floor.up + floor.height) < slack * tolerance]
        if len(near) < least:
            return None
        centre = near.mean(0)
        variances, axes = np.linalg.eigh((near - centre).T @ (near - centre) / len(near))
        up = axes[:, 0] * np.sign(axes[:, 0] @ floor.up)
        floor = Floor(up, -float(up @ centre))
    plausible = _could_be_floor(up, floor.height) and floor.height < HIGHEST
    broad = 12 * np.sqrt(max(variances[1] * variances[2], 0)) > LEAST_AREA
    return floor if plausible and broad and _merit(points, floor) > least / 2 else None


def _search(points: np.ndarray, rng: np.random.Generator, least: float) -> Floor | None:
    """RANSAC, drawing mostly from the lower part of the image."""
    places = 1 - 0.75 * rng.random((3, 160)) ** 2
    a, b, c = points[(len(points) * places).astype(int).clip(max=len(points) - 1)]
    ups = np.cross(b - a, c - a)
    ups /= np.linalg.norm(ups, axis=1, keepdims=True) + 1e-9
    ups *= -np.sign(ups[:, 1:2])
    heights = -(ups * a).sum(1)
    level = _could_be_floor(ups, heights)
    if not level.any():
        return None
    best = np.flatnonzero(level)[_merits(points, ups[level], heights[level]).argmax()]
    return _refit(points, Floor(ups[best], float(heights[best])), least)


class FloorFinder:
    """Owns the floor. It is fitted again often, and searched for seldom."""

    def __init__(self) -> None:
        self.floor: Floor | None = None
        self._rng = np.random.default_rng(0)
        self._due = -inf
        self._searched = -inf
        self._seen = -inf

    def turn(self, rotation: np.ndarray) -> None:
        """The room has turned by this matrix, as the camera sees it."""
        if self.floor:
            self.floor = Floor(rotation @ self.floor.up, self.floor.height)

    def update(self, scene: Scene, now: float) -> Floor | None:
        """The floor, if it is in view or lately was."""
        if scene.frame.depth is None or now < self._due:
            return self.floor
        found = self._fit(scene, now)
        self._due = now + (STILL_REFIT if self._is_unmoved(found) else REFIT)
        if found:
            self.floor = found
            self._seen = now
        elif now - self._seen > MEMORY:
            self.floor = None
        return self.floor

    def _fit(self, scene: Scene, now: float) -> Floor | None:
        # The less of the image has depth, the closer together it is sampled.
        known = max(cv2.countNonZero(scene.depth), SPARSEST * scene.depth.size)
        step = max(round((known / SAMPLES) ** 0.5), 1)
        least = LEAST_SHARE * known / step**2
        points = scene.points(step)
        points = points[points[:, 2] < FARTHEST]
        found = _refit(points, self.floor, least) if self.floor else None
        if len(points) <= least or now - self._searched <= (RECHECK if found else SEARCH):
            return found
        self._searched = now
        # A much nearer plane is furniture that hides the floor.
        lowest = self.floor.height - DUCKING if self.floor else 0.0
        rivals = (found, _search(points, self._rng, least))
        rivals_left = [floor for floor in rivals if floor and floor.height > lowest]
        return max(rivals_left, key=lambda floor: _merit(points, floor), default=None)

    def _is_unmoved(self, found: Floor | None) -> bool:
        if not (found and self.floor):
            return False
        shift = abs(found.height - self.floor.height)
        return shift < STILL_SHIFT and bool(found.up @ self.floor.up > STILL_TURN)
