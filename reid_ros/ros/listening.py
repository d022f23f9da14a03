"""Listens to a live camera for reid-ros doctor."""

import time

from rclpy.executors import SingleThreadedExecutor

from reid_ros.errors import InputError
from reid_ros.ros.context import command_node
from reid_ros.ros.inputs import CameraInputs, graph_topics
from reid_ros.settings import CameraSettings
from reid_ros.streams.checkup import Checkup
from reid_ros.streams.topics import COLOR, choose_topics, likely

DISCOVERY, SETTLE = 8.0, 1.0  # seconds: DDS can take several to find a driver, and finds its topics one by one


def listen(camera: CameraSettings, seconds: float) -> tuple[Checkup, dict[str, str]]:
    """What was heard, and each role's reliability."""
    with command_node("reid_doctor") as node:
        deadline = time.monotonic() + DISCOVERY
        while time.monotonic() < deadline and not likely(COLOR, graph_topics(node).items()):
            time.sleep(0.1)
        time.sleep(SETTLE)
        try:
            topics, driver = choose_topics(graph_topics(node), camera)
        except InputError as error:
            raise InputError(f"{error}. Is the driver running, with the same ROS_DOMAIN_ID?") from error
        checkup, executor = Checkup(topics, driver), SingleThreadedExecutor()
        inputs = CameraInputs(
            node, topics, camera.transport, lambda role, message, _: checkup.add(role, message, time.monotonic())
        )
        executor.add_node(node)
        deadline = time.monotonic() + DISCOVERY
        while time.monotonic() < deadline and not all(inputs.counts[role] for role in topics):
            executor.spin_once(0.1)
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            executor.spin_once(0.1)
        return checkup, {role: reliability.name.lower() for role, (_, reliability) in inputs.offers.items()}
