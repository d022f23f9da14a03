"""A frame as a particular driver would publish it, faults included."""

from typing import Any

import cv2
import numpy as np
from builtin_interfaces.msg import Time
from std_msgs.msg import Header

from reid_ros.camera.frame import Frame, Intrinsics
from reid_ros.camera.registration import reproject
from reid_ros.ros.messages import MESSAGES, image_message, info_message
from reid_ros.streams.drivers import KINECT_COLOR, KINECT_DEPTH, Driver
from reid_ros.streams.topics import info_topic

CONVERSIONS = {"bgr8": cv2.COLOR_RGB2BGR, "bgra8": cv2.COLOR_RGB2BGRA}


def _depth(frame: Frame, depth: np.ndarray, driver: Driver) -> tuple[np.ndarray, Intrinsics | None]:
    """At the colour image's size, and registered or not as the driver has it."""
    size, lens, own = frame.color.shape[1::-1], frame.intrinsics, frame.depth_intrinsics
    if lens and own and not driver.depth_frame:
        return reproject(depth, own, lens, size, frame.depth_offset), lens
    if lens and not own and driver.depth_frame:
        zoom = KINECT_DEPTH[2] / KINECT_COLOR[2]
        own = Intrinsics(
            lens.fx * zoom,
            lens.fy * zoom,
            lens.cx + KINECT_DEPTH[4] - KINECT_COLOR[4],
            lens.cy + KINECT_DEPTH[5] - KINECT_COLOR[5],
        )
        return reproject(depth, lens, own, size, -driver.depth_offset), own
    if own:
        lens = own.scaled(size[0] / depth.shape[1], size[1] / depth.shape[0])
    return cv2.resize(depth, size, interpolation=cv2.INTER_NEAREST_EXACT), lens


def as_published(frame: Frame, driver: Driver, stamp: Time | None = None) -> list[tuple[str, Any]]:
    """Topics and messages, in the order of publication."""
    # Zero means "not stamped", and a video starts there.
    stamp, messages = stamp or MESSAGES.time(max(frame.stamp, 1e-6)), []
    header = Header(stamp=stamp if driver.stamps_color else Time(), frame_id=driver.color_frame)
    color = (
        frame.color
        if driver.color_encoding == "rgb8"
        else cv2.cvtColor(frame.color, CONVERSIONS[driver.color_encoding])
    )
    messages.append((info_topic(driver.color_topic), info_message(frame.intrinsics, color, header)))
    messages.append(
        (driver.color_topic, image_message(color, driver.color_encoding, header if driver.stamps_color else Header()))
    )
    if frame.depth is not None:
        depth, lens = _depth(frame, frame.depth, driver)
        if driver.depth_encoding == "32FC1":
            depth = np.where(depth > 0, depth * np.float32(0.001), np.float32(np.inf))
        stamp = MESSAGES.time(frame.stamp + driver.depth_delay) if driver.depth_delay else stamp
        header = Header(stamp=stamp, frame_id=driver.depth_frame or driver.color_frame)
        if info_topic(driver.depth_topic) != info_topic(driver.color_topic):
            messages.insert(1, (info_topic(driver.depth_topic), info_message(lens, depth, header)))
        messages.append((driver.depth_topic, image_message(depth, driver.depth_encoding, header)))
    return messages
