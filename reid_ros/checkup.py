"""What a few seconds of a camera's messages say about its health."""

from collections import defaultdict
from statistics import median
from typing import Any

import numpy as np

from reid_ros.camera.frame import Frame
from reid_ros.errors import InputError
from reid_ros.settings import Settings
from reid_ros.streams.decode import encoding_of, seconds
from reid_ros.streams.drivers import DRIVERS
from reid_ros.streams.pairing import OTHER_CLOCK, Pair
from reid_ros.streams.stream import CameraStream
from reid_ros.streams.topics import COLOR, DEPTH, Camera, base_topic, matching_preset
from reid_ros.survey import survey

SAMPLES = 12
SAMPLE_INTERVAL = 0.3  # seconds
ACCEPTABLE_LOSS = 0.1


class Checkup:
    """Give it messages, and then ask for its findings."""

    def __init__(self, camera: Camera, settings: Settings) -> None:
        self.stream = CameraStream(camera, settings)
        self._topics = camera.topics
        self._settings = settings
        self._times: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self._encodings: dict[str, str] = {}
        self._pairs: list[Pair] = []
        self._offsets: list[float] = []

    def add(self, role: str, message: Any, arrival: float) -> None:
        """Takes a message from one of the camera's topics."""
        self._times[role].append((seconds(message.header.stamp), arrival))
        if role in (COLOR, DEPTH):
            self._encodings[role] = encoding_of(message)
        for color, depth in self.stream.add(role, message, arrival):
            if depth and color.stamp and depth.stamp:
                self._offsets.append(depth.stamp - color.stamp)
            if not self._pairs or color.time - self._pairs[-1][0].time > SAMPLE_INTERVAL:
                self._pairs = [*self._pairs[1 - SAMPLES :], (color, depth)]

    def findings(self) -> dict[str, Any]:
        """What was measured, the `problems` in words, and the `launch` line."""
        flows = {role: self._flow(role) for role in self._topics}
        problems = [text for role, flow in flows.items() if (text := _flow_problem(role, flow))]
        if DEPTH not in self._topics:
            problems.append(
                "there is no depth topic: position and height will be NaN, and detection weaker"
            )
        frames, faults = self._frames()
        found, more_problems = survey(frames, self._settings)
        offset = median(self._offsets or [np.nan])
        return {
            "streams": flows,
            "pairing": "by stamp" if abs(offset) <= OTHER_CLOCK else "by arrival",
            "stamp_offset": offset,
            **found,
            "problems": problems + faults + more_problems,
            "launch": self._launch_line(),
        }

    def _flow(self, role: str) -> dict[str, Any]:
        stamps, arrivals = np.reshape(self._times[role], (-1, 2)).T
        flow = {
            "topic": self._topics[role],
            "messages": len(stamps),
            "encoding": self._encodings.get(role, ""),
            "rate": np.nan,
            "loss": np.nan,
            "stamped": bool(stamps.any()),
        }
        if len(stamps) and np.ptp(arrivals):
            # camera_info is small enough to get through, so it shows how many images were sent.
            sent = max(len(self._times[f"{role} camera_info"]), _sent_by_gaps(stamps), 1)
            flow["rate"] = float((len(arrivals) - 1) / np.ptp(arrivals))
            flow["loss"] = float(max(1 - (len(stamps) + 1) / sent, 0))
        return flow

    def _frames(self) -> tuple[list[Frame], list[str]]:
        frames = []
        faults: dict[str, None] = {}
        pairs = self._pairs + self.stream.pairing.due(np.inf)[-1:]
        for pair in pairs:
            try:
                capture = self.stream.decode(pair)
            except InputError as error:
                # TF is kept for only so long, and may have begun after the first images.
                if pair is pairs[-1] or not self._settings.target_frame:
                    faults[str(error)] = None
                continue
            frames.append(capture.frame)
            faults.update(dict.fromkeys(capture.faults))
        return frames, list(faults)

    def _launch_line(self) -> str:
        start = "ros2 launch reid_ros reid.launch.py"
        color = base_topic(self._topics[COLOR])
        depth = base_topic(self._topics.get(DEPTH, "none"))
        preset = matching_preset(color, depth, self._settings.camera.driver)
        if not preset:
            return f"{start} color_topic:={color} depth_topic:={depth}"
        namespace = color.removesuffix(DRIVERS[preset].color_topic).rstrip("/")
        return f"{start} camera:={preset}" + (f" namespace:={namespace}" if namespace else "")


def _sent_by_gaps(stamps: np.ndarray) -> float:
    if not stamps.all():
        return 0.0
    steps = np.diff(stamps)
    return np.round(steps / max(np.median(steps), 1e-6)).clip(1, 30).sum() + 1


def _flow_problem(role: str, flow: dict[str, Any]) -> str:
    if not flow["messages"]:
        return f"nothing arrives on {flow['topic']}"
    if flow["loss"] > ACCEPTABLE_LOSS and role in (COLOR, DEPTH):
        return (
            f"{flow['loss']:.0%} of the images on {flow['topic']} are lost: start the driver with "
            "FASTRTPS_DEFAULT_PROFILES_FILE set to reid_ros's config/fastdds_large_images.xml"
        )
    return ""
