"""Runs the pipeline on a stream of captures, whose stamps may jump, for the node and for replay."""

from collections.abc import Set
from dataclasses import dataclass, field

from reid_ros.following import Target
from reid_ros.gallery.events import Event
from reid_ros.people.body import LEVEL_CAMERA
from reid_ros.person import Person, Vector
from reid_ros.pipeline import Pipeline
from reid_ros.roll_call import News
from reid_ros.streams.clock import StreamClock
from reid_ros.streams.stream import Capture
from reid_ros.visits import Visit, VisitKeeper


@dataclass
class Result:
    """All that one frame has brought, or a while without one."""

    capture: Capture | None
    people: list[Person]
    decisions: list[Person]
    events: list[Event]
    stamp: float = 0.0
    seconds: float = 0.0  # since the recording began
    camera: str = ""
    target: Target = field(default_factory=Target)
    visits: list[Visit] = field(default_factory=list)
    up: Vector = (0.0, -1.0, 0.0)  # in the frame of the positions
    roll: float = 0.0  # degrees clockwise that would stand the image upright
    tracks: Set[int] = frozenset()  # the ids of those that go on, hidden ones too


class Session:
    """`start` is the arrival from which seconds are counted; by default the first frame's."""

    def __init__(self, pipeline: Pipeline, start: float | None = None) -> None:
        self.pipeline = pipeline
        self._clock = StreamClock()
        self._visits = VisitKeeper(pipeline.settings.camera.name)
        self._start = start
        self._seconds = 0.0

    def frame(self, capture: Capture) -> Result:
        """Processes a frame."""
        elapsed, jumped = self._clock.frame(capture.frame.stamp, capture.arrival)
        ended = self.end_tracks() if jumped else None
        if self._start is None:
            self._start = capture.arrival
        self._seconds = capture.arrival - self._start
        result = self._result(capture, self.pipeline.step(capture.frame, elapsed))
        if ended:
            result.decisions = ended.decisions + result.decisions
            result.events = ended.events + result.events
            result.visits = ended.visits + result.visits
        return result

    def has_paused(self, steady: float) -> bool:
        """Whether frames have stopped. `steady` is on the clock of their arrivals."""
        return self._clock.has_paused(steady)

    def idle(self, steady: float) -> Result:
        """Collects what has happened since the last frame. If they have stopped, time passes."""
        self.pipeline.wait(self._clock.idle(steady))
        return self._result(None, [])

    def end_tracks(self) -> Result:
        """Everyone leaves, and their visits end."""
        self.pipeline.reset_tracks()
        result = self._result(None, [])
        result.visits += self._visits.close()
        return result

    def _result(self, capture: Capture | None, people: list[Person]) -> Result:
        pipeline = self.pipeline
        news = News(people, pipeline.decisions, pipeline.events)
        living = {track.id for track in pipeline.tracks}
        result = Result(
            capture,
            people,
            news.decisions,
            news.events,
            stamp=pipeline.stamp,
            seconds=self._seconds,
            camera=pipeline.settings.camera.name,
            target=pipeline.target,
            roll=pipeline.orientation.roll,
            tracks=living,
            visits=self._visits.update(news, living, pipeline.stamp),
        )
        if scene := pipeline.scene:
            result.up = tuple((scene.pose[:3, :3] @ (pipeline.floor or LEVEL_CAMERA).up).tolist())
        return result
