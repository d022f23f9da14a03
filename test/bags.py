"""Writes small recordings in each format."""

import cv2
import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore
from scipy.spatial.transform import Rotation

from benchmarks.scenes import registered

ROS1, ROS2 = get_typestore(Stores.ROS1_NOETIC), get_typestore(Stores.ROS2_HUMBLE)


def make(store, kind, *values):
    return store.types[kind.replace("/", "/msg/")](*values)


def header(stamp, frame_id, store=ROS2):
    time = make(store, "builtin_interfaces/Time", int(stamp), round(stamp % 1 * 1e9))
    return make(store, "std_msgs/Header", *([0] if store is ROS1 else []), time, frame_id)


def image(array, encoding, stamp=0.0, frame_id="", store=ROS2, padding=0, big_endian=False):
    rows = np.ascontiguousarray(
        array, array.dtype.newbyteorder(">" if big_endian else "<")
    ).reshape(len(array), -1)
    data = np.pad(rows.view(np.uint8), ((0, 0), (0, padding)))
    layout = *array.shape[:2], encoding, int(big_endian), data.shape[1], data.ravel()
    return make(store, "sensor_msgs/Image", header(stamp, frame_id, store), *layout)


def compressed(data, name, stamp=0.0, frame_id="", store=ROS2):
    return make(
        store,
        "sensor_msgs/CompressedImage",
        header(stamp, frame_id, store),
        name,
        np.frombuffer(data, np.uint8),
    )


def png(array):
    return cv2.imencode(".png", array)[1].tobytes()


def info(lens, array, frame_id, store=ROS2):
    k = (
        np.array([lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1], float)
        if lens
        else np.zeros(9)
    )
    roi = make(store, "sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
    model = "plumb_bob", np.zeros(5), k, np.zeros(9), np.zeros(12), 0, 0, roi
    return make(
        store, "sensor_msgs/CameraInfo", header(0, frame_id, store), *array.shape[:2], *model
    )


def transform(pose, store=ROS2):
    rotation = make(
        store, "geometry_msgs/Quaternion", *Rotation.from_matrix(pose[:3, :3]).as_quat()
    )
    return make(
        store,
        "geometry_msgs/Transform",
        make(store, "geometry_msgs/Vector3", *pose[:3, 3]),
        rotation,
    )


def tf(parent, child, pose, stamp=0.0):
    stamped = make(
        ROS2, "geometry_msgs/TransformStamped", header(stamp, parent), child, transform(pose)
    )
    return make(ROS2, "tf2_msgs/TFMessage", [stamped])


def kinect_messages(frames, store=ROS2, prefix="/kinect", encoding="rgb8"):
    for frame in frames:
        yield (
            f"{prefix}/depth/image_raw",
            frame.stamp,
            image(frame.depth, "16UC1", frame.stamp, "kinect_depth", store),
        )
        yield f"{prefix}/image_raw", frame.stamp + 0.001, image(frame.color, encoding, store=store)
        yield (
            f"{prefix}/camera_info",
            frame.stamp + 0.002,
            info(frame.intrinsics, frame.color, "kinect_rgb", store),
        )
        yield (
            f"{prefix}/depth/camera_info",
            frame.stamp + 0.003,
            info(frame.depth_intrinsics, frame.depth, "kinect_depth", store),
        )


def write_bag(path, messages, kind="mcap", zstd=False, after_images=b""):
    store, connections = ROS1 if kind == "ros1" else ROS2, {}
    if kind == "ros1":
        writer, serialize = rosbag1.Writer(path), store.serialize_ros1
    else:
        writer, serialize = (
            rosbag2.Writer(path, version=8, storage_plugin=rosbag2.StoragePlugin[kind.upper()]),
            store.serialize_cdr,
        )
        if zstd:
            writer.set_compression(rosbag2.CompressionMode.STORAGE, rosbag2.CompressionFormat.ZSTD)
    with writer:
        for topic, time, message in messages:
            if topic not in connections:
                connections[topic] = writer.add_connection(
                    topic, message.__msgtype__, typestore=store
                )
            data = bytes(serialize(message, message.__msgtype__))
            tail = after_images if hasattr(message, "encoding") else b""
            writer.write(connections[topic], round(time * 1e9), data + tail)
    return path


def write_tum(folder, frames):
    folder.mkdir()
    for number, frame in enumerate(map(registered, frames)):
        cv2.imwrite(str(folder / f"{number}.jpg"), frame.color[..., ::-1])
        cv2.imwrite(str(folder / f"{number}.png"), frame.depth * 5)
    (folder / "rgb.txt").write_text(
        "# colour\n" + "".join(f"{f.stamp:.4f} {k}.jpg\n" for k, f in enumerate(frames))
    )
    (folder / "depth.txt").write_text(
        "".join(f"{f.stamp + 0.01:.4f} {k}.png\n" for k, f in enumerate(frames))
    )
    lens = frames[0].intrinsics
    (folder / "camera.yaml").write_text(
        f"camera_matrix:\n  data: [{lens.fx}, 0, {lens.cx}, 0, {lens.fy}, {lens.cy}, 0, 0, 1]\n"
    )
    return folder
