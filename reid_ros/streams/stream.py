"""Assembles a driver's four topics into frames. The node and bag replay share it."""

from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from reid_ros.camera.frame import Frame, Intrinsics
from reid_ros.streams.decode import decode_color, decode_depth, seconds
from reid_ros.streams.drivers import Driver, Lens
from reid_ros.streams.pairing import Arrival, Pair, Pairing
from reid_ros.streams.topics import COLOR, DEPTH, IMAGE_OF


@dataclass(frozen=True)
class Capture:
    """A frame, and where it stands in its stream."""

    frame: Frame
    number: int  # of the colour image, from 1
    arrival: float
    frame_id: str = "camera_optical_frame"
    stamp: Any = None  # the message's own, which a float cannot hold exactly


class CameraStream:
    def __init__(self, driver: Driver, expect_depth: bool = True) -> None:
        self.driver, self.pairing = driver, Pairing(expect_depth)
        self.infos: dict[str, Any] = {}
        self.calibration_fault = ""
        self._offset: float | None = None  # from arrival to stamp, for a colour image with neither stamp nor depth

    def add(self, role: str, message: Any, arrival: float, sent: float = 0.0) -> list[Pair]:
        """Nothing is decoded here, so a pair that is never used costs nothing."""
        if role in IMAGE_OF:
            self.infos[IMAGE_OF[role]] = message
            return []
        image = Arrival(seconds(message.header.stamp), arrival, message, sent)
        return self.pairing.add_color(image) if role == COLOR else self.pairing.add_depth(image)

    def decode(self, pair: Pair) -> Capture:
        color, depth = pair
        rgb, millimetres = decode_color(color.payload), decode_depth(depth.payload) if depth else None
        self.calibration_fault = ""
        intrinsics, depth_intrinsics = self._intrinsics(COLOR, rgb, self.driver.color_lens), None
        if depth and millimetres is not None and intrinsics:
            frames = self._frame_id(COLOR, color), self._frame_id(DEPTH, depth)
            if not frames[0] or frames[0] != frames[1]:
                depth_intrinsics = self._intrinsics(DEPTH, millimetres, self.driver.depth_lens)
            as_color = intrinsics.scaled(*np.divide(millimetres.shape, rgb.shape[:2])[::-1])
            if depth_intrinsics and np.allclose(astuple(depth_intrinsics), astuple(as_color), atol=0.01):
                depth_intrinsics = None
        stamped = color if color.stamp else depth if depth and depth.stamp else None
        if stamped:
            self._offset = stamped.stamp - color.time
        stamp = stamped.stamp if stamped else color.time + (self._offset or 0.0)
        return Capture(
            Frame(stamp, rgb, millimetres, intrinsics, depth_intrinsics, self.driver.depth_offset),
            color.number,
            color.time,
            self._frame_id(COLOR, color) or self.driver.color_frame,
            stamped.payload.header.stamp if stamped else None,
        )

    def _frame_id(self, role: str, image: Arrival) -> str:
        info = self.infos.get(role)
        return image.payload.header.frame_id or (info.header.frame_id if info else "")

    def _intrinsics(self, role: str, image: np.ndarray, nominal: Lens | None) -> Intrinsics | None:
        (height, width), info = image.shape[:2], self.infos.get(role)
        if info is not None:
            k = [float(value) for value in (info.k if hasattr(info, "k") else info.K)]  # ROS 1 has capitals
            if k[0] > 0 and k[4] > 0 and np.isfinite(k).all():
                return Intrinsics(k[0], k[4], k[2], k[5]).scaled(
                    width / (info.width or width), height / (info.height or height)
                )
        fault = f"no {role} camera_info has arrived" if info is None else f"the {role} camera_info has no focal length"
        if nominal and abs(nominal[0] / nominal[1] - width / height) < 0.01:
            self.calibration_fault = f"{fault}; using the preset's nominal intrinsics"
            return Intrinsics(*nominal[2:]).scaled(width / nominal[0], height / nominal[1])
        self.calibration_fault = f"{fault}; " + (
            "position and height are NaN" if role == COLOR else "assuming registered depth"
        )
        return None
