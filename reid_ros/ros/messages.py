"""rclpy's messages: the identity topics', and images."""

from array import array
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from reid_ros.camera.frame import Intrinsics
from reid_ros.outputs.messages import Messages
from reid_ros.streams.stream import Capture


@cache
def message_class(name: str) -> Any:
    package, _, kind = name.split("/")
    return getattr(import_module(f"{package}.msg"), kind)


MESSAGES = Messages(message_class)


def header_of(capture: Capture) -> Header:
    return MESSAGES.header(MESSAGES.stamp(capture), capture.frame_id)


def image_message(image: np.ndarray, encoding: str, header: Header) -> Image:
    height, width = image.shape[:2]
    data = array("B")  # any other type is checked byte by byte
    data.frombytes(np.ascontiguousarray(image).data.cast("B"))
    return Image(header=header, height=height, width=width, encoding=encoding, step=len(data) // height, data=data)


def info_message(lens: Intrinsics | None, image: np.ndarray, header: Header) -> CameraInfo:
    """All zeros, as from an uncalibrated camera, if there is no lens."""
    info = CameraInfo(
        header=header, height=image.shape[0], width=image.shape[1], distortion_model="plumb_bob", d=[0.0] * 5
    )
    if lens:
        k = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]], float)
        info.k, info.r, info.p = k.ravel(), np.eye(3).ravel(), np.c_[k, np.zeros(3)].ravel()
    return info
