from dataclasses import replace

import pytest

from reid_ros.camera.lens import Intrinsics
from reid_ros.settings import Settings
from reid_ros.streams.drivers import DRIVERS
from reid_ros.streams.stream import CameraStream
from reid_ros.streams.topics import COLOR, COLOR_INFO, DEPTH, DEPTH_INFO, Camera
from test.bags import image, info
from test.scenes import clip


def assemble(driver="kinect_ros2", depth_frame="kinect_depth", infos=True, **changes):
    frame = replace(clip("empty")[0], **changes)
    stream = CameraStream(
        Camera("camera", {COLOR: "color", DEPTH: "depth"}, DRIVERS[driver]), Settings()
    )
    if infos:
        stream.add(COLOR_INFO, info(frame.intrinsics, frame.color, "kinect_rgb"), 0)
        stream.add(DEPTH_INFO, info(frame.depth_intrinsics, frame.depth, depth_frame), 0)
    stream.add(COLOR, image(frame.color, "rgb8"), 0)
    (pair,) = stream.add(DEPTH, image(frame.depth, "16UC1", 55.5, depth_frame), 0.004)
    capture = stream.decode(pair)
    return capture, "; ".join(capture.faults)


def test_a_stock_kinect_takes_its_time_from_depth_and_its_frame_from_camera_info():
    capture, fault = assemble()
    assert (capture.frame.stamp, capture.frame_id, fault) == (55.5, "kinect_rgb", "")
    assert capture.frame.depth_intrinsics.fx == pytest.approx(587.046 / 2)


def test_an_equal_frame_id_wins_over_an_unequal_k():
    assert assemble(depth_frame="kinect_rgb")[0].frame.depth_intrinsics is None


@pytest.mark.parametrize(("infos", "cause"), [(True, "no focal length"), (False, "has arrived")])
def test_zero_or_missing_camera_info_is_named_and_replaced_by_the_presets(infos, cause):
    capture, fault = assemble(infos=infos, intrinsics=None, depth_intrinsics=None)
    assert cause in fault and capture.frame.intrinsics.fx == pytest.approx(526.607)
    capture, fault = assemble("gazebo", infos=infos, intrinsics=None, depth_intrinsics=None)
    assert cause in fault and "NaN" in fault and capture.frame.intrinsics is None


def test_an_identity_matrix_is_not_a_calibration():
    capture, fault = assemble("gazebo", intrinsics=Intrinsics(1, 1, 0, 0))
    assert "not a calibration" in fault and capture.frame.intrinsics is None


def test_unregistered_depth_without_tf_names_the_drivers_switch():
    capture, fault = assemble("orbbec", depth_frame="camera_depth_optical_frame")
    assert "depth_registration:=true" in fault and capture.frame.depth_intrinsics
