"""What each camera driver publishes. Topics are relative, so that a node's namespace applies to them."""

from dataclasses import dataclass

# Width, height, fx, fy, cx, cy.
Lens = tuple[int, int, float, float, float, float]
KINECT_COLOR: Lens = (640, 480, 526.607, 526.607, 318.525, 241.181)
KINECT_DEPTH: Lens = (640, 480, 587.046, 587.046, 317.390, 234.301)


@dataclass(frozen=True)
class Driver:
    color_topic: str
    depth_topic: str
    color_frame: str
    depth_frame: str = ""  # empty where depth comes registered to colour
    color_encoding: str = "rgb8"
    depth_encoding: str = "16UC1"
    color_lens: Lens | None = None  # nominal, for when there is no usable camera_info
    depth_lens: Lens | None = None
    depth_offset: float = -0.025  # x of the depth camera in the colour camera's frame, metres
    stamps_color: bool = True
    depth_delay: float = 0.0  # between the two stamps of one pair, seconds


DRIVERS = {
    "kinect_ros2": Driver(
        "kinect/image_raw",
        "kinect/depth/image_raw",
        "kinect_rgb",
        "kinect_depth",
        color_lens=KINECT_COLOR,
        depth_lens=KINECT_DEPTH,
        stamps_color=False,
    ),
    "kinect_ros2_matlabbe": Driver(
        "kinect/rgb/image_raw",
        "kinect/depth/image_raw",
        "kinect_rgb",
        "kinect_depth",
        color_lens=KINECT_COLOR,
        depth_lens=KINECT_DEPTH,
    ),
    "kinect2_bridge": Driver(
        "kinect2/qhd/image_color_rect",
        "kinect2/qhd/image_depth_rect",
        "kinect2_rgb_optical_frame",
        color_encoding="bgr8",
    ),
    "azure_kinect": Driver("rgb/image_raw", "depth_to_rgb/image_raw", "rgb_camera_link", color_encoding="bgra8"),
    "realsense": Driver(
        "camera/camera/color/image_raw",
        "camera/camera/aligned_depth_to_color/image_raw",
        "camera_color_optical_frame",
        depth_offset=0.015,
    ),
    "orbbec": Driver(
        "camera/color/image_raw", "camera/depth/image_raw", "camera_color_optical_frame", "camera_depth_optical_frame"
    ),
    "openni2": Driver(
        "camera/rgb/image_raw",
        "camera/depth/image_raw",
        "camera_rgb_optical_frame",
        color_lens=(640, 480, 525.0, 525.0, 319.5, 239.5),
        depth_delay=0.011,
    ),
    "gazebo": Driver(
        "rgbd_camera/image", "rgbd_camera/depth_image", "rgbd_camera/link/rgbd_camera", depth_encoding="32FC1"
    ),
}
