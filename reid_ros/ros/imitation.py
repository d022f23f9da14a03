"""A frame as a particular driver would publish it, faults included."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from builtin_interfaces.msg import Time
from std_msgs.msg import Header

from reid_ros.camera.frame import Frame, beside
from reid_ros.camera.lens import Intrinsics
from reid_ros.camera.registration import reproject
from reid_ros.outputs.placement import Placement
from reid_ros.ros.messages import MESSAGES, image_message, info_message, transform_message
from reid_ros.ros.packages import optional
from reid_ros.streams.drivers import BASELINES, KINECT_COLOR, KINECT_DEPTH, Driver
from reid_ros.streams.topics import info_topic

CONVERSIONS = {"bgr8": cv2.COLOR_RGB2BGR, "bgra8": cv2.COLOR_RGB2BGRA}
KINECT_POSE = beside(BASELINES["kinect_depth"])


def _rectified(frame: Frame) -> Frame:
    """Through a pinhole, which every driver can describe."""
    lens = frame.intrinsics
    if not (lens and lens.distorts):
        return frame
    pinhole = replace(lens, distortion=(), fisheye=False)
    unbend = cv2.fisheye if lens.fisheye else cv2
    coefficients = np.array(lens.distortion or (0.0,) * 4)
    maps = unbend.initUndistortRectifyMap(
        lens.matrix, coefficients, np.eye(3), lens.matrix, frame.size, cv2.CV_16SC2
    )
    result = replace(
        frame, color=cv2.remap(frame.color, *maps, cv2.INTER_LINEAR), intrinsics=pinhole
    )
    if frame.depth is None or frame.depth_intrinsics:
        return result
    own = lens.scaled(*np.divide(frame.depth.shape[::-1], frame.size))
    return replace(result, depth_intrinsics=own, depth_pose=np.eye(4))


def _depth(frame: Frame, depth: np.ndarray, driver: Driver) -> tuple[np.ndarray, Intrinsics | None]:
    """At the colour image's size: registered, or from where a Kinect's depth camera would be."""
    lens = frame.intrinsics
    if not lens:
        return cv2.resize(depth, frame.size, interpolation=cv2.INTER_NEAREST_EXACT), None
    to_color_size = np.divide(frame.size, depth.shape[::-1])
    own = frame.depth_intrinsics or lens.scaled(*(1 / to_color_size))
    pose = frame.depth_to_color if frame.depth_intrinsics else np.eye(4)
    if not driver.depth_frame:
        return reproject(depth, own, lens, frame.size, pose), lens
    if np.allclose(pose, KINECT_POSE) and not own.distorts:
        resized = cv2.resize(depth, frame.size, interpolation=cv2.INTER_NEAREST_EXACT)
        return resized, own.scaled(*to_color_size)
    zoom = KINECT_DEPTH[2] / KINECT_COLOR[2]
    kinect = Intrinsics(
        lens.fx * zoom,
        lens.fy * zoom,
        lens.cx + KINECT_DEPTH[4] - KINECT_COLOR[4],
        lens.cy + KINECT_DEPTH[5] - KINECT_COLOR[5],
    )
    return reproject(depth, own, kinect, frame.size, np.linalg.inv(KINECT_POSE) @ pose), kinect


def as_published(frame: Frame, driver: Driver, stamp: Time | None = None) -> list[tuple[str, Any]]:
    """Topics and messages, in the order of publication."""
    frame = _rectified(frame)
    # Zero means "not stamped", and a video starts there.
    stamp = stamp or MESSAGES.time(max(frame.stamp, 1e-6))
    # Without depth, unstamped colour would have no time but that of its arrival.
    stamped = driver.stamps_color or frame.depth is None
    header = Header(stamp=stamp if stamped else Time(), frame_id=driver.color_frame)
    conversion = CONVERSIONS.get(driver.color_encoding)
    color = frame.color if conversion is None else cv2.cvtColor(frame.color, conversion)
    image = image_message(color, driver.color_encoding, header if stamped else Header())
    infos = {info_topic(driver.color_topic): info_message(frame.intrinsics, color, header)}
    images = {driver.color_topic: image}
    if frame.depth is not None:
        depth, lens = _depth(frame, frame.depth, driver)
        if driver.depth_encoding == "32FC1":
            depth = np.where(depth > 0, depth * np.float32(0.001), np.float32(np.inf))
        stamp = MESSAGES.time(frame.stamp + driver.depth_delay) if driver.depth_delay else stamp
        header = Header(stamp=stamp, frame_id=driver.depth_frame or driver.color_frame)
        infos.setdefault(info_topic(driver.depth_topic), info_message(lens, depth, header))
        images[driver.depth_topic] = image_message(depth, driver.depth_encoding, header)
    return [*infos.items(), *images.items()]


def extrinsics(driver: Driver) -> Any:
    """What the driver would latch on /tf_static, if it has TF and that can be sent."""
    messages = optional("tf2_msgs")
    if not (messages and driver.depth_frame) or driver.depth_frame in BASELINES:
        return None
    placement = Placement(KINECT_POSE[:3, 3], KINECT_POSE[:3, :3])
    transform = transform_message(
        Header(frame_id=driver.color_frame), driver.depth_frame, placement
    )
    return messages.TFMessage(transforms=[transform])
