import re
import subprocess
import sys
from pathlib import Path

import cv2
import pytest

pytest.importorskip("rclpy", reason="ROS is not at hand: run ./dev test")

from geometry_msgs.msg import Twist

from reid_ros.srv import NamePerson
from test.scenes import ROOT, clip


def test_the_demo(robot, tmp_path):
    command = [
        sys.executable,
        ROOT / "demo/run.py",
        "--rate",
        "2",
        "--video",
        tmp_path / "demo.mp4",
    ]
    out = subprocess.check_output(command, text=True, timeout=180)
    assert re.search(r"^9 of 9 decisions were right", out, re.M), out
    assert cv2.VideoCapture(str(tmp_path / "demo.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) > 100


def test_the_greeter_and_the_follower(robot):
    robot.start()
    robot.listen(Twist, "/cmd_vel", "drive")
    examples = [
        robot.run(sys.executable, ROOT / "examples/greeter.py"),
        robot.run(sys.executable, ROOT / "examples/follower.py", "Ada"),
    ]
    robot.until(
        lambda: robot.heard["drive"] and robot.node.count_subscribers("/reid/identity") == 2
    )
    robot.connect()
    robot.play(clip("red")[::2])
    robot.play(clip("empty") * 14)
    robot.call(NamePerson, "/reid/name_person", person_id=1, name="Ada")
    robot.play(clip("yellow"))
    assert not any(command.linear.x for command in robot.heard["drive"])
    robot.play(clip("red")[:12])
    # She is to the left.
    robot.until(lambda: any(c.linear.x > 0 and c.angular.z > 0 for c in robot.heard["drive"]))
    robot.until(
        lambda: (
            robot.heard["drive"][-1].linear.x == 0 and "Welcome back, Ada!" in robot.log.read_text()
        )
    )
    assert [robot.interrupt(example) for example in examples] == [0, 0]


def test_the_follower_keeps_up_with_the_operator_through_a_turn_and_a_crossing(robot, tmp_path):
    command = [
        sys.executable,
        "-m",
        "demo.follow",
        "--seconds",
        "14",
        "--video",
        tmp_path / "follow.mp4",
    ]
    out = subprocess.check_output(command, text=True, timeout=180, cwd=ROOT)
    assert re.search(r"ends behind the operator, who walked [4-9] m.* at most 0\.[0-5] s", out), out
    assert cv2.VideoCapture(str(tmp_path / "follow.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) > 100


def test_the_receptionist_meets_someone_and_finds_them_among_others(robot):
    def ask(task, frame):
        process = robot.run(sys.executable, ROOT / "examples/receptionist.py", task, "Ada", "King")
        robot.until(lambda: process.poll() is not None, lambda: robot.send(frame))
        return robot.log.read_text().splitlines()[-1]

    robot.start()
    robot.connect()
    assert ask("meet", clip("red")[16]) == "Welcome, Ada King."
    robot.play(clip("empty") * 8 + clip("both_back")[:22])
    assert re.fullmatch(
        r"Ada King is 3\.\d m ahead and 0\.\d m to the right\.", ask("find", clip("both_back")[22])
    )


def test_the_viewer(robot, bridge, tmp_path):
    where = str(Path(sys.modules["cv_bridge"].__file__).parents[1])
    script = (
        f"import runpy, sys; sys.path.append({where!r}); runpy.run_path(sys.argv.pop(1), "
        "run_name='__main__')"
    )
    robot.start()
    viewer = robot.run(
        sys.executable, "-c", script, ROOT / "examples/viewer.py", tmp_path / "view.png"
    )
    robot.until((tmp_path / "view.png").exists, lambda: robot.send(clip("red")[16]))
    robot.wait(1)
    robot.interrupt(viewer)
    assert cv2.imread(str(tmp_path / "view.png")).shape == (480, 640, 3)
