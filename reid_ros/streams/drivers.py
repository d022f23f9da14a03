"""What each camera driver publishes. Topics are relative, so that a node's namespace applies."""

from dataclasses import dataclass

# Width, height, fx, fy, cx, cy.
Lens = tuple[int, int, float, float, float, float]
KINECT_COLOR: Lens = (640, 480, 526.607, 526.607, 318.525, 241.181)
KINECT_DEPTH: Lens = (640, 480, 587.046, 587.046, 317.390, 234.301)
AUTO = "auto"  # in place of a preset: the only RGB-D camera that there is

# Depth frames of drivers that publish no TF, and their x in the colour frame, in metres.
BASELINES = {"kinect_depth": -0.025}
REGISTRATION_SWITCHES = (
    "align_depth.enable:=true for RealSense, depth_registration:=true for Orbbec"
)


@dataclass(frozen=True)
class Driver:
    """A preset. Frames and encodings are the driver's defaults, which `play` imitates."""

    color_topic: str
    depth_topic: str
    color_frame: str
    depth_frame: str = ""  # empty where depth comes registered to colour
    color_encoding: str = "rgb8"
    depth_encoding: str = "16UC1"
    color_lens: Lens | None = None  # nominal, for when there is no usable camera_info
    depth_lens: Lens | None = None
    stamps_color: bool = True
    depth_delay: float = 0.0  # between the two stamps of one pair, seconds


DRIVERS = {
    "kinect_ros2": Driver(
        "kinect/image_raw",
        "kinect/depth/image_raw",
        color_frame="kinect_rgb",
        depth_frame="kinect_depth",
        color_lens=KINECT_COLOR,
        depth_lens=KINECT_DEPTH,
        stamps_color=False,
    ),
    "kinect_ros2_matlabbe": Driver(
        "kinect/rgb/image_raw",
        "kinect/depth/image_raw",
        color_frame="kinect_rgb",
        depth_frame="kinect_depth",
        color_lens=KINECT_COLOR,
        depth_lens=KINECT_DEPTH,
    ),
    "kinect2_bridge": Driver(
        "kinect2/qhd/image_color_rect",
        "kinect2/qhd/image_depth_rect",
        color_frame="kinect2_rgb_optical_frame",
        color_encoding="bgr8",
    ),
    "azure_kinect": Driver(
        "rgb/image_raw",
        "depth_to_rgb/image_raw",
        color_frame="rgb_camera_link",
        color_encoding="bgra8",
    ),
    "realsense": Driver(
        "camera/camera/color/image_raw",
        "camera/camera/aligned_depth_to_color/image_raw",
        color_frame="camera_color_optical_frame",
    ),
    "orbbec": Driver(
        "camera/color/image_raw",
        "camera/depth/image_raw",
        color_frame="camera_color_optical_frame",
        depth_frame="camera_depth_optical_frame",
    ),
    "openni2": Driver(
        "camera/rgb/image_raw",
        "camera/depth/image_raw",
        color_frame="camera_rgb_optical_frame",
        color_lens=(640, 480, 525.0, 525.0, 319.5, 239.5),
        depth_delay=0.011,
    ),
    "gazebo": Driver(
        "rgbd_camera/image",
        "rgbd_camera/depth_image",
        color_frame="rgbd_camera/link/rgbd_camera",
        depth_encoding="32FC1",
    ),
    "oak": Driver(
        "oak/rgb/image_raw",
        "oak/stereo/image_raw",
        color_frame="oak_rgb_camera_optical_frame",
        color_encoding="bgr8",
    ),
    "turtlebot4": Driver(
        "oakd/rgb/preview/image_raw",
        "oakd/stereo/image_raw",
        color_frame="oakd_rgb_camera_optical_frame",
        color_encoding="bgr8",
    ),
    "zed": Driver(
        "zed/zed_node/rgb/color/rect/image",
        "zed/zed_node/depth/depth_registered",
        color_frame="zed_left_camera_frame_optical",
        color_encoding="bgra8",
        depth_encoding="32FC1",
    ),
    "stretch": Driver(
        "camera/color/image_raw",
        "camera/aligned_depth_to_color/image_raw",
        color_frame="camera_color_optical_frame",
    ),
    "tiago": Driver(
        "head_front_camera/rgb/image_raw",
        "head_front_camera/depth/image_raw",
        color_frame="head_front_camera_rgb_optical_frame",
    ),
    "hsr": Driver(
        "head_rgbd_sensor/rgb/image_rect_color",
        "head_rgbd_sensor/depth_registered/image_rect_raw",
        color_frame="head_rgbd_sensor_rgb_frame",
    ),
}
UNKNOWN_DRIVER = Driver("", "", color_frame="camera_optical_frame")


def preset(name: str) -> Driver:
    """The preset that the setting `camera.driver` names."""
    return DRIVERS.get(name, UNKNOWN_DRIVER)
