"""Runs the pipeline on a stream of captures, whose stamps may jump. The node and replay share it."""

from dataclasses import dataclass

from reid_ros.camera.clock import StreamClock
from reid_ros.camera.stream import Capture
from reid_ros.identity.records import Event
from reid_ros.person import Person
from reid_ros.pipeline import Pipeline


@dataclass
class Result:
    capture: Capture | None  # None when time has passed without a frame
    people: list[Person]
    decisions: list[Person]
    events: list[Event]
    stamp: float = 0.0


class Session:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline, self._clock = pipeline, StreamClock()

    def frame(self, capture: Capture) -> Result:
        elapsed, jumped = self._clock.frame(capture.frame.stamp, capture.arrival)
        before = self.end_tracks() if jumped else Result(None, [], [], [])
        people = self.pipeline.step(capture.frame, elapsed)
        return Result(
            capture,
            people,
            before.decisions + self.pipeline.decisions,
            before.events + self.pipeline.events,
            self.pipeline.stamp,
        )

    def idle(self, steady: float) -> Result:
        self.pipeline.wait(self._clock.idle(steady))
        return Result(None, [], self.pipeline.decisions, self.pipeline.events, self.pipeline.stamp)

    def end_tracks(self) -> Result:
        self.pipeline.reset_tracks()
        return Result(None, [], self.pipeline.decisions, self.pipeline.events, self.pipeline.stamp)
