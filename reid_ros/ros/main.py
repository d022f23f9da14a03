"""Runs a node until Ctrl-C."""

import signal
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from reid_ros.errors import InputError
from reid_ros.models.threads import limit_library_threads


def run(load: Callable[[], Any]) -> None:
    """`load` imports and returns the node's class.

    The signals are caught first, as importing takes a moment.
    """
    limit_library_threads()
    stops: list[int] = []
    # ros2 launch can deliver Ctrl-C twice, and the gallery must still be closed in order.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: stops.append(received))
    import rclpy
    from rclpy.executors import SingleThreadedExecutor
    from rclpy.signals import SignalHandlerOptions

    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        sys.exit(f"error: {InputError(str(error))}")
    try:
        node = load()()
        executor = SingleThreadedExecutor()
        node.autostart()
        executor.add_node(node)
        while not stops:
            executor.spin_once()
        node.on_shutdown(None)
        node.destroy_node()
    except InputError as error:
        sys.exit(f"error: {error}")
    finally:
        rclpy.try_shutdown()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)


def camera_node() -> None:
    run(lambda: import_module("reid_ros.ros.node").ReidNode)


def gallery_node() -> None:
    run(lambda: import_module("reid_ros.ros.gallery_node").GalleryNode)
