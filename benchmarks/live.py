"""The real node over DDS at 30 Hz: python -m benchmarks.live"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import CompressedImage, Image
from tabulate import tabulate
from visualization_msgs.msg import MarkerArray

from benchmarks import scenes
from reid_ros.camera.frame import Frame
from reid_ros.msg import PersonIdentityArray
from reid_ros.ros.context import command_node
from reid_ros.ros.imitation import as_published
from reid_ros.ros.messages import MESSAGES, image_message, info_message, message_class
from reid_ros.ros.packages import optional
from reid_ros.ros.player import Player
from reid_ros.srv import FollowPerson
from reid_ros.streams.decode import decode_color, decode_depth, seconds
from reid_ros.streams.drivers import DRIVERS

RATE = 30
SECONDS = 12
PROFILE = Path(__file__).parents[1] / "config/fastdds_large_images_localhost.xml"
Published = list[tuple[str, Any]]


def usage(pid: int) -> tuple[float, float]:
    """CPU seconds, and peak resident megabytes."""
    stat = Path(f"/proc/{pid}/stat").read_text().split()
    status = Path(f"/proc/{pid}/status").read_text()
    return (int(stat[13]) + int(stat[14])) / os.sysconf("SC_CLK_TCK"), int(
        status.split("VmHWM:")[1].split()[0]
    ) / 1024


def published(frame: Frame, own_size: bool = False) -> Published:
    messages = as_published(frame, DRIVERS["kinect_ros2"])
    if own_size and frame.depth is not None:
        header = messages[-1][1].header
        messages[1] = messages[1][0], info_message(frame.depth_intrinsics, frame.depth, header)
        messages[-1] = messages[-1][0], image_message(frame.depth, "16UC1", header)
    return messages


def compressed(messages: Published) -> Published:
    *infos, (color_topic, color), (depth_topic, depth) = messages
    jpeg = cv2.imencode(".jpg", decode_color(color)[..., ::-1])[1]
    png = cv2.imencode(".png", decode_depth(depth))[1]
    return [
        *infos,
        (
            f"{color_topic}/compressed",
            CompressedImage(header=color.header, format="jpeg", data=jpeg.tobytes()),
        ),
        (
            f"{depth_topic}/compressedDepth",
            CompressedImage(
                header=depth.header, format="16UC1; compressedDepth", data=bytes(12) + png.tobytes()
            ),
        ),
    ]


def measure(
    frames: Sequence[Published],
    arguments: Sequence[str] = (),
    watch: Sequence[tuple[Any, str]] = (),
    follow: bool = False,
) -> list[float]:
    sent: dict[int, float] = {}
    answers: list[tuple[int, float, int]] = []
    with command_node("benchmark") as node:

        def answer(message: PersonIdentityArray) -> None:
            answers.append(
                (round(seconds(message.header.stamp) * RATE), time.monotonic(), len(message.people))
            )

        node.create_subscription(PersonIdentityArray, "/reid/people", answer, 100)
        for kind, topic in watch:
            node.create_subscription(kind, topic, lambda _: None, 1, raw=True)
        follower = node.create_client(FollowPerson, "/reid/follow")
        executor = SingleThreadedExecutor()
        player = Player(node, 0)
        executor.add_node(node)
        listener = threading.Thread(target=executor.spin, daemon=True)
        listener.start()
        player.prepare(frames[0])
        started = time.monotonic()
        first = 0
        cpu = 0.0
        tick = RATE
        stock = {
            key: value
            for key, value in os.environ.items()
            if key != "FASTRTPS_DEFAULT_PROFILES_FILE"
        }
        process = subprocess.Popen(
            ["reid_node", "--ros-args", "--log-level", "fatal", *arguments], env=stock
        )
        try:
            while (not first or tick < first + RATE * SECONDS) and process.poll() is None:
                tick += 1
                time.sleep(max(started + tick / RATE - 1 - time.monotonic(), 0))
                # Each recorded frame lasts three, so that people move at about their real speed.
                messages = frames[tick // 3 % len(frames)]
                messages[-1][1].header.stamp = MESSAGES.time(tick / RATE)
                player.publish(messages[:-1])
                sent[tick] = time.monotonic()
                player.publish(messages[-1:])
                if not first and len(answers) >= RATE:
                    if follow:
                        follower.call_async(FollowPerson.Request(nearest=True))
                    first = tick + 1
                    cpu = usage(process.pid)[0]
            used, memory = usage(process.pid)
            time.sleep(0.3)
        finally:
            process.send_signal(signal.SIGINT)
            process.wait()
            executor.shutdown()
    counted = np.array(
        [(1e3 * (when - sent[key]), people) for key, when, people in answers if key >= first]
    )
    share = len(counted) / (tick + 1 - first)
    return [
        counted[:, 1].mean(),
        100 * share,
        *np.percentile(counted[:, 0], (50, 95)),
        100 * (used - cpu) / SECONDS,
        memory,
        answers[0][1] - started,
    ]


def with_every_output(frames: Sequence[Published], folder: str) -> list[float]:
    """It needs the optional message packages, or REID_ROS_STAND_INS=1 for ./dev run."""
    topics = {
        "/reid/debug_image": "sensor_msgs/msg/Image",
        "/reid/markers": "visualization_msgs/msg/MarkerArray",
        "/reid/target": "reid_ros/msg/Target",
        "/reid/target_pose": "geometry_msgs/msg/PoseStamped",
        "/reid/roster": "reid_ros/msg/Roster",
        "/reid/visits": "reid_ros/msg/Visit",
        "/reid/detections": "vision_msgs/msg/Detection2DArray",
        "/reid/detections_3d": "vision_msgs/msg/Detection3DArray",
        "/humans/bodies/tracked": "hri_msgs/msg/IdsList",
        "/humans/candidate_matches": "hri_msgs/msg/IdsMatch",
        "/tf": "tf2_msgs/msg/TFMessage",
    }
    settings = ("outputs.tf:=true", "outputs.ros4hri:=true", f"visits.path:={folder}/visits.csv")
    arguments = [word for setting in settings for word in ("-p", setting)]
    watch = [(message_class(kind), topic) for topic, kind in topics.items()]
    return measure(frames, arguments, watch, follow=True)


def main() -> None:
    # As kinect.launch.py does for the driver.
    os.environ |= {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "FASTRTPS_DEFAULT_PROFILES_FILE": str(PROFILE),
    }
    frames = scenes.demo_frames()
    three = scenes.there_and_back(frames[scenes.THREE_PEOPLE])
    usual = [published(frame) for frame in three]
    with tempfile.TemporaryDirectory() as folder:
        cases: dict[str, Callable[[], list[float]]] = {
            "640×480": lambda: measure(usual),
            "empty room": lambda: measure([published(frames[0])]),
            "1920×1080": lambda: measure(
                [published(scenes.full_hd(frame), own_size=True) for frame in three]
            ),
            "crowd": lambda: measure([published(scenes.crowd(frame)) for frame in three]),
            "debug image and markers": lambda: measure(
                usual, watch=[(Image, "/reid/debug_image"), (MarkerArray, "/reid/markers")]
            ),
            "stored gallery": lambda: measure(usual, ["-p", f"gallery.path:={folder}/people.db"]),
            "compressed": lambda: measure([compressed(messages) for messages in usual]),
        }
        if all(map(optional, ("hri_msgs", "tf2_msgs", "vision_msgs"))):
            cases["every output"] = lambda: with_every_output(usual, folder)
        rows = [
            [name, *run()]
            for name, run in cases.items()
            if not sys.argv[1:] or name in sys.argv[1:]
        ]
    print(
        tabulate(
            rows,
            [
                "case",
                "people",
                "% processed",
                "p50 ms",
                "p95 ms",
                "% of a core",
                "MB",
                "first result s",
            ],
            floatfmt=".1f",
        )
    )


if __name__ == "__main__":
    main()
