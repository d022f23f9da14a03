"""Writes shots as the compressed MCAP bag that kinect_ros2 would give, and their labels."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from reid_ros.camera.frame import Intrinsics
from reid_ros.streams.drivers import KINECT_COLOR, KINECT_DEPTH, Lens
from training.simulator.stage import Shot

START = 1_700_000_000
STORE = get_typestore(Stores.ROS2_HUMBLE)


def _make(kind: str, *values: Any) -> Any:
    return STORE.types[kind.replace("/", "/msg/")](*values)


def _header(nanoseconds: int, frame: str) -> Any:
    return _make(
        "std_msgs/Header", _make("builtin_interfaces/Time", *divmod(nanoseconds, 10**9)), frame
    )


def _info(header: Any, nominal: Lens, image: np.ndarray) -> Any:
    height, width = image.shape[:2]
    lens = Intrinsics(*nominal[2:]).scaled(width / nominal[0], height / nominal[1])
    k = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
    matrices = np.zeros(5), k.ravel(), np.eye(3).ravel(), np.c_[k, np.zeros(3)].ravel()
    whole = _make("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
    return _make(
        "sensor_msgs/CameraInfo", header, height, width, "plumb_bob", *matrices, 0, 0, whole
    )


def record(folder: Path, shots: Iterable[Shot], quality: int = 90) -> None:
    """gt/gt.txt is MOTChallenge text.

    gt/truth.txt has frame, person, the torso's x, y and z, and height.
    """
    rows = []
    connections = {}
    with Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP) as bag:
        for number, shot in enumerate(shots, 1):
            time = START * 10**9 + round(shot.time * 1e9)
            stamped = _header(time, "kinect_depth")
            options = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
            jpeg = cv2.imencode(".jpg", shot.color[..., ::-1], options)[1]
            png = np.r_[
                np.zeros(12, np.uint8),
                cv2.imencode(".png", shot.depth, [cv2.IMWRITE_PNG_COMPRESSION, 6])[1],
            ]
            messages = {
                "depth/camera_info": _info(stamped, KINECT_DEPTH, shot.depth),
                "depth/image_raw/compressedDepth": _make(
                    "sensor_msgs/CompressedImage", stamped, "16UC1; compressedDepth png", png
                ),
                "camera_info": _info(_header(0, "kinect_rgb"), KINECT_COLOR, shot.color),
                "image_raw/compressed": _make(
                    "sensor_msgs/CompressedImage",
                    _header(0, ""),
                    "rgb8; jpeg compressed bgr8",
                    jpeg,
                ),
            }
            for delay, (topic, message) in enumerate(messages.items()):
                if topic not in connections:
                    connections[topic] = bag.add_connection(
                        f"/kinect/{topic}", message.__msgtype__, typestore=STORE
                    )
                bag.write(
                    connections[topic],
                    time + delay * 10**6,
                    STORE.serialize_cdr(message, message.__msgtype__),
                )
            rows += [[number, *label] for label in shot.labels]
    (folder / "gt").mkdir()
    table = np.array(rows, float)
    np.savetxt(folder / "gt/gt.txt", np.c_[table[:, :7], np.ones((len(table), 2))], "%d", ",")
    np.savetxt(folder / "gt/truth.txt", table[:, [0, 1, 7, 8, 9, 10]], "%d,%d,%.3f,%.3f,%.3f,%.3f")
    np.savetxt(folder / "gt/frames.txt", np.arange(1, number + 1), "%d")
