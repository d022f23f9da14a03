"""Reads a lens from a CameraInfo message or a calibration file's values."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from reid_ros.camera.lens import Intrinsics
from reid_ros.errors import InputError

FISHEYES = ("equidistant", "fisheye", "kannala brandt4")
SHORTEST_FOCUS = 0.1  # of the image's width; a lens that sees 180° has 0.32


def lens_from(matrix: Sequence[float], model: str, distortion: Sequence[float]) -> Intrinsics:
    """`matrix` is K, row by row. The errors complete the words 'the camera_info'."""
    fx, _, cx, _, fy, cy = (float(value) for value in matrix[:6])
    if not (fx > 0 and fy > 0 and np.isfinite([fx, fy, cx, cy]).all()):
        raise InputError("has no focal length")
    fisheye = model.lower() in FISHEYES
    coefficients = tuple(distortion[:4] if fisheye else distortion) if any(distortion) else ()
    try:
        return Intrinsics(fx, fy, cx, cy, coefficients, fisheye)
    except InputError as error:
        raise InputError(f"has an unusable distortion: {error}") from error


def fitted(lens: Intrinsics, made_for: Sequence[float], size: tuple[int, int]) -> Intrinsics:
    """For an image of this size, from the size that was calibrated, which is 0 if unknown."""
    lens = lens.scaled(*(own / (other or own) for own, other in zip(size, made_for, strict=True)))
    if min(lens.fx, lens.fy) < SHORTEST_FOCUS * min(size):
        raise InputError(f"has a focal length of {lens.fx:.3g} pixels, so it is not a calibration")
    return lens


def _field(info: Any, name: str) -> Any:
    return getattr(info, name if hasattr(info, name) else name.upper())  # ROS 1 has capitals


def is_cropped(info: Any) -> bool:
    """Whether its image is only a part of what was calibrated."""
    roi = info.roi
    return bool(roi.width and roi.height and (roi.width, roi.height) != (info.width, info.height))


def lens_of(info: Any, size: tuple[int, int], rectified: bool) -> Intrinsics:
    """For an image of this size. Binning needs no attention, since it shows in that size."""
    projection = np.reshape(_field(info, "p"), (3, 4))[:, :3].ravel()
    if rectified:
        lens = lens_from(projection if projection[0] > 0 else _field(info, "k"), "", ())
    else:
        lens = lens_from(_field(info, "k"), info.distortion_model, _field(info, "d"))
    if not is_cropped(info):
        return fitted(lens, (info.width, info.height), size)
    lens = replace(lens, cx=lens.cx - info.roi.x_offset, cy=lens.cy - info.roi.y_offset)
    return fitted(lens, (info.roi.width, info.roi.height), size)
