"""What a few seconds of a camera's messages say about its health."""

from collections import defaultdict
from statistics import median
from typing import Any

import numpy as np

from reid_ros.camera.floor import FloorFinder
from reid_ros.camera.scene import Scene
from reid_ros.errors import InputError
from reid_ros.streams.decode import encoding_of, seconds
from reid_ros.streams.drivers import DRIVERS, Driver
from reid_ros.streams.pairing import OTHER_CLOCK, Pair
from reid_ros.streams.stream import CameraStream
from reid_ros.streams.topics import COLOR, DEPTH, base_topic, matching_preset

SAMPLES = 12
ACCEPTABLE_LOSS = 0.1


class Checkup:
    def __init__(self, topics: dict[str, str], driver: Driver) -> None:
        self.topics, self._stream = topics, CameraStream(driver, DEPTH in topics)
        self._times: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self._encodings: dict[str, str] = {}
        self._pairs: list[Pair] = []
        self._offsets: list[float] = []
        self.problems: list[str] = []

    def add(self, role: str, message: Any, arrival: float) -> None:
        self._times[role].append((seconds(message.header.stamp), arrival))
        if role in (COLOR, DEPTH):
            self._encodings[role] = encoding_of(message)
        for color, depth in self._stream.add(role, message, arrival):
            if depth and color.stamp and depth.stamp:
                self._offsets.append(depth.stamp - color.stamp)
            if not self._pairs or color.time - self._pairs[-1][0].time > 0.3:
                self._pairs = [*self._pairs[1 - SAMPLES :], (color, depth)]

    def findings(self) -> dict[str, Any]:
        self._pairs += self._stream.pairing.due(np.inf)[-1:]
        found: dict[str, Any] = {"streams": {role: self._flow(role) for role in self.topics}}
        if DEPTH not in self.topics:
            self.problems.append("there is no depth topic: position and height will be NaN, and detection weaker")
        found["pairing"] = "by arrival" if not self._offsets or abs(median(self._offsets)) > OTHER_CLOCK else "by stamp"
        found["stamp_offset"] = median(self._offsets or [np.nan])
        return found | self._pictures()

    def _flow(self, role: str) -> dict[str, Any]:
        topic, (stamps, arrivals) = self.topics[role], np.reshape(self._times[role], (-1, 2)).T
        flow: dict[str, Any] = {"topic": topic, "messages": len(stamps), "encoding": self._encodings.get(role, "")}
        flow |= {"rate": np.nan, "loss": np.nan, "stamped": bool(stamps.any())}
        if not len(stamps):
            self.problems.append(f"nothing arrives on {topic}")
        elif np.ptp(arrivals):
            flow["rate"] = float((len(arrivals) - 1) / np.ptp(arrivals))
            # camera_info is small enough to get through, so it shows how many images were sent; so do gaps.
            steps = np.diff(stamps if stamps.all() else arrivals)
            by_gaps = np.round(steps / max(np.median(steps), 1e-6)).clip(1, 30).sum() + 1 if stamps.all() else 0
            flow["loss"] = float(
                max(1 - (len(stamps) + 1) / max(len(self._times[f"{role} camera_info"]), by_gaps, 1), 0)
            )
        if flow["loss"] > ACCEPTABLE_LOSS and role in (COLOR, DEPTH):
            self.problems.append(
                f"{flow['loss']:.0%} of the images on {topic} are lost: start the driver with "
                "FASTRTPS_DEFAULT_PROFILES_FILE set to reid_ros's config/fastdds_large_images.xml"
            )
        return flow

    def _pictures(self) -> dict[str, Any]:
        found: dict[str, Any] = {"size": None, "registered": None, "depth_known": np.nan, "camera_height": np.nan}
        finder, faults = FloorFinder(), set()
        for pair in self._pairs:
            try:
                frame = self._stream.decode(pair).frame
            except InputError as error:
                faults.add(str(error))
                continue
            found["size"] = f"{frame.color.shape[1]}×{frame.color.shape[0]}"
            if frame.depth is not None:
                found |= {"registered": not frame.depth_intrinsics, "depth_known": float(np.mean(frame.depth > 0))}
                if frame.intrinsics and (floor := finder.update(Scene(frame), pair[0].time)):
                    found |= {"camera_height": floor.height, "camera_pitch": float(np.degrees(np.arcsin(-floor.up[2])))}
        self.problems += sorted(faults | {self._stream.calibration_fault} - {""})
        if found["depth_known"] < 0.1:
            self.problems.append(
                "depth is almost all holes: the camera may be covered, in sunlight, or too close to a wall"
            )
        elif found["registered"] is not None and np.isnan(found["camera_height"]):
            self.problems.append("no floor is in view, so height will be NaN: tilt the camera down")
        return found

    def launch_line(self, preferred: str) -> str:
        color, depth = base_topic(self.topics[COLOR]), base_topic(self.topics.get(DEPTH, "none"))
        if DEPTH in self.topics and (preset := matching_preset(color, depth, preferred)):
            namespace = color.removesuffix(DRIVERS[preset].color_topic).rstrip("/")
            return f"ros2 launch reid_ros reid.launch.py camera:={preset}" + (
                f" namespace:={namespace}" if namespace else ""
            )
        return f"ros2 launch reid_ros reid.launch.py color_topic:={color} depth_topic:={depth}"
