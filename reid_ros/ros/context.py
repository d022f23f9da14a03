"""Starting and stopping ROS for a command."""

from collections.abc import Iterator
from contextlib import contextmanager

import rclpy
from rclpy.exceptions import InvalidNamespaceException
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from reid_ros.errors import InputError


@contextmanager
def command_node(name: str, namespace: str = "") -> Iterator[Node]:
    """Ctrl-C is left to Python, so that it raises KeyboardInterrupt and nothing else."""
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = Node(name, namespace=namespace, start_parameter_services=False)
        yield node
        node.destroy_node()
    except InvalidNamespaceException as error:
        raise InputError(f"'{namespace}' is not a valid ROS namespace") from error
    finally:
        rclpy.try_shutdown()
