"""Random transitions, services and parameters, sent to the real node while frames flow."""

import random
from itertools import cycle

import pytest

pytest.importorskip("rclpy", reason="ROS is not at hand: run ./dev test")

from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState
from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.parameter import Parameter
from std_srvs.srv import SetBool, Trigger

from reid_ros.settings import SPECS
from reid_ros.srv import ForgetPerson, KeepPerson, ListPeople, MergePeople, NamePerson
from test.ros.test_node import set_parameter
from test.scenes import clip

VALUES = [
    0,
    1,
    -1,
    0.5,
    3600,
    1e300,
    float("nan"),
    True,
    "",
    "none",
    "a b/\n",
    "x" * 5000,
    [1, 2],
    "histogram",
    "/no/x",
]
TRANSITIONS = [Transition(id=k) for k in (0, 1, 1, 2, 3, 3, 3, 4, 8, 10, 31, 255)]
TRANSITIONS += [
    Transition(label=label)
    for label in ("configure", "activate", "cleanup", "transition_success", "?")
]


def test_the_node_never_dies_and_each_refusal_says_why(robot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a random gallery.path is a file here
    rng, frames, clients = random.Random(0), cycle(clip("red")[::2] + clip("crossing")[::2]), {}
    node = robot.start(gallery__path=tmp_path / "people.db")
    robot.connect()

    def call(kind, name, /, **fields):
        if name not in clients:
            clients[name] = robot.node.create_client(kind, f"/reid/{name}")
        robot.until(clients[name].service_is_ready)
        # A reply can be lost while a service that has just been made is still discovering its
        # client.
        for _ in range(20):
            future = clients[name].call_async(kind.Request(**fields))
            robot.executor.spin_until_future_complete(future, 2)
            assert node.poll() is None, robot.log.read_text()
            if future.done():
                return future.result()
        pytest.fail(f"no reply from {name}")

    def set_value(key, value):
        (result,) = call(
            SetParameters,
            "set_parameters",
            parameters=[Parameter(key, value=value).to_parameter_msg()],
        ).results
        assert result.successful or result.reason

    def somebody():
        return rng.choice([0, 1, 1, 2, 3, 2**64 - 1])

    for _ in range(250):
        robot.send(next(frames))
        action, state = rng.random(), call(GetState, "get_state").current_state.label
        if action < 0.3:
            lines = robot.log.read_text().count("\n")
            if not call(ChangeState, "change_state", transition=rng.choice(TRANSITIONS)).success:
                robot.until(lambda lines=lines: robot.log.read_text().count("\n") > lines)
                set_value(*rng.choice([(key, spec.default) for key, spec in SPECS.items()]))
        elif action < 0.55:
            key = rng.choice(list(SPECS))
            set_value(key, rng.choice(VALUES))
            if state == "unconfigured":
                call(ChangeState, "change_state", transition=Transition(label="configure"))
                set_value(key, SPECS[key].default)
        elif state != "unconfigured":
            kind, name, fields = rng.choice(
                [
                    (
                        NamePerson,
                        "name_person",
                        {"person_id": somebody(), "name": rng.choice(["Ada", "x" * 999])},
                    ),
                    (
                        KeepPerson,
                        "keep_person",
                        {"person_id": somebody(), "keep": rng.random() < 0.5},
                    ),
                    (
                        MergePeople,
                        "merge_people",
                        {"person_id": somebody(), "merged_into": somebody()},
                    ),
                    (ForgetPerson, "forget_person", {"person_id": somebody()}),
                    (SetBool, "pause_enrolment", {"data": rng.random() < 0.2}),
                    (Trigger, "forget_everyone", {}),
                ]
            )
            reply = call(kind, name, **fields)
            assert reply.success or reply.message
    assert call(ChangeState, "change_state", transition=Transition(label="shutdown")).success
    assert not call(ChangeState, "change_state", transition=Transition(label="configure")).success
    log = robot.log.read_text()
    assert robot.interrupt(node) == 0 and "Traceback" not in log and "refused the transition" in log


def test_a_name_leaves_kept_alone_and_the_node_shows_its_files_expiry(robot, tmp_path):
    node = robot.start(gallery__path=tmp_path / "people.db", gallery__expiry=86_400)
    robot.connect()
    assert robot.play(clip("red")[4:16]) == [1]
    assert robot.call(NamePerson, "/reid/name_person", person_id=1, name="Ad", keep=True).success
    assert robot.call(NamePerson, "/reid/name_person", person_id=1, name="Ada").success
    robot.interrupt(node)
    robot.start("-r", "__node:=again", gallery__path=tmp_path / "people.db")
    assert [(p.name, p.kept) for p in robot.call(ListPeople, "/again/list_people").people] == [
        ("Ada", True)
    ]
    assert (
        robot.call(GetParameters, "/again/get_parameters", names=["gallery.expiry"])
        .values[0]
        .double_value
        == 86_400
    )
    assert robot.call(KeepPerson, "/again/keep_person", person_id=1, keep=False).success
    assert not robot.call(ListPeople, "/again/list_people").people[0].kept


def test_a_camera_in_a_network_refuses_the_gallerys_settings(robot):
    robot.start(gallery__node="/reid_gallery")
    result = set_parameter(robot, "gallery.enrol", False)
    assert not result.successful and "set it on /reid_gallery" in result.reason


def test_a_failure_to_activate_names_its_cause(robot):
    assert robot.start(camera__color_topic="'not a topic'").wait(60) == 1
    assert "not a topic" in robot.log.read_text() and "Traceback" not in robot.log.read_text()
