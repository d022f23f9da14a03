"""The reid node for a camera driver, optionally with a bag to play and RViz."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.substitutions import ExecutableInPackage

from launch import Action, LaunchContext, LaunchDescription
from reid_ros.ros.launching import is_on, node_parameters
from reid_ros.settings import Settings
from reid_ros.streams.drivers import AUTO, preset

ARGUMENTS = {
    "camera": ("", "Driver preset, or auto; by default the one in params, or kinect_ros2"),
    "color_topic": ("", "Colour topic, instead of the preset's"),
    "depth_topic": ("", "Depth topic, instead of the preset's; none for a camera without depth"),
    "gallery": ("", "File that keeps the gallery across restarts"),
    "visits": ("", "CSV file to which each visit is appended"),
    "target_frame": ("", "TF frame to track and report in"),
    "params": ("", "YAML settings file"),
    "namespace": ("", "Namespace of the node and of the camera's topics"),
    "use_sim_time": ("false", "Follow /clock"),
    "bag": ("", "A recording to play as that driver would"),
    "rviz": ("false", "Open RViz"),
}
SETTINGS = {
    "camera": "camera.driver",
    "color_topic": "camera.color_topic",
    "depth_topic": "camera.depth_topic",
    "gallery": "gallery.path",
    "visits": "visits.path",
    "target_frame": "target_frame",
}


def nodes(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    overrides = {key: given[name] for name, key in SETTINGS.items() if given[name]}
    settings = Settings.load(given["params"], overrides, node=f"{given['namespace']}/reid")
    parameters = node_parameters(settings, given["use_sim_time"])
    driver = settings.camera.driver
    namespace = given["namespace"]
    actions = [
        Node(
            package="reid_ros",
            executable="reid_node",
            namespace=namespace,
            parameters=[parameters],
            output="screen",
            on_exit=Shutdown(),
        )
    ]
    if given["bag"]:
        bag = str(Path(given["bag"]).expanduser())
        command = [
            ExecutableInPackage("reid-ros", "reid_ros"),
            "play",
            bag,
            "--namespace",
            namespace,
        ]
        command += [] if driver == AUTO else ["--as", driver]
        actions.append(ExecuteProcess(cmd=[*command, "--wait", "30"], output="screen"))
    if is_on(given["rviz"]):
        config = Path(get_package_share_directory("reid_ros")) / "config/reid.rviz"
        view = ["-d", str(config), "-f", settings.target_frame or preset(driver).color_frame]
        actions.append(
            Node(package="rviz2", executable="rviz2", namespace=namespace, arguments=view)
        )
    return actions


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(name, default_value=value, description=text)
        for name, (value, text) in ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=nodes)])
