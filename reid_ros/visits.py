"""Turns one camera's tracks into visits: one for each time that a person comes into its view."""

from collections.abc import Container
from dataclasses import dataclass, replace

from reid_ros.gallery.events import EventType, Merges
from reid_ros.identity.records import Status
from reid_ros.person import Person
from reid_ros.roll_call import News

SAME_VISIT = 2.0  # seconds out of sight that do not end a visit
LONGEST_WAIT = 10.0  # seconds for which a visit waits to hear who a new track is


@dataclass(frozen=True)
class Visit:
    """Times are on the frames' own clock."""

    person_id: int
    uuid: str
    camera: str
    entered: float
    left: float
    returning: bool  # whether the gallery knew them before
    confidence: float

    @property
    def duration(self) -> float:
        """Seconds."""
        return self.left - self.entered

    def joined(self, other: "Visit") -> "Visit":
        """With another stretch of the same visit."""
        first, second = sorted((self, other), key=lambda visit: visit.entered)
        longer = max((first, second), key=lambda visit: visit.duration)
        return replace(first, left=max(first.left, second.left), confidence=longer.confidence)

    def adjoins(self, other: "Visit") -> bool:
        """Whether both are one person's, with no real absence between them."""
        gap = max(self.entered, other.entered) - min(self.left, other.left)
        return self.person_id == other.person_id and gap <= SAME_VISIT


class VisitKeeper:
    """A stretch of track goes to whoever it is taken for in the end, so corrections are counted."""

    def __init__(self, camera: str) -> None:
        self._camera = camera
        self._stretches: dict[tuple[int, int], Visit] = {}  # by track and split; id 0 if undecided
        self._over: list[Visit] = []  # which a new track may yet continue

    def update(self, news: News, living: Container[int], stamp: float) -> list[Visit]:
        """The visits that are now complete. `living` are the ids of the tracks that go on."""
        for person in news.people:
            self._see(person, stamp)
        for person in news.decisions:
            self._name(person)
        if news.events:
            self._take_events(news)
        latest = dict(sorted(self._stretches))
        for track_id, splits in list(self._stretches):
            if track_id not in living or splits < latest[track_id]:
                self._end(self._stretches.pop((track_id, splits)))
        complete = [visit for visit in self._over if self._is_complete(visit, stamp)]
        self._over = [visit for visit in self._over if visit not in complete]
        return complete

    def close(self) -> list[Visit]:
        """Those that are still waiting, once every track has ended."""
        over = self._over
        self._over = []
        return over

    def _see(self, person: Person, stamp: float) -> None:
        key = (person.track_id, person.splits)
        before = self._stretches.get(key)
        if before and not person.person_id:
            self._stretches[key] = replace(before, left=stamp)
        else:
            self._stretches[key] = self._visit(person, before.entered if before else stamp, stamp)

    def _name(self, person: Person) -> None:
        key = (person.track_id, person.splits)
        if person.person_id and (before := self._stretches.get(key)):
            self._stretches[key] = self._visit(person, before.entered, before.left)

    def _visit(self, person: Person, entered: float, left: float) -> Visit:
        # A track that was enrolled and then merged with a later duplicate is still a first visit.
        known_before = person.first_seen < entered - SAME_VISIT
        return Visit(
            person_id=person.person_id or 0,
            uuid=person.uuid,
            camera=self._camera,
            entered=entered,
            left=left,
            returning=person.status == Status.REIDENTIFIED and known_before,
            confidence=person.confidence,
        )

    def _take_events(self, news: News) -> None:
        """Someone who asks to be forgotten while here leaves no record of this visit."""
        merges = Merges(news.events)
        gone = {event.person_id for event in news.events if event.type == EventType.FORGOTTEN}
        self._stretches = {
            key: merges.applied(visit)
            for key, visit in self._stretches.items()
            if visit.person_id not in gone
        }
        for visit in self.close():
            if visit.person_id not in gone:
                self._end(merges.applied(visit))

    def _end(self, stretch: Visit) -> None:
        if stretch.person_id:
            for earlier in [visit for visit in self._over if visit.adjoins(stretch)]:
                self._over.remove(earlier)
                stretch = earlier.joined(stretch)
            self._over.append(stretch)

    def _is_complete(self, visit: Visit, stamp: float) -> bool:
        absence = stamp - visit.left
        for stretch in self._stretches.values():
            could_be = not stretch.person_id and absence < LONGEST_WAIT
            soon_after = abs(stretch.entered - visit.left) <= SAME_VISIT
            if visit.adjoins(stretch) or (could_be and soon_after):
                return False
        return absence > SAME_VISIT
