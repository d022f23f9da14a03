"""All of camera_info and TF, in bags as in the node."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.scenes import registered
from reid_ros.camera.frame import beside
from reid_ros.camera.lens import Intrinsics
from reid_ros.errors import InputError
from reid_ros.streams.calibration import lens_of
from reid_ros.streams.stream import OPTICAL_TO_BODY
from reid_ros.streams.transforms import Transforms
from test.bags import image, info, kinect_messages, tf, write_bag
from test.lenses import about, depth_from, rolled
from test.scenes import CLIPS, clip, truth

WALK = clip("red")[12:19]
TRUTH = truth()[truth()[:, 0] == CLIPS["red"].start + 19][0]


def messages(views, depth_frame):
    """Each view is a stamp, and the colour and the depth with their camera_infos."""
    for stamp, color, color_info, depth, depth_info in views:
        depth_info.header.frame_id = depth_frame
        yield "/camera/color/camera_info", stamp, color_info
        yield "/camera/depth/camera_info", stamp, depth_info
        yield "/camera/color/image_raw", stamp, image(color, "rgb8", stamp, "color")
        yield "/camera/depth/image_raw", stamp, image(depth, "16UC1", stamp, depth_frame)


def last_person(cli, folder, bag, *options):
    status, _, err = cli(
        "replay", write_bag(folder / "bag", bag), "--jsonl", folder / "out", *options
    )
    assert status == 0, err
    return json.loads((folder / "out").read_text().splitlines()[-1])["people"][0]


@pytest.mark.parametrize("topic", ["/tf_static", "/tf"])
@pytest.mark.parametrize(
    ("offset", "pitch"), [(-0.032, -6), (-0.059, 0)], ids=["Femto Bolt", "D455"]
)
def test_unregistered_depth_is_moved_by_the_whole_transform(cli, tmp_path, offset, pitch, topic):
    pose, lens = beside(offset), Intrinsics(252, 252, 160, 150)
    pose[:3, :3], pose[1:3, 3] = about(0, pitch), (-0.002, 0.004)
    depths = [depth_from(frame, pose, lens, (320, 288)) for frame in WALK]
    views = [
        (f.stamp, f.color, info(f.intrinsics, f.color, "color"), d, info(lens, d, ""))
        for f, d in zip(WALK, depths, strict=True)
    ]
    links = [tf("link", "color", beside(1.0)), tf("link", "depth", beside(1.0) @ pose)]
    bag = [*((topic, WALK[0].stamp, link) for link in links), *messages(views, "depth")]
    person = last_person(cli, tmp_path, bag)
    assert np.linalg.norm(person["position"] - TRUTH[2:5]) < 0.1
    assert person["height"] == pytest.approx(TRUTH[5], abs=0.04)


def test_a_square_crop_of_colour_with_wide_depth_in_one_frame(cli, tmp_path):
    views = []
    for frame in map(registered, WALK):
        lens = frame.intrinsics
        color = cv2.resize(frame.color[:, 80:560], (250, 250), interpolation=cv2.INTER_AREA)
        depth = np.pad(frame.depth, ((0, 0), (107, 106)))
        color_info = info(
            replace(lens, cx=lens.cx - 80).scaled(250 / 480, 250 / 480), color, "color"
        )
        views.append(
            (
                frame.stamp,
                color,
                color_info,
                depth,
                info(replace(lens, cx=lens.cx + 107), depth, ""),
            )
        )
    assert (
        np.linalg.norm(
            last_person(cli, tmp_path, messages(views, "color"))["position"] - TRUTH[2:5]
        )
        < 0.1
    )


@pytest.mark.parametrize("both", [True, False])
def test_a_region_of_interest_with_binning(cli, tmp_path, both):
    def cropped(array, lens):
        message = info(lens, array, "color")
        message.binning_x = message.binning_y = 2
        message.roi = replace(message.roi, x_offset=200, y_offset=20, width=440, height=440)
        return array[20:460:2, 200::2], message

    views = []
    for frame in map(registered, WALK):
        lens = frame.intrinsics
        depth = cropped(frame.depth, lens) if both else (frame.depth, info(lens, frame.depth, ""))
        views.append((frame.stamp, *cropped(frame.color, lens), *depth))
    assert (
        np.linalg.norm(
            last_person(cli, tmp_path, messages(views, "color"))["position"] - TRUTH[2:5]
        )
        < 0.1
    )


def test_a_raw_image_has_k_and_its_distortion_and_a_rectified_one_has_p():
    message = info(Intrinsics(500, 500, 320, 240), WALK[0].color, "")
    message.d, message.p = (
        np.array([-0.2, 0, 0, 0, 0]),
        np.array([450.0, 0, 310, 0, 0, 450, 240, 0, 0, 0, 1, 0]),
    )
    assert lens_of(message, (640, 480), rectified=False) == Intrinsics(
        500, 500, 320, 240, (-0.2, 0, 0, 0, 0)
    )
    assert lens_of(message, (640, 480), rectified=True) == Intrinsics(450, 450, 310, 240)


@pytest.mark.parametrize(
    "mount", [OPTICAL_TO_BODY, np.eye(4)], ids=["optical", "Gazebo's body frame"]
)
def test_replay_reports_in_a_target_frame_on_a_robot_that_drives(cli, tmp_path, mount):
    still = [replace(WALK[-1], stamp=frame.stamp) for frame in WALK]
    odometry = [
        ("/tf", t, tf("odom", "base", beside(t - still[0].stamp), t))
        for t in still[0].stamp + np.arange(-2, 30) * 0.03
    ]
    bag = [
        ("/tf_static", still[1].stamp, tf("base", "kinect_rgb", mount)),
        *odometry,
        *kinect_messages(still),
    ]
    person = last_person(
        cli, tmp_path, sorted(bag, key=lambda m: m[1]), "--set", "target_frame=odom"
    )
    x, y, z = TRUTH[2:5]
    assert person["position"] == pytest.approx((z + 0.75, -x, -y), abs=0.15)


@given(st.floats(0, 1), st.floats(-170, 170))
def test_transforms_are_interpolated_and_their_inverse_undoes_them(share, degrees):
    transforms, end = Transforms(), beside(2.0)
    end[:3, :3] = about(2, degrees)
    for stamp, pose in ((10, np.eye(4)), (11, end)):
        transforms.add(tf("/odom", "base", pose, stamp).transforms, static=False)
    found = transforms.lookup("odom", "base", 10 + share)
    assert found[:3] == pytest.approx(np.c_[about(2, share * degrees), (2 * share, 0, 0)], abs=1e-4)
    assert transforms.lookup("base", "odom", 10 + share) @ found == pytest.approx(
        np.eye(4), abs=1e-9
    )


def test_a_bag_that_loops_leaves_no_future_behind_and_a_missing_transform_says_why():
    transforms = Transforms()
    for stamp, x in ((100, 5.0), (101, 6.0), (50, 0.0)):
        transforms.add(tf("odom", "base", beside(x), stamp).transforms, static=False)
    assert transforms.lookup("odom", "base", 50.2)[0, 3] == 0
    for target, cause in (("odom", "50 s older than the images"), ("map", "does not connect")):
        with pytest.raises(InputError, match=cause):
            transforms.lookup(target, "base", 100)


def test_doctor_names_a_wrong_unit_and_a_wrong_rotation_and_passes_their_cures(cli, tmp_path):
    quarters = write_bag(
        tmp_path / "a", kinect_messages(replace(f, depth=f.depth * 4) for f in clip("red"))
    )
    assert "set camera.depth_scale to 0.00025" in cli("doctor", quarters)[1]
    assert cli("doctor", quarters, "--set", "camera.depth_scale=0.00025")[0] == 0
    frames = [replace(f, depth_intrinsics=f.intrinsics) for f in rolled(clip("red")[6:28], 180)]
    upside_down = write_bag(tmp_path / "b", kinect_messages(frames))
    status, out, _ = cli("doctor", upside_down)
    assert status == 0 and "turned 180°" in out and "1.2" in out
    assert (
        "people stand upright at 180" in cli("doctor", upside_down, "--set", "camera.rotation=0")[1]
    )
