"""The camera's pose from TF. tf2_ros is imported only if target_frame is set."""

import numpy as np
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.time import Time
from scipy.spatial.transform import Rotation
from std_msgs.msg import Header

from reid_ros.errors import InputError

PATIENCE = 0.05  # seconds to wait for a transform that is newer than the image
STALE = 0.5  # seconds by which the newest transform may lag the image


class Poses:
    def __init__(self, node: Node, target: str) -> None:
        try:
            import tf2_ros
        except ImportError as error:
            raise InputError(f"target_frame needs the tf2_ros package: {error}") from error
        self._target, self._error = target, tf2_ros.TransformException
        self._buffer = tf2_ros.Buffer()
        self._listener = tf2_ros.TransformListener(self._buffer, node)

    def at(self, header: Header) -> np.ndarray:
        """From the image's frame to the target frame, at the image's stamp."""
        when = Time.from_msg(header.stamp)
        exact = self._buffer.can_transform(self._target, header.frame_id, when, Duration(seconds=PATIENCE))
        try:
            found = self._buffer.lookup_transform(self._target, header.frame_id, when if exact else Time())
        except self._error as error:
            raise InputError(f"no transform from {header.frame_id} to {self._target}: {error}") from error
        if not exact and abs(Time.from_msg(found.header.stamp).nanoseconds - when.nanoseconds) > STALE * 1e9:
            raise InputError(f"the transform from {header.frame_id} to {self._target} is not as recent as the images")
        q, t, pose = found.transform.rotation, found.transform.translation, np.eye(4)
        pose[:3, :3], pose[:3, 3] = Rotation.from_quat([q.x, q.y, q.z, q.w]).as_matrix(), (t.x, t.y, t.z)
        return pose

    def close(self) -> None:
        self._listener.unregister()
