"""Message packages that a robot may not have."""

from importlib import import_module
from types import ModuleType

from reid_ros.errors import InputError


def optional(package: str) -> ModuleType | None:
    """A package's messages, if it is installed."""
    try:
        return import_module(f"{package}.msg")
    except ImportError:
        return None


def missing(package: str) -> str:
    """How to get it, in words."""
    return f"the {package} package: install ros-$ROS_DISTRO-{package.replace('_', '-')}"


def required(package: str, by: str) -> ModuleType:
    """`by` is the setting that cannot do without it."""
    messages = optional(package)
    if not messages:
        raise InputError(f"{by} needs {missing(package)}")
    return messages
