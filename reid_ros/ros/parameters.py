"""Settings as ROS parameters."""

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.node import Node

from reid_ros.errors import suggestion
from reid_ros.settings import SPECS, Settings
from reid_ros.settings.spec import Spec

SECTIONS = tuple({key.partition(".")[0] + "." for key in SPECS if "." in key})


def descriptor(spec: Spec) -> ParameterDescriptor:
    # Dynamic typing lets 300 stand for 300.0; Settings does the checking.
    described = ParameterDescriptor(description=spec.description, dynamic_typing=True)
    described.additional_constraints = spec.allowed + (
        "" if spec.live else "; fixed once the node is configured"
    )
    if spec.limits and isinstance(spec.default, float):
        described.floating_point_range = [
            FloatingPointRange(from_value=spec.limits[0], to_value=spec.limits[1])
        ]
    elif spec.limits:
        described.integer_range = [IntegerRange(from_value=spec.limits[0], to_value=spec.limits[1])]
    return described


def declare_settings(node: Node) -> Settings:
    """Checks what was given at the start, and declares every setting with its value."""
    # rclpy has no public view of overrides that are not declared, and a misspelt one must not pass
    # in silence.
    given = {key: parameter.value for key, parameter in node._parameter_overrides.items()}
    # A file for /** may hold other nodes' parameters too.
    ours = {
        k: v
        for k, v in given.items()
        if k != "use_sim_time" and (k.startswith(SECTIONS) or suggestion(k, SPECS, 0.8))
    }
    settings = Settings.load(overrides=ours)
    for key, spec in SPECS.items():
        node.declare_parameter(key, settings[key], descriptor(spec), ignore_override=True)
    return settings
