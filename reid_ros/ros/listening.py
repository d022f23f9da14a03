"""Listens to a live camera for reid-ros doctor."""

import logging
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from reid_ros.checkup import Checkup
from reid_ros.errors import InputError
from reid_ros.ros.context import command_node
from reid_ros.ros.discovery import Discovery
from reid_ros.ros.inputs import CameraInputs
from reid_ros.ros.tf_input import TfInput
from reid_ros.settings import Settings
from reid_ros.streams.topics import Camera

DISCOVERY = 8.0  # seconds: DDS can take several to find a driver


def _spin(
    executor: SingleThreadedExecutor, seconds: float, until: Callable[[], bool] = bool
) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and not until():
        executor.spin_once(0.1)


def _find(node: Node, executor: SingleThreadedExecutor, settings: Settings) -> list[Camera]:
    deadline = time.monotonic() + DISCOVERY
    with closing(Discovery(node, settings.camera)) as discovery:
        while True:
            _spin(executor, 0.2)
            try:
                if cameras := discovery.cameras():
                    return cameras
            except InputError as error:
                if time.monotonic() > deadline:
                    raise InputError(
                        f"{error}. Is the driver running, with the same ROS_DOMAIN_ID?"
                    ) from error


def listen(settings: Settings, seconds: float) -> tuple[Checkup, dict[str, str]]:
    """What was heard, and each role's reliability."""
    with command_node("reid_doctor") as node:
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        camera, *others = _find(node, executor, settings)
        for other in others:
            logging.warning("there is also %s; camera.color_topic chooses", other)
        checkup = Checkup(camera, settings)

        def receive(role: str, message: Any, sent: float) -> None:
            checkup.add(role, message, time.monotonic())

        TfInput(node, checkup.stream, for_poses=True)
        inputs = CameraInputs(node, camera.topics, settings.camera.transport, receive)
        _spin(executor, DISCOVERY, until=lambda: all(inputs.counts[role] for role in camera.topics))
        _spin(executor, seconds)
        offers = inputs.offers.items()
        return checkup, {role: reliability.name.lower() for role, (_, reliability) in offers}
