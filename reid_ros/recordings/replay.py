"""Runs the pipeline over a recording, or over several as one camera network."""

import heapq
from collections.abc import Generator, Iterator, Mapping
from dataclasses import replace

from reid_ros.identity.identifier import Identifier
from reid_ros.methods import make_descriptor, make_identifier
from reid_ros.multicamera.seats import Seat
from reid_ros.pipeline import Pipeline
from reid_ros.recordings.progress import progress
from reid_ros.recordings.reading import read_ahead
from reid_ros.recordings.source import Recording
from reid_ros.session import Result, Session
from reid_ros.settings import Settings
from reid_ros.streams.stream import Capture


def replay(recording: Recording, pipeline: Pipeline) -> Generator[Result, None, None]:
    """A result for each frame, and a last one, without a frame, as the tracks end."""
    session = Session(pipeline)
    try:
        for capture in progress(read_ahead(recording), recording.length, "frame"):
            yield session.frame(capture)
        yield session.end_tracks()
    finally:
        pipeline.close()


def _timed(name: str, recording: Recording) -> Iterator[tuple[float, str, Capture | None]]:
    """Each capture with a time that never falls, and then None for the end."""
    time = None
    before = 0.0
    for capture in read_ahead(recording):
        time = capture.arrival if time is None else time + max(capture.arrival - before, 0.0)
        before = capture.arrival
        yield time, name, replace(capture, arrival=time)
    yield time or 0.0, name, None


class Network:
    """Recordings by camera name, played together by the times at which they were recorded."""

    def __init__(self, recordings: Mapping[str, Recording], settings: Settings) -> None:
        self._recordings = recordings
        self.identifier: Identifier = make_identifier(settings, make_descriptor(settings))
        self._seats: list[Seat] = []
        self.pipelines = {
            name: Pipeline(settings.updated({"camera.name": name}), self._seat)
            for name in recordings
        }

    def _seat(self, settings: Settings, _: object) -> Seat:
        return Seat(self.identifier, settings.camera.name, self._seats)

    def replay(self) -> Generator[Result, None, None]:
        """As `replay` does for one."""
        streams = [_timed(name, recording) for name, recording in self._recordings.items()]
        total = sum(recording.length + 1 for recording in self._recordings.values())
        running: dict[str, Session] = {}
        start = None
        now = 0.0
        try:
            for time, name, capture in progress(
                heapq.merge(*streams, key=lambda e: e[0]), total, "frame"
            ):
                yield from (each.idle(time) for each in running.values() if each.has_paused(time))
                self.identifier.advance(0.0 if start is None else time - now)
                start = time if start is None else start
                now = time
                if name not in running:
                    running[name] = Session(self.pipelines[name], start)
                yield running[name].frame(capture) if capture else running.pop(name).end_tracks()
        finally:
            for pipeline in self.pipelines.values():
                pipeline.close()
            self.identifier.close()
