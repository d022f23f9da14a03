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
from reid_ros.streams.drivers import AUTO, preset
from reid_ros.streams.topics import (
    COLOR,
    DEPTH,
    IMAGE_OF,
    TRANSPORTS,
    Camera,
    base_topic,
    info_topic,
    likely,
)

SILENCE = 3.0  # seconds
QUEUE = 10  # a shorter one loses images that DDS is still repairing; callbacks empty it at once


def preset_camera(node: Node, settings: CameraSettings) -> Camera | None:
    """With full topic names; None if it is to be found on the graph."""
    if settings.driver == AUTO and not (settings.color_topic and settings.depth_topic):
        return None
    driver = preset(settings.driver)
    images = {
        COLOR: settings.color_topic or driver.color_topic,
        DEPTH: settings.depth_topic or driver.depth_topic,
    }
    topics = {}
    for info_role, role in IMAGE_OF.items():
        if images[role] != "none":
            topics[role], topics[info_role] = _resolved(node, images[role])
    return Camera(settings.name, topics, driver)


def _resolved(node: Node, image: str) -> tuple[str, str]:
    """A camera_info follows its image when that is remapped, unless it is remapped itself."""
    try:
        full = node.resolve_topic_name(image)
        info = node.resolve_topic_name(info_topic(image))
    except RuntimeError as error:
        raise InputError(f"'{image}' is not a valid topic name") from error
    remapped = info != node.resolve_topic_name(info_topic(image), only_expand=True)
    return full, info if remapped else info_topic(full)


def image_class(topic: str) -> type:
    """By the topic's transport."""
    return Image if topic == base_topic(topic) else CompressedImage


def offered_reliability(node: Node, topic: str) -> ReliabilityPolicy:
    """A reliable subscriber hears no best-effort publisher, and a best-effort one loses images."""
    offers = {each.qos_profile.reliability for each in node.get_publishers_info_by_topic(topic)}
    best_effort = offers - {ReliabilityPolicy.RELIABLE}
    return ReliabilityPolicy.BEST_EFFORT if best_effort else ReliabilityPolicy.RELIABLE


def graph_topics(node: Node) -> dict[str, str]:
    """Names and types of the topics that have a publisher."""
    return {
        name: kinds[0]
        for name, kinds in node.get_topic_names_and_types()
        if node.count_publishers(name)
    }


class CameraInputs:
    """`receive` gets each message with its role, and when it was sent, or 0."""

    def __init__(
        self,
        node: Node,
        topics: dict[str, str],
        transport: str,
        receive: Callable[[str, Any, float], None],
    ) -> None:
        self._node = node
        self.topics = topics
        self._transport = transport
        self._receive = receive
        self.offers: dict[str, tuple[str, ReliabilityPolicy]] = {}
        self.counts: Counter[str] = Counter()
        self._subscriptions: dict[str, Any] = {}
        self._heard = dict.fromkeys(topics, time.monotonic())
        self.refresh()

    def refresh(self) -> None:
        """Subscribes again to a silent topic, if what is offered for it has changed."""
        for role in self.topics:
            flowing = self.counts[role] and time.monotonic() - self._heard[role] < 0.5
            if not flowing and (offer := self._offer(role)) != self.offers.get(role):
                if role in self._subscriptions:
                    self._node.destroy_subscription(self._subscriptions[role])
                topic, reliability = offer
                self.offers[role] = offer
                kind = CameraInfo if role in IMAGE_OF else image_class(topic)
                qos = QoSProfile(depth=QUEUE, reliability=reliability)
                self._subscriptions[role] = self._node.create_subscription(
                    kind, topic, self._callback(role), qos
                )

    def _offer(self, role: str) -> tuple[str, ReliabilityPolicy]:
        topic = self.topics[role]
        choices = [topic]
        if role in TRANSPORTS and topic == base_topic(topic) and self._transport != "raw":
            choices = [
                *choices[: self._transport == "auto"],
                topic + TRANSPORTS[role],
                topic + TRANSPORTS[COLOR],
            ]
        chosen = next(filter(self._node.count_publishers, choices), choices[0])
        return chosen, offered_reliability(self._node, chosen)

    def _callback(self, role: str) -> Callable[..., None]:
        def on_message(message: Any, info: dict[str, Any]) -> None:
            self.counts[role] += 1
            self._heard[role] = time.monotonic()
            self._receive(role, message, info.get("source_timestamp", 0) / 1e9)

        # Humble does not tell a callback when a message was published.
        return (
            on_message
            if hasattr(Subscription, "CallbackType")
            else lambda message: on_message(message, {})
        )

    def silences(self) -> dict[str, str]:
        """For each role that is not arriving, why. A camera_info need come only once."""
        quiet = [role for role in self.topics if time.monotonic() - self._heard[role] > SILENCE]
        quiet = [
            r
            for r in quiet
            if r not in IMAGE_OF or (self.counts[IMAGE_OF[r]] and not self.counts[r])
        ]
        graph = graph_topics(self._node) if quiet else {}
        reasons = {}
        for role in quiet:
            topic = self.offers[role][0]
            used = {offer[0] for offer in self.offers.values()}
            others = [name for name in likely(role, graph) if name not in used][:6]
            cause = (
                "it has a publisher, which sends nothing"
                if topic in graph
                else "nobody publishes it"
            )
            reasons[role] = f"no {role} on {topic}: {cause}" + (
                f" (likely topics: {', '.join(others)})" if others else ""
            )
        return reasons

    def close(self) -> None:
        for subscription in self._subscriptions.values():
            self._node.destroy_subscription(subscription)
