"""Subscribes to a camera's topics, with whatever transport and reliability its driver offers."""

import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from reid_ros.errors import InputError
from reid_ros.settings import CameraSettings
from reid_ros.streams.drivers import DRIVERS
from reid_ros.streams.topics import (
    COLOR,
    DEPTH,
    IMAGE_OF,
    TRANSPORTS,
    base_topic,
    info_topic,
    likely,
)

SILENCE = 3.0  # seconds
QUEUE = 10  # a shorter one loses images that DDS is still repairing; callbacks empty it at once


def camera_topics(node: Node, camera: CameraSettings) -> dict[str, str]:
    """Full names by role. A camera_info follows its image when that is remapped, unless it is remapped itself."""
    driver, topics = DRIVERS[camera.driver], {}
    images = {COLOR: camera.color_topic or driver.color_topic, DEPTH: camera.depth_topic or driver.depth_topic}
    for info_role, role in IMAGE_OF.items():
        if (image := images[role]) != "none":
            try:
                topics[role], info = node.resolve_topic_name(image), node.resolve_topic_name(info_topic(image))
            except RuntimeError as error:
                raise InputError(f"'{image}' is not a valid topic name") from error
            remapped = info != node.resolve_topic_name(info_topic(image), only_expand=True)
            topics[info_role] = info if remapped else info_topic(topics[role])
    return topics


def graph_topics(node: Node) -> dict[str, str]:
    """Names and types of the topics that have a publisher."""
    return {name: kinds[0] for name, kinds in node.get_topic_names_and_types() if node.count_publishers(name)}


class CameraInputs:
    def __init__(
        self, node: Node, topics: dict[str, str], transport: str, receive: Callable[[str, Any, float], None]
    ) -> None:
        self._node, self.topics, self._transport, self._receive = node, topics, transport, receive
        self.offers: dict[str, tuple[str, ReliabilityPolicy]] = {}
        self.counts: Counter[str] = Counter()
        self._subscriptions: dict[str, Any] = {}
        self._heard = dict.fromkeys(topics, time.monotonic())
        self.refresh()

    def refresh(self) -> None:
        """A reliable subscriber hears no best-effort publisher, and a best-effort one loses large images."""
        for role in self.topics:
            flowing = self.counts[role] and time.monotonic() - self._heard[role] < 0.5
            if not flowing and (offer := self._offer(role)) != self.offers.get(role):
                if role in self._subscriptions:
                    self._node.destroy_subscription(self._subscriptions[role])
                topic, reliability = self.offers[role] = offer
                kind = CameraInfo if role in IMAGE_OF else Image if topic == base_topic(topic) else CompressedImage
                qos = QoSProfile(depth=QUEUE, reliability=reliability)
                self._subscriptions[role] = self._node.create_subscription(kind, topic, self._callback(role), qos)

    def _offer(self, role: str) -> tuple[str, ReliabilityPolicy]:
        topic = self.topics[role]
        choices = [topic]
        if role in TRANSPORTS and topic == base_topic(topic) and self._transport != "raw":
            choices = [*choices[: self._transport == "auto"], topic + TRANSPORTS[role], topic + TRANSPORTS[COLOR]]
        for choice in choices:
            if publishers := self._node.get_publishers_info_by_topic(choice):
                reliable = all(p.qos_profile.reliability == ReliabilityPolicy.RELIABLE for p in publishers)
                return choice, ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        return choices[0], ReliabilityPolicy.RELIABLE

    def _callback(self, role: str) -> Callable[..., None]:
        def on_message(message: Any, info: dict[str, Any]) -> None:
            self.counts[role] += 1
            self._heard[role] = time.monotonic()
            self._receive(role, message, info.get("source_timestamp", 0) / 1e9)

        # Humble does not tell a callback when a message was published.
        return on_message if hasattr(Subscription, "CallbackType") else lambda message: on_message(message, {})

    def silences(self) -> dict[str, str]:
        """For each role that is not arriving, why. A camera_info need come only once."""
        quiet = [role for role in self.topics if time.monotonic() - self._heard[role] > SILENCE]
        quiet = [r for r in quiet if r not in IMAGE_OF or (self.counts[IMAGE_OF[r]] and not self.counts[r])]
        graph, reasons = graph_topics(self._node) if quiet else {}, {}
        for role in quiet:
            topic, used = self.offers[role][0], {offer[0] for offer in self.offers.values()}
            others = [name for name in likely(role, graph.items()) if name not in used][:6]
            cause = "it has a publisher, which sends nothing" if topic in graph else "nobody publishes it"
            reasons[role] = f"no {role} on {topic}: {cause}" + (
                f" (likely topics: {', '.join(others)})" if others else ""
            )
        return reasons

    def close(self) -> None:
        for subscription in self._subscriptions.values():
            self._node.destroy_subscription(subscription)
