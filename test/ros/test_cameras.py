"""Every driver, transport and QoS, and cameras that misbehave."""

import json
from array import array

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="ROS is not at hand: run ./dev test")

from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Header

from benchmarks.live import compressed
from benchmarks.scenes import DEMO, registered
from reid_ros.outputs.annotate import annotated
from reid_ros.ros.imitation import as_published
from reid_ros.ros.messages import image_message
from reid_ros.session import Result
from reid_ros.streams.drivers import DRIVERS
from reid_ros.streams.stream import Capture
from test.scenes import Stage, clip

# As each driver's source has them: colour and depth topics and encodings, and the camera_info
# topics.
PUBLISHED = {
    "kinect_ros2": (
        "kinect/image_raw rgb8 kinect/depth/image_raw 16UC1 kinect/camera_info "
        "kinect/depth/camera_info"
    ),
    "kinect_ros2_matlabbe": "kinect/rgb/image_raw rgb8 kinect/depth/image_raw 16UC1 "
    "kinect/rgb/camera_info kinect/depth/camera_info",
    "kinect2_bridge": (
        "kinect2/qhd/image_color_rect bgr8 kinect2/qhd/image_depth_rect 16UC1 "
        "kinect2/qhd/camera_info"
    ),
    "azure_kinect": (
        "rgb/image_raw bgra8 depth_to_rgb/image_raw 16UC1 rgb/camera_info depth_to_rgb/camera_info"
    ),
    "realsense": "camera/camera/color/image_raw rgb8 "
    "camera/camera/aligned_depth_to_color/image_raw 16UC1 "
    ""
    "camera/camera/color/camera_info camera/camera/aligned_depth_to_color/camera_info",
    "orbbec": "camera/color/image_raw rgb8 camera/depth/image_raw 16UC1 "
    "camera/color/camera_info camera/depth/camera_info",
    "openni2": (
        "camera/rgb/image_raw rgb8 camera/depth/image_raw 16UC1 camera/rgb/camera_info "
        "camera/depth/camera_info"
    ),
    "gazebo": "rgbd_camera/image rgb8 rgbd_camera/depth_image 32FC1 rgbd_camera/camera_info",
    "oak": (
        "oak/rgb/image_raw bgr8 oak/stereo/image_raw 16UC1 oak/rgb/camera_info "
        "oak/stereo/camera_info"
    ),
    "turtlebot4": "oakd/rgb/preview/image_raw bgr8 oakd/stereo/image_raw 16UC1 "
    "oakd/rgb/preview/camera_info oakd/stereo/camera_info",
    "zed": "zed/zed_node/rgb/color/rect/image bgra8 zed/zed_node/depth/depth_registered 32FC1 "
    "zed/zed_node/rgb/color/rect/camera_info zed/zed_node/depth/camera_info",
    "stretch": "camera/color/image_raw rgb8 camera/aligned_depth_to_color/image_raw 16UC1 "
    "camera/color/camera_info camera/aligned_depth_to_color/camera_info",
    "tiago": "head_front_camera/rgb/image_raw rgb8 head_front_camera/depth/image_raw 16UC1 "
    "head_front_camera/rgb/camera_info head_front_camera/depth/camera_info",
    "hsr": "head_rgbd_sensor/rgb/image_rect_color rgb8 "
    "head_rgbd_sensor/depth_registered/image_rect_raw 16UC1 "
    "head_rgbd_sensor/rgb/camera_info head_rgbd_sensor/depth_registered/camera_info",
}


def assert_measures(robot):
    robot.connect()
    assert robot.play(clip("red")[8:20]) == [1]
    (person,) = robot.heard["people"][-1].people
    assert (person.position.z, person.height) == pytest.approx((3.0, 1.83), abs=0.1)


@pytest.mark.parametrize("driver", DRIVERS)
def test_each_preset_in_a_namespace(robot, driver):
    messages = as_published(clip("empty")[0], DRIVERS[driver])
    images = [word for topic, message in messages[-2:] for word in (topic, message.encoding)]
    assert images + [topic for topic, _ in messages[:-2]] == PUBLISHED[driver].split()
    robot.driver, robot.namespace = driver, "/robot"
    robot.start(camera__driver=driver)
    assert_measures(robot)


def test_every_image_that_is_published_is_read_rightly_by_cv_bridge(bridge):
    frame = registered(clip("red")[16])
    for driver in (driver for driver in DRIVERS.values() if not driver.depth_frame):
        (_, color), (_, depth) = as_published(frame, driver)[-2:]
        assert np.array_equal(bridge.imgmsg_to_cv2(color, "rgb8"), frame.color)
        values = np.nan_to_num(bridge.imgmsg_to_cv2(depth), posinf=0) * (
            1000 if depth.encoding == "32FC1" else 1
        )
        assert np.array_equal(values.round(), frame.depth)
    drawn = annotated(Result(Capture(frame, 1, 0.0), Stage().step(frame), [], []))
    assert (drawn != frame.color).any() and isinstance(
        image_message(drawn, "rgb8", Header()).data, array
    )
    assert np.array_equal(
        bridge.imgmsg_to_cv2(image_message(drawn, "rgb8", Header()), "bgr8"), drawn[..., ::-1]
    )


def test_remapped_and_compressed_topics_and_a_truncated_payload(robot):
    def moved(messages):
        return [
            (topic.replace("kinect", "head"), message) for topic, message in compressed(messages)
        ]

    def cut(messages):
        messages = moved(messages)
        messages[-1][1].data = messages[-1][1].data[:500]
        return messages

    robot.change = cut
    robot.start(
        "-r",
        "kinect/image_raw:=head/image_raw",
        "-r",
        "kinect/depth/image_raw:=head/depth/image_raw",
    )
    status = robot.diagnosis("cut short", lambda: robot.send(clip("empty")[0]))
    assert int({item.key: item.value for item in status.values}["frames skipped"]) > 0
    robot.change = moved
    assert_measures(robot)


def test_a_driver_restarts_with_another_reliability(robot):
    robot.start()
    for robot.qos in (10, qos_profile_sensor_data, 10):
        robot.connect()
        assert robot.play([clip("red")[16]] * 10) == [1]
        robot.stop_driver()


def test_a_topic_that_never_arrives_is_named_with_the_likely_ones(robot):
    robot.change = lambda messages: [
        (topic.replace("depth/", "depth_registered/"), m) for topic, m in messages
    ]
    robot.start()
    frame = clip("red")[16]
    robot.connect()
    status = robot.diagnosis(
        "likely topics: /kinect/depth_registered/image_raw", lambda: robot.send(frame)
    )
    assert "no depth on /kinect/depth/image_raw" in status.message and status.level == status.WARN
    assert "no depth on /kinect/depth/image_raw" in robot.log.read_text()
    seen = robot.until(
        lambda: robot.heard["people"] and robot.heard["people"][-1].people,
        lambda: robot.send(frame),
    )
    assert np.isnan(seen[0].position.z)


def test_doctor_listens_to_the_player(robot, tmp_path):
    robot.run(
        "reid-ros",
        "play",
        DEMO,
        "--as",
        "azure_kinect",
        "--loop",
        "--wait",
        "0",
        "--namespace",
        "/lab",
    )
    robot.until(lambda: robot.node.count_publishers("/lab/depth_to_rgb/image_raw"))
    robot.run("sh", "-c", f"reid-ros doctor --seconds 2 --json > {tmp_path}/found.json").wait(60)
    found = json.loads((tmp_path / "found.json").read_text())
    assert found["launch"].endswith("camera:=azure_kinect namespace:=/lab") and found["registered"]
    assert (found["streams"]["colour"]["encoding"], found["streams"]["depth"]["reliability"]) == (
        "bgra8",
        "reliable",
    )
