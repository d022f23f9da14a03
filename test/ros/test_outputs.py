"""Following, finding, visits, TF and the standard messages, from the real node."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="ROS is not at hand: run ./dev test")
pytest.importorskip(
    "hri_msgs", reason="the optional message packages are not at hand: run ./dev test"
)

from geometry_msgs.msg import PoseStamped
from hri_msgs.msg import IdsList, IdsMatch, NormalizedRegionOfInterest2D
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection2DArray, Detection3DArray

from reid_ros.msg import Roster, Target, Visit
from reid_ros.outputs.placement import Placement
from reid_ros.outputs.visit_file import read_visits
from reid_ros.ros.messages import MESSAGES, transform_message
from reid_ros.ros.tf_input import LATCHED
from reid_ros.srv import FindPeople, FollowPerson, MergePeople, NamePerson
from reid_ros.streams.stream import OPTICAL_TO_BODY
from test.scenes import clip

GAP = clip("empty") * 20


def xyz(point):
    return np.array([point.x, point.y, point.z])


def frames_heard(robot):
    return {
        each.child_frame_id: each for message in robot.heard["tf"] for each in message.transforms
    }


def roster(robot, topic):
    heard = []
    subscription = robot.node.create_subscription(Roster, topic, heard.append, LATCHED)
    robot.until(lambda: heard)
    robot.node.destroy_subscription(subscription)
    return [(person.person_id, person.name) for person in heard[-1].people]


@pytest.mark.parametrize("network", [False, True])
def test_follow_find_and_log_visits(robot, tmp_path, network):
    log, gallery = tmp_path / "visits.csv", "/reid_gallery" if network else "/reid"
    if network:
        robot.run("gallery_node", "--ros-args", "-p", f"visits.path:={log}")
        robot.start(gallery__node=gallery)
        robot.call(FindPeople, "/reid_gallery/find_people")
    else:
        robot.start(visits__path=log)
    for kind, topic in (
        (Target, "/reid/target"),
        (PoseStamped, "/reid/target_pose"),
        (Visit, "/reid/visits"),
        (TFMessage, "/tf"),
    ):
        robot.listen(kind, topic, topic.rpartition("/")[2])
    robot.connect()
    assert "nobody is in view" in robot.call(FollowPerson, "/reid/follow", nearest=True).message
    robot.until(lambda: robot.heard["identity"], lambda: robot.send(clip("red")[10]))
    assert robot.heard["target"][-1].state == Target.NONE and not robot.heard["target_pose"]
    assert robot.call(FollowPerson, "/reid/follow", nearest=True).person_id == 1
    assert robot.call(NamePerson, f"{gallery}/name_person", person_id=1, name="Ada").success

    robot.heard["target"].clear()
    robot.play(clip("red")[11:16] + GAP + clip("yellow")[::2] + GAP)
    assert list(dict.fromkeys(m.state for m in robot.heard["target"])) == [
        Target.VISIBLE,
        Target.HIDDEN,
        Target.LOST,
    ]
    present = [m for m in robot.heard["target"] if m.state != Target.LOST]
    pose, frame = robot.heard["target_pose"][-1], frames_heard(robot)["reid_target"]
    assert pose.header == frame.header == present[-1].header and list(frames_heard(robot)) == [
        "reid_target"
    ]
    assert xyz(pose.pose.position) == pytest.approx(xyz(present[-1].person.position))
    assert xyz(frame.transform.translation) == pytest.approx(xyz(pose.pose.position))

    (found,) = robot.call(FindPeople, "/reid/find_people", name="ada").people
    assert (found.camera, found.header.frame_id, found.person.in_view) == (
        "camera",
        "kinect_rgb",
        False,
    )
    assert found.position.z == pytest.approx(3, abs=0.2)
    assert roster(robot, f"{gallery}/roster") == [(2, ""), (1, "Ada")]
    assert robot.call(FollowPerson, "/reid/follow", name="Ada").person_id == 1
    assert "is called" in robot.call(FollowPerson, "/reid/follow", name="Bo").message

    robot.until(lambda: len(robot.heard["visits"]) == len(read_visits(log)) == 2)
    assert [(each.person_id, each.returning) for each in robot.heard["visits"]] == [
        (1, False),
        (2, False),
    ]
    assert robot.call(MergePeople, f"{gallery}/merge_people", person_id=1, merged_into=2).success
    robot.until(lambda: robot.heard["target"][-1].person.person_id == 2, lambda: robot.send(GAP[0]))
    robot.until(lambda: {row[0] for row in read_visits(log)} == {robot.heard["visits"][1].uuid})
    assert robot.call(FollowPerson, "/reid/follow").success and "Ada" not in log.read_text()
    robot.until(lambda: robot.heard["target"][-1].state == Target.NONE)


def test_every_standard_output_in_a_target_frame(robot):
    robot.start(target_frame="map", outputs__tf="true", outputs__ros4hri="true")
    robot.diagnosis("no transform from kinect_rgb to map", lambda: robot.send(GAP[0]))
    mount = transform_message(
        Header(frame_id="base"),
        "kinect_rgb",
        Placement(np.array([0, 0, 1.25]), OPTICAL_TO_BODY[:3, :3]),
    )
    robot.node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(
        TFMessage(transforms=[mount])
    )

    def with_odometry(messages):
        header = Header(stamp=MESSAGES.time(robot.time), frame_id="map")
        base = transform_message(header, "base", Placement(np.array([10.0, 0, 0]), np.eye(3)))
        return [("tf", TFMessage(transforms=[base])), *messages]

    robot.change = with_odometry
    for kind, topic in (
        (TFMessage, "/tf"),
        (Detection2DArray, "/reid/detections"),
        (Detection3DArray, "/reid/detections_3d"),
        (IdsList, "/humans/bodies/tracked"),
        (IdsMatch, "/humans/candidate_matches"),
    ):
        robot.listen(kind, topic, topic.rpartition("/")[2])
    robot.connect()
    assert robot.play(clip("red")[:20]) == [1]
    robot.wait(0.2)
    (person,) = robot.heard["people"][-1].people
    assert (
        person.header.frame_id == "map"
        and person.position.x == pytest.approx(13, abs=0.15)
        and person.velocity.y < -0.8
    )

    (flat,), (solid,) = (robot.heard[key][-1].detections for key in ("detections", "detections_3d"))
    assert (flat.id, flat.header.frame_id, flat.results[0].hypothesis.class_id) == (
        "1",
        "kinect_rgb",
        "person",
    )
    assert flat.bbox.center.position.x == pytest.approx(
        person.roi.x_offset + person.roi.width / 2, abs=1
    )
    assert flat.results[0].pose.pose.position.z == pytest.approx(3, abs=0.15)
    assert xyz(solid.results[0].pose.pose.position) == pytest.approx(xyz(person.position))
    assert 0.03 < solid.results[0].pose.covariance[
        0
    ] ** 0.5 < 0.15 and solid.bbox.size.z == pytest.approx(person.height)

    (body,) = robot.heard["tracked"][-1].ids
    frames = {name: each.transform for name, each in frames_heard(robot).items()}
    assert xyz(frames["person_1"].translation) == pytest.approx(xyz(person.position))
    assert frames[f"head_{body}"].translation.z - frames[
        f"body_{body}"
    ].translation.z == pytest.approx(0.66, abs=0.05)
    turn = frames[f"body_{body}"].rotation
    axes = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix()
    assert axes[1, 0] < -0.9 and axes[2, 2] > 0.98  # x is the way that they walk, and z is up
    match = robot.heard["candidate_matches"][-1]
    assert (match.id1, match.id1_type, match.id2_type) == (body, 3, 1) and match.confidence >= 0.5
    assert body.isalnum() and match.id2.isalnum() and match.id2[0].isalpha()
    robot.listen(NormalizedRegionOfInterest2D, f"/humans/bodies/{body}/roi", "roi")
    robot.listen(Image, f"/humans/bodies/{body}/cropped", "cropped")
    robot.until(
        lambda: robot.heard["roi"] and robot.heard["cropped"], lambda: robot.send(clip("red")[19])
    )
    region = robot.heard["roi"][-1]
    assert 480 * (region.ymax - region.ymin) == pytest.approx(
        robot.heard["cropped"][-1].height, abs=15
    )
    robot.until(
        lambda: (
            not robot.heard["tracked"][-1].ids
            and robot.heard["candidate_matches"][-1].confidence == 0
        )
    )


def test_a_missing_message_package_gives_one_line(robot, monkeypatch):
    stand_ins = str(Path(sys.modules["hri_msgs"].__file__).parents[1])
    if "stand_ins" not in stand_ins or stand_ins not in sys.modules["tf2_msgs"].__file__:
        pytest.skip("the real packages are installed, and cannot be hidden")
    paths = [path for path in os.environ["PYTHONPATH"].split(":") if path != stand_ins]
    monkeypatch.setenv("PYTHONPATH", ":".join(paths))
    assert robot.start(outputs__tf="true").wait(60) == 1
    # Kilted's middleware adds a warning of its own.
    assert [line for line in robot.log.read_text().splitlines() if "[rmw_" not in line] == [
        "error: outputs.tf needs the tf2_msgs package: install ros-$ROS_DISTRO-tf2-msgs"
    ]
    robot.start()
    robot.connect()
    assert robot.play(clip("red")[8:14]) == [1] and robot.log.read_text().count("vision_msgs") == 1


def test_auto_lists_the_choices_and_takes_the_only_camera(robot):
    def twice(messages):
        return [
            (f"{side}/{topic}", message)
            for side in ("left", "right")
            for topic, message in messages
        ]

    robot.driver, robot.change = "oak", twice
    robot.send(GAP[0])
    robot.start(camera__driver="auto")
    status = robot.diagnosis("several cameras", lambda: robot.send(GAP[0]))
    assert "/right/oak/rgb/image_raw with /right/oak/stereo/image_raw" in status.message
    robot.stop_driver()
    robot.change = lambda messages: twice(messages)[: len(messages)]
    robot.connect()
    assert robot.play(clip("red")[8:16]) == [1]
    assert robot.heard["people"][-1].people[0].position.z == pytest.approx(3, abs=0.15)
