"""The real node, in its own process, over real DDS."""

import subprocess
import time

import pytest

pytest.importorskip("rclpy", reason="ROS is not at hand: run ./dev test")

from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.srv import DescribeParameters, SetParameters
from rclpy.parameter import Parameter
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image
from std_srvs.srv import SetBool, Trigger
from visualization_msgs.msg import MarkerArray

from reid_ros.msg import IdentityEvent, PersonIdentity
from reid_ros.ros.messages import MESSAGES
from reid_ros.srv import ForgetPerson, ListPeople, MergePeople, NamePerson
from reid_ros.streams.decode import seconds
from test.scenes import ROOT, clip

GAP = clip("empty") * 14


def set_parameter(robot, name, value):
    return robot.call(
        SetParameters,
        "/reid/set_parameters",
        parameters=[Parameter(name, value=value).to_parameter_msg()],
    ).results[0]


def events(robot, kind):
    return [event.person_id for event in robot.heard["events"] if event.type == kind]


def test_a_stock_kinect_a_return_a_stranger_and_an_expiry(robot):
    sent = {}
    robot.change = lambda messages: sent.update(messages) or messages
    node = robot.start()
    robot.connect()
    color, depth = sent["kinect/image_raw"].header, sent["kinect/depth/image_raw"].header
    assert (seconds(color.stamp), color.frame_id, depth.frame_id) == (0, "", "kinect_depth")
    assert sent["kinect/depth/camera_info"].k[0] == pytest.approx(587.046)

    assert robot.play(clip("red") + GAP) == [1]
    assert robot.play(clip("yellow") + GAP) == [2]
    assert robot.play(clip("red") + GAP) == [1]
    assert set_parameter(robot, "gallery.expiry", 3).successful
    # With no frames arriving.
    robot.until(lambda: sorted(events(robot, IdentityEvent.EXPIRED)) == [1, 2])
    assert robot.play(clip("red")[:20]) == [3]

    new, back = PersonIdentity.NEW, PersonIdentity.REIDENTIFIED
    assert [(m.status, m.person_id) for m in robot.heard["identity"]] == [
        (new, 1),
        (new, 2),
        (back, 1),
        (new, 3),
    ]
    assert events(robot, IdentityEvent.LEFT) == [1, 2, 1]
    (last,) = robot.heard["people"][-1].people
    assert (last.header.frame_id, seconds(last.header.stamp), last.camera) == (
        "kinect_rgb",
        robot.time,
        "camera",
    )
    assert (last.position.z, last.height) == pytest.approx(
        (3.0, 1.83), abs=0.1
    ) and 300 < last.roi.height < 350
    assert robot.interrupt(node) == 0 and "Traceback" not in robot.log.read_text()


def test_parameters_are_described_and_bad_values_are_refused(robot):
    robot.start()
    (described,) = robot.call(
        DescribeParameters, "/reid/describe_parameters", names=["match.accept"]
    ).descriptors
    assert described.description and described.floating_point_range[0].to_value == 1
    for name, value, reason in [
        ("match.accept", 1.5, "range"),
        ("match.accept", "high", "must be a number"),
        ("match.accept", 0.01, "must not exceed"),
        ("detector.model", "hog", "cannot change while running"),
    ]:
        result = set_parameter(robot, name, value)
        assert not result.successful and reason in result.reason


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("gallery.expiery:=3", "did you mean"),
        ("detector.model:=/no/such.onnx", "no such model file"),
    ],
)
def test_a_bad_setting_stops_the_node_with_one_line(setting, cause):
    done = subprocess.run(
        ["reid_node", "--ros-args", "-p", setting], capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1


def test_services_the_debug_image_and_markers_with_a_stored_gallery(robot, tmp_path):
    name = "Zoë {0} %s 李"
    node = robot.start(gallery__path=tmp_path / "people.db")
    robot.listen(Image, "/reid/debug_image", "image")
    robot.listen(MarkerArray, "/reid/markers", "markers")
    robot.connect()
    assert robot.play(clip("red")[::2] + clip("yellow")[::2] + GAP) == [1, 2]
    assert robot.call(NamePerson, "/reid/name_person", person_id=1, name=name, keep=True).success
    assert "nobody" in robot.call(ForgetPerson, "/reid/forget_person", person_id=9).message
    node.kill()
    node.wait()

    robot.start(
        "-r",
        "__node:=again",
        "-r",
        "~/people:=/reid/people",
        "-r",
        "~/markers:=/reid/markers",
        gallery__path=tmp_path / "people.db",
    )
    robot.connect()
    assert robot.call(SetBool, "/again/pause_enrolment", data=True).success
    assert robot.play(clip("crossing")[::2] + GAP + clip("red")[:20]) == [1]
    robot.until(
        lambda: any(
            marker.text == f"#1 {name}" for m in robot.heard["markers"] for marker in m.markers
        )
    )
    assert (robot.heard["image"][-1].width, robot.heard["image"][-1].encoding) == (640, "rgb8")
    assert robot.call(MergePeople, "/again/merge_people", person_id=1, merged_into=2).success
    assert [
        (p.person_id, p.name, p.kept) for p in robot.call(ListPeople, "/again/list_people").people
    ] == [(2, name, True)]
    assert robot.call(Trigger, "/again/forget_everyone").success
    assert name.encode() not in (tmp_path / "people.db").read_bytes()


def test_the_lifecycle_can_be_managed(robot):
    def change(transition):
        return robot.call(
            ChangeState, "/reid/change_state", transition=Transition(id=transition)
        ).success

    robot.start(autostart="false")
    robot.diagnosis("not active", lambda: robot.send(clip("empty")[0]))
    assert not robot.heard["people"] and set_parameter(robot, "camera.name", "hall").successful
    assert change(Transition.TRANSITION_CONFIGURE) and change(Transition.TRANSITION_ACTIVATE)
    robot.connect()
    assert robot.play(clip("red")[:18]) == [1] and robot.heard["identity"][0].camera == "hall"
    assert change(Transition.TRANSITION_DEACTIVATE)
    robot.until(lambda: events(robot, IdentityEvent.LEFT))
    assert (
        change(Transition.TRANSITION_CLEANUP)
        and change(Transition.TRANSITION_CONFIGURE)
        and change(Transition.TRANSITION_ACTIVATE)
    )
    robot.connect()
    assert robot.play(clip("yellow")[:18]) == [1]


def test_a_loop_and_a_clock_set_forward_expire_nobody(robot):
    robot.start(gallery__expiry=60)
    robot.connect()
    for jump in (0, -500, 86_400):
        robot.time += jump
        assert robot.play(clip("red")[4:20]) == [1]
    assert len({message.track_id for message in robot.heard["identity"]}) == 3
    assert 0 < robot.time - seconds(robot.heard["identity"][-1].first_seen) < 60


def test_sim_time_pauses_jumps_and_runs(robot):
    clock = robot.node.create_publisher(Clock, "/clock", 10)

    def tick(frame, step=1 / 8):
        clock.publish(Clock(clock=MESSAGES.time(robot.time)))
        robot.time += step - 1 / 8
        return frame

    robot.start(use_sim_time="true", gallery__expiry=2)
    robot.until(clock.get_subscription_count)
    robot.connect()
    assert robot.play(map(tick, clip("red")[4:20])) == [1]
    robot.wait(3)  # paused
    for jump in (-500, 86_400):
        robot.time += jump
        assert robot.play(map(tick, clip("red")[10:20])) == [1]
    assert not events(robot, IdentityEvent.EXPIRED)
    robot.until(lambda: events(robot, IdentityEvent.EXPIRED), lambda: tick(None, 1))


def test_a_slow_node_drops_frames_counts_them_and_stays_current(robot):
    robot.start("--params-file", ROOT / "config/mogelmose.yaml")
    robot.connect()
    robot.heard["people"].clear()
    for frame in clip("yellow") * 3:
        robot.send(frame)
        time.sleep(0.004)
    robot.until(lambda: robot.heard["identity"], lambda: robot.send(clip("empty")[0]))
    values = {item.key: item.value for item in robot.diagnosis("").values}
    assert int(values["frames dropped"]) > 10
