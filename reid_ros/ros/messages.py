"""rclpy's messages: the identity topics', and images."""

from array import array
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
from geometry_msgs.msg import Pose, Quaternion, Transform, TransformStamped
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from reid_ros.camera.lens import Intrinsics
from reid_ros.outputs.messages import Messages
from reid_ros.outputs.placement import Placement
from reid_ros.streams.stream import Capture


@cache
def message_class(name: str) -> Any:
    """For a name such as std_msgs/msg/Header."""
    package, _, kind = name.split("/")
    return getattr(import_module(f"{package}.msg"), kind)


MESSAGES = Messages(message_class)


def header_of(capture: Capture) -> Header:
    """With the colour image's own stamp and frame."""
    return MESSAGES.header(MESSAGES.stamp(capture), capture.frame_id)


def image_message(image: np.ndarray, encoding: str, header: Header) -> Image:
    height, width = image.shape[:2]
    data = array("B")  # any other type is checked byte by byte
    data.frombytes(np.ascontiguousarray(image).data.cast("B"))
    return Image(
        header=header,
        height=height,
        width=width,
        encoding=encoding,
        step=len(data) // height,
        data=data,
    )


def info_message(lens: Intrinsics | None, image: np.ndarray, header: Header) -> CameraInfo:
    """For a pinhole. All zeros, as from an uncalibrated camera, if there is no lens."""
    height, width = image.shape[:2]
    info = CameraInfo(header=header, height=height, width=width, distortion_model="plumb_bob")
    info.d = [0.0] * 5
    if lens:
        info.k = lens.matrix.ravel()
        info.r = np.eye(3).ravel()
        info.p = np.c_[lens.matrix, np.zeros(3)].ravel()
    return info


def _quaternion(placement: Placement) -> Quaternion:
    x, y, z, w = placement.quaternion
    return Quaternion(x=x, y=y, z=z, w=w)


def pose_message(placement: Placement) -> Pose:
    position = MESSAGES.point(placement.position.tolist())
    return Pose(position=position, orientation=_quaternion(placement))


def transform_message(header: Header, frame: str, placement: Placement) -> TransformStamped:
    """For a frame that is so placed in the header's."""
    translation = MESSAGES.point(placement.position.tolist(), "Vector3")
    transform = Transform(translation=translation, rotation=_quaternion(placement))
    return TransformStamped(header=header, child_frame_id=frame, transform=transform)
