"""TUM RGB-D folders: rgb.txt, depth.txt, and optionally a ROS calibration file, camera.yaml."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from reid_ros.camera.frame import Frame, Intrinsics
from reid_ros.errors import InputError
from reid_ros.recordings.source import Recording
from reid_ros.recordings.text_rows import read_rows
from reid_ros.settings.file import flattened, read_yaml
from reid_ros.streams.decode import color_from_file, depth_from_file
from reid_ros.streams.pairing import FAR
from reid_ros.streams.stream import Capture

log = logging.getLogger(__name__)
UNITS_IN_A_MILLIMETRE = 5


def read_list(path: Path) -> list[tuple[float, str]]:
    rows = []
    for number, line in read_rows(path):
        try:
            stamp, name = line.split(None, 1)
            rows.append((float(stamp), name.replace("\\", "/")))
        except ValueError:
            raise InputError(f"{path}, line {number}: expected 'timestamp filename', not '{line[:60]}'") from None
    return rows


def read_calibration(path: Path) -> tuple[Intrinsics, float, float]:
    """The intrinsics, and the width and height that they are for (0 if not given)."""
    values = flattened(read_yaml(path), path)
    try:
        fx, _, cx, _, fy, cy, *_ = map(float, values["camera_matrix.data"].split(","))
        return Intrinsics(fx, fy, cx, cy), float(values.get("image_width", 0)), float(values.get("image_height", 0))
    except (KeyError, ValueError) as error:
        raise InputError(f"{path} has no usable camera_matrix.data: {error}") from error


class TumFolder(Recording):
    def __init__(self, path: Path, use_depth: bool = True) -> None:
        super().__init__(path)
        self._colors = read_list(path / "rgb.txt")
        self._depths = sorted(read_list(path / "depth.txt")) if use_depth and (path / "depth.txt").exists() else []
        self._calibration = read_calibration(path / "camera.yaml") if (path / "camera.yaml").exists() else None
        self.length = len(self._colors)
        if self._depths and not self._calibration:
            log.warning("%s has no camera.yaml; assuming a Kinect's lens", path)

    def undecoded(self) -> Iterator[Callable[[], Capture]]:
        stamps = np.array([stamp for stamp, _ in self._depths])
        borders = (stamps[1:] + stamps[:-1]) / 2
        tolerance = max(FAR, 0.6 * float(np.median(np.diff(stamps)))) if len(borders) else FAR
        for number, (stamp, name) in enumerate(self._colors, 1):
            when, depth = self._depths[np.searchsorted(borders, stamp)] if self._depths else (np.inf, "")
            yield partial(self._decode, number, stamp, name, depth if abs(when - stamp) <= tolerance else "")

    def _decode(self, number: int, stamp: float, color_name: str, depth_name: str) -> Capture:
        color, depth = color_from_file(self._read(color_name)), None
        if depth_name:
            depth = cv2.multiply(depth_from_file(self._read(depth_name)), 1 / UNITS_IN_A_MILLIMETRE)
        height, width = color.shape[:2]
        lens, for_width, for_height = self._calibration or (Intrinsics.nominal(width, height), 0, 0)
        lens = lens.scaled(width / (for_width or width), height / (for_height or height))
        return Capture(Frame(stamp, color, depth, lens), number, stamp)

    def _read(self, name: str) -> bytes:
        try:
            return (self.path / name).read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {self.path / name}: {error.strerror}") from error
