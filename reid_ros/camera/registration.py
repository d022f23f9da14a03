"""Moves depth into another camera's view, directly at the size that is wanted."""

import cv2
import numpy as np

from reid_ros.camera.frame import Intrinsics


def reproject(
    depth: np.ndarray, source: Intrinsics, target: Intrinsics, size: tuple[int, int], offset: float
) -> np.ndarray:
    """`offset` is x of the source camera in the target's frame, in metres. The two cameras look the same way."""
    sx, sy = source.fx / target.fx, source.fy / target.fy
    lens = np.array([[sx, 0, source.cx - sx * target.cx], [0, sy, source.cy - sy * target.cy]])
    turned = cv2.warpAffine(depth, lens, size, flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
    if not offset:
        return turned
    # Near points move furthest, and must be written last to hide what they land on.
    step = 1 if offset < 0 else -1
    known = np.flatnonzero(turned)[::step]
    values = turned.ravel()[known]
    shift = (np.float32(1000 * target.fx * abs(offset)) / values + np.float32(0.5)).astype(np.int32)
    stays = shift <= (known % size[0] if offset < 0 else size[0] - 1 - known % size[0])
    moved = np.zeros_like(turned)
    moved.ravel()[(known - step * shift)[stays]] = values[stays]
    # Rounding leaves cracks one pixel wide.
    return np.where(moved > 0, moved, cv2.morphologyEx(moved, cv2.MORPH_CLOSE, np.ones((1, 3), np.uint8)))
