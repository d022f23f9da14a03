"""The real node and examples/follower.py drive a simulated robot after someone, over DDS."""

import argparse
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import rclpy
from geometry_msgs.msg import Twist
from rclpy.node import Node
from sensor_msgs.msg import Image

from demo.course import RATE, Course
from reid_ros.msg import Target
from reid_ros.outputs.video_writer import VideoWriter
from reid_ros.ros.context import command_node
from reid_ros.ros.imitation import as_published
from reid_ros.ros.player import Player
from reid_ros.streams.decode import decode_color, seconds
from reid_ros.streams.drivers import DRIVERS

ROOT = Path(__file__).parents[1]
START_UP = 60.0  # seconds
ANSWER = 1.0  # seconds for which the world waits for the node and the follower


class Loop:
    """The world moves on only once the follower has answered, so a busy machine changes nothing."""

    def __init__(self, node: Node, course: Course) -> None:
        self._node = node
        self._course = course
        self._player = Player(node, wait=0)
        self._target: Any = None
        self._command: Twist | None = None
        node.create_subscription(Target, "reid/target", lambda m: setattr(self, "_target", m), 10)
        node.create_subscription(Twist, "cmd_vel", lambda m: setattr(self, "_command", m), 10)

    def _spin_until(self, done: Callable[[], object], patience: float) -> None:
        deadline = time.monotonic() + patience
        while not done() and time.monotonic() < deadline:
            rclpy.spin_once(self._node, timeout_sec=0.02)

    def _show(self) -> None:
        messages = as_published(self._course.frame(), DRIVERS["realsense"])
        self._player.prepare(messages)
        self._target = None
        self._command = None
        self._player.publish(messages)
        self._spin_until(lambda: self._target and self._command, ANSWER)

    def lock_on(self) -> None:
        """The operator stands in front of the robot until the follower has taken them."""
        deadline = time.monotonic() + START_UP
        while not (self._target and self._target.state == Target.VISIBLE):
            if time.monotonic() > deadline:
                sys.exit("The follower did not lock on to anyone.")
            self._show()
            self._course.time += 1 / RATE
            time.sleep(1 / RATE)

    def run(self, duration: float) -> None:
        """For so many simulated seconds."""
        for _ in range(round(duration * RATE)):
            self._show()
            visible = self._target and self._target.state == Target.VISIBLE
            place = self._target.person.position if visible else None
            self._course.judge(place and (place.x, place.y, place.z))
            command = self._command or Twist()
            self._course.step(command.linear.x, command.angular.z)


def drive(seed: int, duration: float, video: Path | None) -> Course:
    """One run, with a node and a follower of its own."""
    course = Course(seed)
    namespace = f"/follow_{os.getpid()}_{seed}"
    ros = ["--ros-args", "--log-level", "fatal", "-r", f"__ns:={namespace}"]
    with command_node("world", namespace) as node, ExitStack() as stack:
        if video:
            film = stack.enter_context(closing(VideoWriter(video)))
            node.create_subscription(
                Image,
                "reid/debug_image",
                lambda m: film.add(seconds(m.header.stamp), decode_color(m)),
                10,
            )
        for command in (
            ["reid_node", *ros, "-p", "camera.driver:=realsense"],
            [sys.executable, str(ROOT / "examples/follower.py"), *ros],
        ):
            process = stack.enter_context(subprocess.Popen(command))
            stack.callback(process.send_signal, signal.SIGINT)
        loop = Loop(node, course)
        loop.lock_on()
        loop.run(duration)
    return course


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev demo follow", description=__doc__)
    parser.add_argument("--video", type=Path, default=Path("follow.mp4"), help="of a single run")
    parser.add_argument("--seed", type=int, default=0, help="of the first run")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=60)
    args = parser.parse_args()
    profile = ROOT / "config/fastdds_large_images_localhost.xml"
    os.environ.setdefault("FASTRTPS_DEFAULT_PROFILES_FILE", str(profile))
    video = args.video if args.runs == 1 else None
    behind = 0
    for seed in range(args.seed, args.seed + args.runs):
        course = drive(seed, args.seconds, video)
        behind += course.behind_operator
        ending = "ends behind the operator" if course.behind_operator else "has LOST the operator"
        print(
            f"Run {seed}: the robot {ending}, who walked {course.operator.walked:.0f} m. "
            f"It followed someone else for at most {course.longest_wrong:.1f} s.",
            flush=True,
        )
    print(
        f"The video is {video}" if video else f"{behind} of {args.runs} ended behind the operator."
    )


if __name__ == "__main__":
    main()
