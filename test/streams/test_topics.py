"""Telling cameras, and their colour and depth, apart."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reid_ros.settings import CameraSettings
from reid_ros.streams.drivers import DRIVERS
from reid_ros.streams.topics import COLOR, COMPRESSED, DEPTH, IMAGE, find_cameras


def pairs(encodings, plugins=False, **settings):
    topics = dict.fromkeys(encodings, IMAGE)
    if plugins:
        topics |= {
            f"{name}/{kind}": COMPRESSED
            for name in encodings
            for kind in ("compressed", "compressedDepth", "zstd")
        }
    found = find_cameras(topics, encodings, CameraSettings(**settings))
    return [(camera.topics[COLOR], camera.topics.get(DEPTH)) for camera in found]


def of(driver, namespace=""):
    return {
        f"{namespace}/{driver.color_topic}": driver.color_encoding,
        f"{namespace}/{driver.depth_topic}": driver.depth_encoding,
    }


@given(
    st.sampled_from(list(DRIVERS.values())),
    st.sampled_from(list(DRIVERS.values())),
    st.booleans(),
    st.booleans(),
)
def test_any_two_cameras_are_never_paired_crosswise(one, other, plugins, heard):
    front, rear = of(one, "/robot/front"), of(other, "/robot/rear")
    encodings = {name: encoding * heard for name, encoding in (front | rear).items()}
    assert sorted(pairs(encodings, plugins)) == [tuple(front), tuple(rear)]
    assert pairs(encodings, plugins, color_topic=next(iter(rear))) == [tuple(rear)]


@pytest.mark.parametrize(
    ("name", "others"),
    [
        (
            "azure_kinect",
            {
                "/depth/image_raw": "16UC1",
                "/rgb_to_depth/image_raw": "bgra8",
                "/ir/image_raw": "mono16",
            },
        ),
        (
            "realsense",
            {
                "/camera/camera/depth/image_rect_raw": "16UC1",
                "/camera/camera/infra1/image_rect_raw": "mono8",
            },
        ),
        ("kinect2_bridge", {"/kinect2/hd/image_color": "bgr8", "/kinect2/sd/image_depth": "16UC1"}),
        (
            "hsr",
            {"/head_l_stereo_camera/image_rect_color": "rgb8", "/hand_camera/image_raw": "rgb8"},
        ),
        (
            "zed",
            {
                "/zed/zed_node/left/color/rect/image": "bgra8",
                "/zed/zed_node/confidence/confidence_map": "32FC1",
            },
        ),
        ("oak", {"/oak/left/image_raw": "mono8", "/reid/debug_image": "rgb8"}),
    ],
)
def test_a_cameras_other_images_do_not_mislead(name, others):
    own = of(DRIVERS[name])
    assert pairs(own | others, plugins=True) == [tuple(own)]


def test_a_camera_without_depth_does_not_borrow_anothers():
    encodings = of(DRIVERS["orbbec"], "/cams/front") | {"/cams/rear/camera/color/image_raw": "rgb8"}
    assert pairs(encodings, color_topic="/cams/rear/camera/color/image_raw")[0][1] is None


def test_encodings_decide_where_names_say_nothing():
    assert pairs({"/sensor/a": "16UC1", "/sensor/b": "bgr8"}) == [("/sensor/b", "/sensor/a")]


def test_the_compressed_transport_of_each_is_the_one_that_works():
    ((color, depth),) = pairs(of(DRIVERS["oak"]), plugins=True, transport="compressed")
    assert (color, depth) == (
        "/oak/rgb/image_raw/compressed",
        "/oak/stereo/image_raw/compressedDepth",
    )
