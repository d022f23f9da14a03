"""Finds the cameras on the graph, by listening to one image from each topic."""

import time
from functools import partial
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile

from reid_ros.errors import InputError
from reid_ros.ros.inputs import graph_topics, image_class, offered_reliability
from reid_ros.settings import CameraSettings
from reid_ros.streams.decode import encoding_of
from reid_ros.streams.topics import DEPTH, Camera, base_topic, find_cameras, image_topics, role_of

SETTLE = 1.0  # seconds without a new topic: DDS finds a driver's topics one by one
SILENT = 3.0  # seconds after which a topic that sends nothing is judged by its name


class Discovery:
    """Looks within the node's namespace. The node must be spun between calls."""

    def __init__(self, node: Node, settings: CameraSettings) -> None:
        self._node = node
        self._settings = settings
        self._subscriptions: dict[str, Any] = {}
        self._encodings: dict[str, str] = {}
        self._news = time.monotonic()

    def cameras(self) -> list[Camera] | None:
        """None while it is too early to say. Raises InputError if there is no camera."""
        inside = self._node.get_namespace().rstrip("/") + "/"
        graph = graph_topics(self._node)
        topics = {name: kind for name, kind in graph.items() if name.startswith(inside)}
        self._listen(topics)
        waited = time.monotonic() - self._news
        if waited < (SILENT if self._subscriptions or not self._encodings else SETTLE):
            return None
        return find_cameras(topics, self._encodings, self._settings)

    def only_camera(self) -> Camera | None:
        """As `cameras`, and raises InputError unless there is just one to take."""
        cameras = self.cameras()
        if not cameras:
            return None
        choices = "; ".join(map(str, cameras))
        if len(cameras) > 1:
            raise InputError(f"there are several cameras; choose one with color_topic: {choices}")
        if DEPTH not in cameras[0].topics and self._settings.depth_topic != "none":
            raise InputError(f"{choices} has no depth; depth_topic:=none takes it as it is")
        return cameras[0]

    def _listen(self, topics: dict[str, str]) -> None:
        for topic in self._subscriptions.keys() & self._encodings.keys():
            self._node.destroy_subscription(self._subscriptions.pop(topic))
        # A compressed topic works only for some encodings, so it is tried only if it stands alone.
        for topic in image_topics(topics):
            worth_hearing = role_of(topic) and (
                topic == base_topic(topic) or base_topic(topic) not in topics
            )
            if worth_hearing and topic not in self._subscriptions and topic not in self._encodings:
                qos = QoSProfile(depth=1, reliability=offered_reliability(self._node, topic))
                self._subscriptions[topic] = self._node.create_subscription(
                    image_class(topic), topic, partial(self._hear, topic), qos
                )
                self._news = time.monotonic()

    def _hear(self, topic: str, message: Any) -> None:
        self._encodings[topic] = encoding_of(message)

    def close(self) -> None:
        while self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.popitem()[1])
