"""Bags as recordings: finds the cameras' topics, and pairs them as the live node would."""

import logging
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from reid_ros.errors import InputError
from reid_ros.recordings.bag_reader import TRANSFORMS, BagReader
from reid_ros.recordings.source import Recording
from reid_ros.settings import Settings
from reid_ros.streams.decode import encoding_of
from reid_ros.streams.pairing import Pair
from reid_ros.streams.stream import CameraStream, Capture
from reid_ros.streams.topics import (
    COLOR,
    DEPTH,
    IMAGE_OF,
    VIEWER_STREAM,
    Camera,
    find_cameras,
    image_topics,
)
from reid_ros.streams.transforms import PATIENCE, Transforms

log = logging.getLogger(__name__)


def cameras_in(path: Path, settings: Settings) -> list["Bag"]:
    """A recording for each camera that the settings allow."""
    reader = BagReader(path)
    firsts = {topic: reader.first(topic) for topic in image_topics(reader.topics)}
    encodings = {topic: encoding_of(message) for topic, message in firsts.items() if message}
    try:
        cameras = find_cameras(reader.topics, encodings, settings.camera)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if settings.target_frame and TRANSFORMS not in reader.topics.values():
        log.warning("%s has no TF, so positions are not in %s", path, settings.target_frame)
        settings = replace(settings, target_frame="")
    return [Bag(path, reader, camera, settings) for camera in cameras]


def _viewer_frame(topic: str) -> str:
    """RealSense Viewer calls every frame 0. Its topics say which stream they belong to."""
    stream = VIEWER_STREAM.search(topic)
    return topic[: stream.end()] if stream else ""


class Bag(Recording):
    """One camera in a bag."""

    def __init__(self, path: Path, reader: BagReader, camera: Camera, settings: Settings) -> None:
        super().__init__(path)
        self.camera: Camera = camera
        self.settings = settings
        self.length = reader.counts[camera.topics[COLOR]]
        self._reader = reader
        log.info("reading %s", camera)

    def by_role(self, transforms: Transforms) -> Iterator[tuple[str, Any, float]]:
        """The camera's messages and their arrivals. TF goes to `transforms` meanwhile."""
        reader = self._reader
        tf = [topic for topic, kind in reader.topics.items() if kind == TRANSFORMS]
        static = [topic for topic in tf if topic.endswith("tf_static")]
        moving = [topic for topic in tf if topic not in static]
        # What is latched may have been recorded just after the first image.
        for _, _, message in reader.messages(static) if static else ():
            transforms.add(message.transforms, static=True)
        self._add_viewer_transforms(transforms)
        for role in sorted(self.camera.topics.keys() & IMAGE_OF.keys()):
            topic = self.camera.topics[role]
            yield role, self._framed(topic, reader.first(topic)), -inf
        for topic, arrival, message in reader.messages({*self.camera.topics.values(), *moving}):
            if topic in moving:
                transforms.add(message.transforms, static=False)
            for role in (role for role, name in self.camera.topics.items() if name == topic):
                yield role, self._framed(topic, message), arrival

    @staticmethod
    def _framed(topic: str, message: Any) -> Any:
        if message and (frame := _viewer_frame(topic)):
            message.header.frame_id = frame
        return message

    def _add_viewer_transforms(self, transforms: Transforms) -> None:
        """A stream's takes points to it from the device's frame, which is its depth camera's."""
        color = _viewer_frame(self.camera.topics[COLOR])
        depth = _viewer_frame(self.camera.topics.get(DEPTH, ""))
        if color and depth and f"{color}/tf/0" in self._reader.topics:
            transforms.join(color, depth, static=True).add(0.0, self._reader.first(f"{color}/tf/0"))

    def undecoded(self) -> Iterator[Callable[[], Capture]]:
        stream = CameraStream(self.camera, self.settings)
        reported: set[str] = set()

        def decode(pair: Pair) -> Capture:
            capture = stream.decode(pair)
            for fault in capture.faults:
                if fault not in reported:
                    log.warning(fault)
            reported.update(capture.faults)
            return capture

        # As in the node, an image waits a moment for the transform that comes after it.
        held: deque[Pair] = deque()
        for role, message, arrival in self.by_role(stream.transforms):
            while held and arrival - held[0][0].time > PATIENCE:
                yield partial(decode, held.popleft())
            held.extend(stream.add(role, message, arrival))
        for pair in (*held, *stream.pairing.due(inf)):
            yield partial(decode, pair)
