"""Builds ROS messages from the pipeline's results and from arrays."""

from array import array
from math import ceil

import numpy as np
from builtin_interfaces.msg import Time
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from reid_ros.camera.frame import Intrinsics
from reid_ros.camera.stream import Capture
from reid_ros.identity.records import Event
from reid_ros.msg import IdentityEvent, PersonIdentity
from reid_ros.person import Person


def time_message(seconds: float) -> Time:
    sec, microseconds = divmod(round(min(max(seconds, 0), 2**31 - 1) * 1e6), 10**6)
    return Time(sec=sec, nanosec=1000 * microseconds)


def header_of(capture: Capture) -> Header:
    own = capture.stamp
    stamp = time_message(capture.frame.stamp) if own is None else Time(sec=own.sec, nanosec=own.nanosec)
    return Header(stamp=stamp, frame_id=capture.frame_id)


def person_message(person: Person, header: Header, camera: str) -> PersonIdentity:
    message = PersonIdentity(
        header=header,
        status=int(person.status),
        person_id=person.person_id or 0,
        uuid=person.uuid,
        track_id=person.track_id,
        name=person.name,
        camera=camera,
        confidence=float(person.confidence),
        height=float(person.height),
        first_seen=time_message(person.first_seen),
        last_seen=time_message(person.last_seen),
    )
    (x, y, w, h), roi = person.box, message.roi
    roi.x_offset, roi.y_offset = int(x), int(y)
    roi.width, roi.height = ceil(x + w - 1e-6) - int(x), ceil(y + h - 1e-6) - int(y)
    message.position.x, message.position.y, message.position.z = person.position
    message.velocity.x, message.velocity.y, message.velocity.z = person.velocity
    return message


def event_message(event: Event, header: Header) -> IdentityEvent:
    return IdentityEvent(
        header=header,
        type=int(event.type),
        person_id=event.person_id,
        uuid=event.uuid,
        name=event.name,
        camera=event.camera,
        merged_into=event.merged_into or 0,
    )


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
