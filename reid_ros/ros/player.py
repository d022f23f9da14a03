"""Publishes a recording as a driver would."""

import time
from contextlib import suppress
from typing import Any

from rclpy.duration import Duration
from rclpy.node import Node
from sensor_msgs.msg import Image

from reid_ros.recordings.progress import progress
from reid_ros.recordings.reading import read_ahead
from reid_ros.recordings.source import Recording
from reid_ros.ros.context import command_node
from reid_ros.ros.imitation import as_published, extrinsics
from reid_ros.ros.messages import header_of
from reid_ros.ros.tf_input import LATCHED
from reid_ros.streams.drivers import Driver

# Seconds: sent back to back, one overwrites the other in stock Fast DDS's shared memory.
BETWEEN_IMAGES = 0.003


class Player:
    """`wait` is the seconds for which it waits for a first subscriber."""

    def __init__(self, node: Node, wait: float) -> None:
        self._node = node
        self._wait = wait
        self._publishers: dict[str, Any] = {}

    def prepare(self, messages: list[tuple[str, Any]]) -> None:
        """Makes the publishers, and at first waits for a listener, who would miss the start."""
        for topic, message in messages:
            if topic not in self._publishers:
                self._publishers[topic] = self._node.create_publisher(type(message), topic, 10)
        deadline = time.monotonic() + self._wait
        if self._wait:
            while time.monotonic() < deadline and not any(
                p.get_subscription_count() for p in self._publishers.values()
            ):
                time.sleep(0.02)
            time.sleep(0.5)  # for the listener's other subscriptions
        self._wait = 0.0

    def publish(self, messages: list[tuple[str, Any]]) -> None:
        for topic, message in messages:
            self._publishers[topic].publish(message)
            if isinstance(message, Image) and message is not messages[-1][1]:
                time.sleep(BETWEEN_IMAGES)

    def drain(self) -> None:
        """Waits until the last messages have been received."""
        for publisher in self._publishers.values():
            publisher.wait_for_all_acked(Duration(seconds=1))


def play_recording(
    recording: Recording, driver: Driver, *, loop: bool, rate: float, wait: float, namespace: str
) -> None:
    """Until it ends, or is interrupted."""
    with command_node("reid_player", namespace) as node, suppress(KeyboardInterrupt):
        if transforms := extrinsics(driver):
            node.create_publisher(type(transforms), "/tf_static", LATCHED).publish(transforms)
        player = Player(node, wait)
        period = _play_once(player, recording, driver, rate, first_period=0.0)
        while loop:
            period = _play_once(player, recording, driver, rate, first_period=period)
        player.drain()


def _play_once(
    player: Player, recording: Recording, driver: Driver, rate: float, first_period: float
) -> float:
    """Gives the last period between frames, which is also the pause before a loop starts again."""
    period = first_period
    due = None
    previous = 0.0
    for capture in progress(read_ahead(recording), recording.length, "frame"):
        stamp = header_of(capture).stamp if capture.stamp else None
        messages = as_published(capture.frame, driver, stamp)
        player.prepare(messages)
        if due is not None:
            period = max(capture.arrival - previous, 0) / rate
        # After a stall it carries on from now, since a camera sends no bursts.
        due = max((due or time.monotonic()) + period, time.monotonic() - period / 4)
        previous = capture.arrival
        time.sleep(max(due - time.monotonic(), 0))
        player.publish(messages)
    return period
