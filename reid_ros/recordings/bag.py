"""Bags as recordings: finds the camera's topics, and pairs them as the live node would."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from reid_ros.errors import InputError
from reid_ros.recordings.bag_reader import BagReader
from reid_ros.recordings.source import Recording
from reid_ros.settings import CameraSettings
from reid_ros.streams.decode import DEPTH_ENCODINGS, encoding_of
from reid_ros.streams.pairing import Pair
from reid_ros.streams.stream import CameraStream, Capture
from reid_ros.streams.topics import COLOR, COMPRESSED, DEPTH, IMAGE, IMAGE_OF, choose_topics

log = logging.getLogger(__name__)


class Bag(Recording):
    def __init__(self, path: Path, camera: CameraSettings) -> None:
        super().__init__(path)
        self.reader = reader = BagReader(path)
        images = [topic for topic, kind in reader.topics.items() if kind in (IMAGE, COMPRESSED)]
        depths = {topic for topic in images if (first := reader.first(topic)) and encoding_of(first) in DEPTH_ENCODINGS}
        try:
            self.topics, self.driver = choose_topics(reader.topics, camera, depths)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        self.length = reader.counts[self.topics[COLOR]]
        log.info("colour: %s; depth: %s", self.topics[COLOR], self.topics.get(DEPTH, "none"))

    def by_role(self) -> Iterator[tuple[str, Any, float]]:
        for topic, arrival, message in self.reader.messages(set(self.topics.values())):
            yield from ((role, message, arrival) for role, name in self.topics.items() if name == topic)

    def undecoded(self) -> Iterator[Callable[[], Capture]]:
        stream, reported = CameraStream(self.driver, DEPTH in self.topics), {""}

        def decode(pair: Pair) -> Capture:
            capture = stream.decode(pair)
            if stream.calibration_fault not in reported:
                reported.add(stream.calibration_fault)
                log.warning(stream.calibration_fault)
            return capture

        # The first camera_info may have been recorded just after the first image.
        for role in self.topics.keys() & IMAGE_OF.keys():
            stream.add(role, self.reader.first(self.topics[role]), 0.0)
        for role, message, arrival in self.by_role():
            yield from (partial(decode, pair) for pair in stream.add(role, message, arrival))
        yield from (partial(decode, pair) for pair in stream.pairing.due(inf))
