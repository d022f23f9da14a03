from dataclasses import replace

import pytest

from reid_ros.streams.drivers import DRIVERS
from reid_ros.streams.stream import CameraStream
from reid_ros.streams.topics import COLOR, COLOR_INFO, DEPTH, DEPTH_INFO
from test.bags import image, info
from test.scenes import clip


def assemble(driver="kinect_ros2", depth_frame="kinect_depth", infos=True, **changes):
    frame, stream = replace(clip("empty")[0], **changes), CameraStream(DRIVERS[driver])
    if infos:
        stream.add(COLOR_INFO, info(frame.intrinsics, frame.color, "kinect_rgb"), 0)
        stream.add(DEPTH_INFO, info(frame.depth_intrinsics, frame.depth, depth_frame), 0)
    stream.add(COLOR, image(frame.color, "rgb8"), 0)
    (pair,) = stream.add(DEPTH, image(frame.depth, "16UC1", 55.5, depth_frame), 0.004)
    return stream.decode(pair), stream.calibration_fault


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
