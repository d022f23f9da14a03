"""Runs the real node and a player, and checks each decision against the recording's labels."""

import argparse
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import rclpy
from rclpy.node import Node
from sensor_msgs.msg import Image

from reid_ros.evaluation.labels import Labels, corners
from reid_ros.msg import PersonIdentity
from reid_ros.outputs.video_writer import VideoWriter
from reid_ros.people.boxes import iou
from reid_ros.recordings.reading import open_recording
from reid_ros.ros.context import command_node
from reid_ros.settings import Settings
from reid_ros.streams.decode import decode_color, seconds

RECORDING = Path(__file__).parent / "recording"
LOOKS = {1: "red top", 2: "yellow jacket", 3: "blue stripes", 4: "green top", 5: "grey coat"}


class Judge:
    def __init__(self) -> None:
        self.labels = Labels.beside(RECORDING)
        self.stamps = np.array(
            [capture.frame.stamp for capture in open_recording(RECORDING, Settings().camera)]
        )
        self.first_id: dict[int, int] = {}
        self.right = 0
        self.total = 0

    def __call__(self, message: PersonIdentity) -> None:
        stamp = seconds(message.header.stamp)
        roi = message.roi
        people = self.labels.rows[
            self.labels.rows[:, 0] == 1 + np.abs(self.stamps - stamp).argmin()
        ]
        box = np.array(
            [[roi.x_offset, roi.y_offset, roi.x_offset + roi.width, roi.y_offset + roi.height]]
        )
        who = int(people[iou(box, corners(people)).argmax(), 1]) if len(people) else 0
        if message.status == PersonIdentity.AMBIGUOUS:
            said = "not sure yet"
            verdict = ""
        else:
            new = message.status == PersonIdentity.NEW
            right = who > 0 and (
                who not in self.first_id if new else self.first_id.get(who) == message.person_id
            )
            self.first_id.setdefault(who, message.person_id)
            self.right = self.right + right
            self.total = self.total + 1
            away = stamp - seconds(message.last_seen)
            said = (
                f"#{message.person_id} is new"
                if new
                else f"#{message.person_id} is back after {away:.0f} s"
            )
            verdict = "right" if right else "WRONG"
        print(
            f"{stamp - self.stamps[0]:5.1f} s  {LOOKS.get(who, 'nobody'):14} {said:24} {verdict}",
            flush=True,
        )


def spin(node: Node, process: subprocess.Popen[bytes], limit: float) -> None:
    deadline = time.monotonic() + limit
    while process.poll() is None and time.monotonic() < deadline:
        rclpy.spin_once(node, timeout_sec=0.1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev demo", description=__doc__)
    parser.add_argument("--video", type=Path, default=Path("demo.mp4"))
    parser.add_argument("--rate", default="1", help="times real speed")
    args = parser.parse_args()
    judge = Judge()
    video = VideoWriter(args.video)
    print(
        f"Five simulated people pass a Kinect in {judge.stamps[-1] - judge.stamps[0]:.0f} s; "
        "four of them come back.",
        flush=True,
    )
    with command_node("reid_demo") as node:
        node.create_subscription(PersonIdentity, "/reid/identity", judge, 100)
        node.create_subscription(
            Image,
            "/reid/debug_image",
            lambda m: video.add(seconds(m.header.stamp), decode_color(m)),
            10,
        )
        processes = [subprocess.Popen(["reid_node", "--ros-args", "--log-level", "fatal"])]
        try:
            while processes[0].poll() is None and not node.count_publishers("/reid/identity"):
                spin(node, processes[0], 0.1)
            processes.append(
                subprocess.Popen(
                    ["reid-ros", "play", RECORDING, "--rate", args.rate, "--wait", "30"],
                    stderr=subprocess.PIPE,
                )
            )
            spin(node, processes[1], float("inf"))
            spin(node, processes[0], 0.5)
        except KeyboardInterrupt:
            sys.exit(130)
        finally:
            for process in processes:
                process.send_signal(signal.SIGINT)
                if (complaint := process.communicate()[1]) and process.returncode > 0:
                    sys.stderr.write(complaint.decode())
            video.close()
    if not judge.total or any(process.returncode for process in processes):
        sys.exit("The demo did not run to its end.")
    print(
        f"{judge.right} of {judge.total} decisions were right. The annotated video is {args.video}"
    )


if __name__ == "__main__":
    main()
