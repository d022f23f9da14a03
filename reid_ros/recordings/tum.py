"""TUM RGB-D folders: rgb.txt, depth.txt, and optionally a ROS calibration file, camera.yaml."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from reid_ros.camera.frame import Frame
from reid_ros.camera.lens import Intrinsics
from reid_ros.errors import InputError
from reid_ros.recordings.source import Recording
from reid_ros.recordings.text_rows import read_rows
from reid_ros.settings import CameraSettings
from reid_ros.settings.file import flattened, read_yaml
from reid_ros.settings.spec import numbers
from reid_ros.streams.calibration import fitted, lens_from
from reid_ros.streams.decode import color_from_file, depth_from_file
from reid_ros.streams.pairing import FAR
from reid_ros.streams.stream import Capture

log = logging.getLogger(__name__)
LIST_ROW = re.compile(
    r'(?P<stamp>[-+]?\d{1,20}([.,]\d*)?([eE][-+]?\d\d?)?)[\s,;]+"?(?P<name>[^"]+)"?'
)
TUM_UNIT = 0.0002  # metres
# Depth that starts nearer than a Kinect can see, and never reaches 2 m, is not in TUM units.
NEAREST = 4_000
SMALLEST_ROOM = 10_000
SLOWEST = 5.0  # between frames; more must be a smaller unit than seconds
DATES = (1e9, 4e9)  # stamps in this range are seconds since 1970, however far apart
TIME_UNITS = {1.0: "seconds", 1e-3: "milliseconds", 1e-6: "microseconds", 1e-9: "nanoseconds"}


def read_list(path: Path) -> tuple[np.ndarray, list[str]]:
    """Stamps in seconds, and file names."""
    stamps = []
    names = []
    for number, line in read_rows(path):
        row = LIST_ROW.fullmatch(line)
        if not row:
            raise InputError(
                f"{path}, line {number}: expected 'timestamp filename', not '{line[:60]}'"
            )
        stamps.append(float(row["stamp"].replace(",", ".")))
        names.append(row["name"].replace("\\", "/"))
    unit = _time_unit(np.array(stamps))
    if unit != 1:
        log.warning("%s has its stamps in %s", path, TIME_UNITS[unit])
    return unit * np.array(stamps), names


def _time_unit(stamps: np.ndarray) -> float:
    if len(stamps) < 2:
        return 1.0
    dated = (unit for unit in TIME_UNITS if DATES[0] < stamps[0] * unit < DATES[1])
    step = np.median(np.abs(np.diff(stamps)))
    return next(dated, 0.0) or next((unit for unit in TIME_UNITS if step * unit <= SLOWEST), 1.0)


def read_calibration(path: Path) -> Callable[[tuple[int, int]], Intrinsics]:
    """What gives the intrinsics for an image of some size."""
    values = flattened(read_yaml(path), path)

    def listed(key: str) -> list[float]:
        return numbers(f"{path}: {key}", values.get(key, ""))

    matrix = listed("camera_matrix.data")
    distortion = listed("distortion_coefficients.data")
    made_for = [next(iter(listed(key)), 0.0) for key in ("image_width", "image_height")]
    if len(matrix) != 9:
        raise InputError(f"{path} has no usable camera_matrix.data: it needs nine numbers")

    def lens(size: tuple[int, int]) -> Intrinsics:
        try:
            whole = lens_from(matrix, values.get("distortion_model", ""), distortion)
            return fitted(whole, made_for, size)
        except InputError as error:
            raise InputError(f"{path} {error}") from error

    return lens


def _nearest(stamps: np.ndarray, depth_stamps: np.ndarray) -> np.ndarray:
    """For each stamp, the index of the depth image that goes with it, or -1."""
    order = np.argsort(depth_stamps)
    known = depth_stamps[order]
    tolerance = max(FAR, 0.6 * float(np.median(np.diff(known)))) if len(known) > 1 else FAR
    nearest = np.searchsorted((known[1:] + known[:-1]) / 2, stamps)
    return np.where(np.abs(known[nearest] - stamps) <= tolerance, order[nearest], -1)


class TumFolder(Recording):
    """Depth is registered to colour, and is paired with it by time."""

    def __init__(self, path: Path, camera: CameraSettings) -> None:
        super().__init__(path)
        self._stamps, self._colors = read_list(path / "rgb.txt")
        self.length = len(self._colors)
        self._depths = [""] * self.length
        self._unit = camera.depth_scale
        if self.length and camera.depth_topic != "none" and (path / "depth.txt").exists():
            self._depths = self._paired_depths()
            self._unit = self._unit or self._depth_unit()
        self._lens = lambda size: Intrinsics.nominal(*size)
        if (path / "camera.yaml").exists():
            self._lens = read_calibration(path / "camera.yaml")
        elif any(self._depths):
            log.warning("%s has no camera.yaml; assuming a Kinect's lens", path)

    def _paired_depths(self) -> list[str]:
        stamps, names = read_list(self.path / "depth.txt")
        if not names:
            return self._depths
        indices = _nearest(self._stamps, stamps)
        offset = np.median(self._stamps) - np.median(stamps)
        as_long = abs(np.ptp(stamps) - np.ptp(self._stamps)) <= 0.1 * np.ptp(self._stamps) + FAR
        if as_long and abs(offset) > 10 * FAR and np.mean(indices < 0) > 0.02:
            offset = self._stamps.min() - stamps.min()
            log.warning("%s: depth is on another clock, and is moved by %.3f s", self.path, offset)
            indices = _nearest(self._stamps, stamps + offset)
        if (indices < 0).all():
            raise InputError(
                f"{self.path}: no stamp in depth.txt is near one in rgb.txt, so they are on "
                "different clocks; camera.depth_topic=none leaves depth out"
            )
        return [names[index] if index >= 0 else "" for index in indices]

    def _depth_unit(self) -> float:
        names = [name for name in self._depths if name]
        samples = [np.zeros(0)]
        for name in names[:: 1 + len(names) // 4]:
            with suppress(InputError):
                depth = depth_from_file(self._read(name))[::8, ::8]
                samples.append(depth[depth > 0])
        known = np.concatenate(samples)
        if not len(known):
            return TUM_UNIT
        nearest, farthest = np.percentile(known, (1, 99.5))
        if nearest > NEAREST or farthest > SMALLEST_ROOM:
            return TUM_UNIT
        log.warning(
            "%s: depth is taken to be in millimetres, since at 5000 a metre nothing would be "
            "2 m away; camera.depth_scale says otherwise",
            self.path,
        )
        return 0.001

    def undecoded(self) -> Iterator[Callable[[], Capture]]:
        return (partial(self._decode, index) for index in range(self.length))

    def _decode(self, index: int) -> Capture:
        color = color_from_file(self._read(self._colors[index]))
        name = self._depths[index]
        depth = depth_from_file(self._read(name), self._unit) if name else None
        stamp = float(self._stamps[index])
        lens = self._lens((color.shape[1], color.shape[0]))
        return Capture(Frame(stamp, color, depth, lens), index + 1, stamp)

    def _read(self, name: str) -> bytes:
        try:
            return (self.path / name).read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {self.path / name}: {error.strerror}") from error
