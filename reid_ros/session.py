"""Runs the pipeline on a stream of captures, whose stamps may jump. The node and replay share it."""

from dataclasses import dataclass, replace

from reid_ros.gallery.events import Event
from reid_ros.person import Person
from reid_ros.pipeline import Pipeline
from reid_ros.streams.clock import StreamClock
from reid_ros.streams.stream import Capture


@dataclass
class Result:
    capture: Capture | None  # None when time has passed without a frame
    people: list[Person]
    decisions: list[Person]
    events: list[Event]
    stamp: float = 0.0
    seconds: float = 0.0  # from the first frame's arrival to the latest one's


class Session:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline, self._clock = pipeline, StreamClock()
        self._first: float | None = None
        self._seconds = 0.0

    def frame(self, capture: Capture) -> Result:
        elapsed, jumped = self._clock.frame(capture.frame.stamp, capture.arrival)
        self._first = capture.arrival if self._first is None else self._first
        self._seconds = capture.arrival - self._first
        before = self.end_tracks() if jumped else Result(None, [], [], [])
        result = self._result(capture, self.pipeline.step(capture.frame, elapsed))
        return replace(result, decisions=before.decisions + result.decisions, events=before.events + result.events)

    def idle(self, steady: float) -> Result:
        self.pipeline.wait(self._clock.idle(steady))
        return self._result(None, [])

    def end_tracks(self) -> Result:
        self.pipeline.reset_tracks()
        return self._result(None, [])

    def _result(self, capture: Capture | None, people: list[Person]) -> Result:
        pipeline = self.pipeline
        return Result(capture, people, pipeline.decisions, pipeline.events, pipeline.stamp, self._seconds)
