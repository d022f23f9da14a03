"""A camera network.

A reid node for each camera in a YAML list, and the gallery node that they share.
"""

from pathlib import Path

from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node

from launch import Action, LaunchContext, LaunchDescription
from reid_ros.errors import InputError
from reid_ros.ros.launching import node_parameters
from reid_ros.settings.site import read_site


def nodes(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    gallery, cameras = read_site(Path(given["cameras"]))
    members = [member for member in (gallery, *cameras) if given["machine"] in ("", member.machine)]
    if not members:
        raise InputError(f"{given['cameras']} has nothing for the machine '{given['machine']}'")
    return [
        Node(
            package="reid_ros",
            executable="gallery_node" if member is gallery else "reid_node",
            namespace=member.namespace,
            parameters=[node_parameters(member.settings, given["use_sim_time"])],
            output="screen",
        )
        for member in members
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "cameras", description="YAML list of cameras; see config/cameras.yaml"
            ),
            DeclareLaunchArgument(
                "machine", default_value="", description="Start only this machine's nodes"
            ),
            DeclareLaunchArgument(
                "use_sim_time", default_value="false", description="Follow /clock"
            ),
            OpaqueFunction(function=nodes),
        ]
    )
