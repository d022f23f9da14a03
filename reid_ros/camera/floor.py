"""Finds the floor in depth, and keeps it as the camera moves."""

import numpy as np

from reid_ros.camera.scene import Floor, Scene

REFIT, SEARCH, RECHECK, MEMORY = 0.2, 0.6, 3.0, 3.0  # seconds
LOWEST, HIGHEST = 0.1, 4.5  # metres from the camera to the floor
STEEPEST = np.cos(np.radians(65))
LEAST_SHARE, LEAST_AREA = 0.035, 0.4  # of the image; square metres
STILL_REFIT = 0.9  # seconds, for a floor that the last fit left in place
STILL_SHIFT, STILL_TURN = 0.02, np.cos(np.radians(0.6))


def _tolerance(points: np.ndarray) -> np.ndarray:
    return 0.015 + 0.008 * points[:, 2]


def _merit(points: np.ndarray, ups: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Points on each plane, less a heavy toll for those under it: a table top has the floor beneath."""
    above = (ups @ points.T + heights[:, None]) / _tolerance(points)
    return np.count_nonzero(np.abs(above) < 1, axis=1) - 6 * np.count_nonzero(above < -3, axis=1)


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
    plausible = -up[1] > STEEPEST and abs(up[0]) < 0.45 and LOWEST < floor.height < HIGHEST
    broad = 12 * np.sqrt(max(variances[1] * variances[2], 0)) > LEAST_AREA
    return floor if plausible and broad and _merit(points, up[None], np.array([floor.height]))[0] > least / 2 else None


def _search(points: np.ndarray, rng: np.random.Generator, least: float) -> Floor | None:
    """RANSAC, drawing mostly from the lower part of the image."""
    picks = (len(points) * (1 - rng.random((3, 160)) ** 2 * 0.75)).astype(int).clip(max=len(points) - 1)
    a, b, c = points[picks]
    ups = np.cross(b - a, c - a)
    ups /= np.linalg.norm(ups, axis=1, keepdims=True) + 1e-9
    ups *= -np.sign(ups[:, 1:2])
    heights = -(ups * a).sum(1)
    level = (-ups[:, 1] > STEEPEST) & (np.abs(ups[:, 0]) < 0.45) & (heights > LOWEST)
    if not level.any():
        return None
    best = np.flatnonzero(level)[_merit(points, ups[level], heights[level]).argmax()]
    return _refit(points, Floor(ups[best], float(heights[best])), least)


class FloorFinder:
    def __init__(self) -> None:
        self.floor: Floor | None = None
        self._rng = np.random.default_rng(0)
        self._due = self._searched = self._seen = -np.inf

    def update(self, scene: Scene, now: float) -> Floor | None:
        if scene.frame.depth is None or now < self._due:
            return self.floor
        self._due, step = now + REFIT, scene.size[1] // 32
        points, least = scene.points(step), LEAST_SHARE * scene.depth.size / step**2
        points = points[points[:, 2] < 7]
        found = _refit(points, self.floor, least) if self.floor else None
        if len(points) > least and now - self._searched > (RECHECK if found else SEARCH):
            self._searched = now
            rivals = [floor for floor in (found, _search(points, self._rng, least)) if floor]
            # The camera does not change height quickly: a nearer plane is furniture that hides the floor.
            rivals = [floor for floor in rivals if not self.floor or floor.height > self.floor.height - 0.3]
            found = max(rivals, key=lambda f: _merit(points, f.up[None], np.array([f.height]))[0], default=None)
        if found:
            if (old := self.floor) and abs(found.height - old.height) < STILL_SHIFT and found.up @ old.up > STILL_TURN:
                self._due = now + STILL_REFIT
            self.floor, self._seen = found, now
        elif now - self._seen > MEMORY:
            self.floor = None
        return self.floor
