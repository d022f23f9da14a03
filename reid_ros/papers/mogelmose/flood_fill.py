"""Møgelmose 2015, section 3.1: segmentation by flood fill in depth, with the floor removed."""

from collections.abc import Sequence

import cv2
import numpy as np

from reid_ros.camera.floor import Floor
from reid_ros.camera.scene import Scene
from reid_ros.errors import InputError
from reid_ros.people.boxes import window
from reid_ros.people.segmentation import MARGIN, Silhouette

SEEDS = np.array([(x, y) for x in (2 / 5, 1 / 2, 3 / 5) for y in (1 / 4, 1 / 3, 2 / 5)])
AGREEING = 4
STEP = 0.07  # metres between neighbouring pixels of one object
FITTED_WITHIN = 5.0  # metres: a quadratic cannot follow a floor to the horizon


def seed_points(box: np.ndarray) -> np.ndarray:
    """Equation 1."""
    return SEEDS * (box[2:] - box[:2]) + box[:2]


def _terms(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.stack([np.ones_like(x), x, x**2, y, y**2, x * y], -1).astype(float)


def fit_floor(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Equation 2: a00, a01, a02, a10, a20 and a11 by least squares."""
    return np.linalg.lstsq(_terms(x, y), z, rcond=None)[0]


def on_floor(
    coefficients: np.ndarray, x: np.ndarray, y: np.ndarray, z: np.ndarray, tolerance: float
) -> np.ndarray:
    """Equation 3."""
    return np.abs(_terms(x, y) @ coefficients - z) < tolerance


class FloodFill:
    """A segmenter. Without `floor_points`, it fits the floor that the pipeline has found."""

    def __init__(self, floor_points: list[float], tolerance: float) -> None:
        if floor_points and (len(floor_points) % 2 or len(floor_points) < 12):
            raise InputError(
                "segmenter.floor_points needs x and y of at least six points on the floor"
            )
        self._points = np.reshape(floor_points, (-1, 2))
        self._tolerance = tolerance
        self._farthest = np.zeros(len(self._points))

    def _floor(self, scene: Scene, floor: Floor | None) -> np.ndarray | None:
        if len(self._points):
            if not ((self._points >= 0) & (self._points < scene.bounds[:2])).all():
                raise InputError(
                    "segmenter.floor_points lie outside the "
                    f"{scene.bounds[0]:.0f}×{scene.bounds[1]:.0f} image"
                )
            x, y = (self._points * scene.scale[:2]).astype(int).T
            # Someone may be standing in front of a marked point.
            self._farthest = np.maximum(self._farthest, scene.depth[y, x])
            z = self._farthest
        elif floor:
            sparse = np.s_[::4, ::4]
            level = np.abs(scene.along(floor.up, sparse) + floor.height) < 0.04
            near = level & (scene.depth[sparse] < FITTED_WITHIN)
            y, x = 4 * np.array(np.nonzero(near))
            z = scene.depth[y, x]
        else:
            return None
        return fit_floor(x[z > 0], y[z > 0], z[z > 0]) if np.count_nonzero(z) >= 6 else None

    def __call__(
        self,
        scene: Scene,
        floor: Floor | None,
        box: np.ndarray,
        guess: float,
        nearer: Sequence[Silhouette],
    ) -> Silhouette | None:
        area = window(box, scene.size, MARGIN)
        rows, columns = area
        depth = scene.depth[area].copy()
        if (surface := self._floor(scene, floor)) is not None:
            y, x = np.mgrid[rows, columns]
            depth[on_floor(surface, x, y, depth, self._tolerance)] = 0
        x, y = (
            (seed_points(box) - (columns.start, rows.start))
            .astype(int)
            .clip(0, np.array(depth.shape[::-1]) - 1)
            .T
        )
        for seed in zip(x.tolist(), y.tolist(), strict=True):
            if depth[seed[::-1]]:
                filled = np.zeros(np.add(depth.shape, 2), np.uint8)
                cv2.floodFill(
                    depth, filled, seed, 0, STEP, STEP, 4 | cv2.FLOODFILL_MASK_ONLY | 1 << 8
                )
                mask = filled[1:-1, 1:-1] > 0
                if np.count_nonzero(agreeing := mask[y, x]) >= AGREEING:
                    return Silhouette(area, mask, float(np.median(depth[y, x][agreeing])))
        return None
