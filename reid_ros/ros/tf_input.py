"""Feeds TF to a stream's transforms."""

import time
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from reid_ros.ros.packages import optional
from reid_ros.streams.stream import CameraStream

LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
LISTEN_FOR = 10.0  # seconds, in which a driver that has extrinsics on /tf will have sent them


class TfInput:
    """A busy /tf costs CPU, so it is heard only for poses, or briefly for a camera's extrinsics."""

    def __init__(self, node: Node, stream: CameraStream, for_poses: bool) -> None:
        self._node = node
        self._stream = stream
        self._for_poses = for_poses
        self._messages = optional("tf2_msgs")
        self._static = self._subscribe("/tf_static", LATCHED, static=True)
        self._moving: Any = None
        self._lacking_since: float | None = None
        self.refresh()

    def _subscribe(self, topic: str, qos: QoSProfile | int, static: bool) -> Any:
        def take(message: Any) -> None:
            self._stream.transforms.add(message.transforms, static)

        kinds = self._messages
        return self._node.create_subscription(kinds.TFMessage, topic, take, qos) if kinds else None

    def refresh(self) -> None:
        """Starts or stops listening to /tf."""
        wanted = self._for_poses
        if self._stream.lacks_extrinsics:
            self._lacking_since = self._lacking_since or time.monotonic()
            wanted |= time.monotonic() - self._lacking_since < LISTEN_FOR
        if wanted and not self._moving:
            self._moving = self._subscribe("/tf", 100, static=False)
        elif self._moving and not wanted:
            self._node.destroy_subscription(self._moving)
            self._moving = None

    def close(self) -> None:
        for subscription in filter(None, (self._static, self._moving)):
            self._node.destroy_subscription(subscription)
