"""Asks the identifier who each track is, and works out which answers are news."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from reid_ros import methods
from reid_ros.appearance.quality import Look
from reid_ros.camera.view import View
from reid_ros.gallery.events import Event
from reid_ros.identity.identifier import Namer
from reid_ros.identity.records import Sighting, Status, Verdict
from reid_ros.people.track import Track
from reid_ros.person import Person
from reid_ros.settings import Settings
from reid_ros.streams.clock import Timeline


@dataclass
class News:
    """Who is in view, and what has been decided or has happened."""

    people: list[Person] = field(default_factory=list)
    decisions: list[Person] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)

    def __add__(self, later: "News") -> "News":
        return News(later.people, self.decisions + later.decisions, self.events + later.events)


@dataclass
class Line:
    """What has been said of one track."""

    track: Track
    verdict: Verdict = field(default_factory=Verdict)
    announced: tuple[Status, int | None] | None = None
    contests: int = 0  # the track's count at its last view


class RollCall:
    """Owns the latest verdict on each of one camera's tracks."""

    def __init__(self, identifier: Namer, settings: Settings) -> None:
        self._identifier = identifier
        self._camera = settings.camera.name
        self._height_of = methods.height_measure(settings)
        self._lines: dict[int, Line] = {}
        self._in_view: set[int] = set()

    @property
    def named(self) -> set[int]:
        """The ids of the tracks that have a person's id."""
        return {track_id for track_id, line in self._lines.items() if line.verdict.person_id}

    def misses(self, tracks: Sequence[Track]) -> bool:
        """Whether a track has ended since the last call."""
        return not self._lines.keys() <= {track.id for track in tracks}

    def take(
        self, tracks: Sequence[Track], looks: dict[int, Look], view: View | None, time: Timeline
    ) -> News:
        """For a frame. `looks` are its new views, by track id."""
        self._in_view = {track.id for track in tracks if track.seen == time.now}
        return self._ask(tracks, looks, view, time)

    def take_between_frames(
        self, tracks: Sequence[Track], view: View | None, time: Timeline
    ) -> News:
        """Those in the last frame still count as visible, and are not reported again."""
        return replace(self._ask(tracks, {}, view, time), people=[])

    def _ask(
        self, tracks: Sequence[Track], looks: dict[int, Look], view: View | None, time: Timeline
    ) -> News:
        living = {track.id: self._lines.get(track.id) or Line(track) for track in tracks}
        sightings = [self._sighting(line, looks.get(key)) for key, line in living.items()]
        verdicts = self._identifier.observe(self._camera, sightings, time.stamp)
        lines = self._lines | living
        self._lines = living
        news = News(events=self._identifier.take_events())
        if not view:
            return news
        for track_id, verdict in verdicts.items():
            line = lines[track_id]
            if self._is_news(line, verdict):
                news.decisions.append(Person.decided(line.track, verdict, view, time))
        shown = (line for track_id, line in living.items() if track_id in self._in_view)
        news.people = [Person.of(line.track, line.verdict, view, time) for line in shown]
        return news

    def _sighting(self, line: Line, look: Look | None) -> Sighting:
        track = line.track
        contested = track.contests > line.contests
        if look:
            line.contests = track.contests
        return Sighting(
            track.id,
            visible=track.id in self._in_view,
            look=look if track.sure else None,
            height=self._height_of(track),
            contested=contested,
        )

    @staticmethod
    def _is_news(line: Line, verdict: Verdict) -> bool:
        """Notes a verdict, and says whether it is a decision that has not been announced."""
        if verdict.splits > line.verdict.splits:
            line.track.forget_height()
            line.announced = None
        line.verdict = verdict
        if verdict.status == Status.PENDING or verdict.key == line.announced:
            return False
        line.announced = verdict.key
        return True
