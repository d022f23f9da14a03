"""The kinect_ros2 driver, without its windows, together with the reid node.

Takes reid.launch.py's arguments.
"""

import os
import sys
from pathlib import Path

from ament_index_python.packages import PackageNotFoundError, get_package_share_directory
from launch.actions import IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from launch import LaunchDescription

DRIVER = "https://github.com/fadlio/kinect_ros2"
PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")


def driver_environment(share: Path) -> dict[str, str]:
    """The profile that stops large images being dropped, unless the robot has its own."""
    # Humble knows only the older variable, and releases after Jazzy only the newer.
    distro = os.environ.get("ROS_DISTRO", "jazzy")
    confined = distro <= "jazzy" and os.environ.get("ROS_LOCALHOST_ONLY") == "1"
    discovery = os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE")
    confined |= distro > "humble" and discovery in ("LOCALHOST", "OFF")
    if any(os.environ.get(name) for name in PROFILE_VARIABLES):
        return {}
    profile = "fastdds_large_images_localhost.xml" if confined else "fastdds_large_images.xml"
    return dict.fromkeys(PROFILE_VARIABLES, str(share / "config" / profile))


def generate_launch_description() -> LaunchDescription:
    try:
        get_package_share_directory("kinect_ros2")
    except PackageNotFoundError:
        sys.exit(
            f"error: the Kinect driver is missing: build {DRIVER} in this workspace, "
            "and source it again"
        )
    share = Path(get_package_share_directory("reid_ros"))
    driver = Node(
        package="kinect_ros2",
        executable="kinect_ros2_node",
        namespace=[LaunchConfiguration("namespace"), "/kinect"],
        additional_env=driver_environment(share),
        output="screen",
    )
    node = IncludeLaunchDescription(
        PythonLaunchDescriptionSource(str(share / "launch/reid.launch.py"))
    )
    return LaunchDescription([node, driver])
