"""For launch files.

They read settings themselves, so that a file works there exactly as it does in replay.
"""

from typing import Any

from launch_ros.parameter_descriptions import ParameterValue

from reid_ros.settings import SPECS, Settings


def is_on(argument: str) -> bool:
    """Whether a launch argument is true."""
    return argument.lower() in ("true", "1")


def node_parameters(settings: Settings, use_sim_time: str) -> dict[str, Any]:
    """What has been set. Text is marked as such, or launch would read a name like 'no' as YAML."""
    changed = {key: settings[key] for key in SPECS if settings.chosen(key)}
    changed["use_sim_time"] = is_on(use_sim_time)
    return {key: ParameterValue(value, value_type=type(value)) for key, value in changed.items()}
