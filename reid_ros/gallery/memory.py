"""The people who are remembered. It reads no clock: `now` is the time that it has been told has passed."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field
from itertools import islice, takewhile
from math import isnan, nan
from uuid import uuid4

from reid_ros.errors import InputError
from reid_ros.gallery.album import Album
from reid_ros.gallery.events import Event, EventType
from reid_ros.gallery.index import Index
from reid_ros.appearance.views import Views, blend

LONGEST_NAME = 200
MOST_COMPANIONS = 32


@dataclass(eq=False)
class Entry:
    id: int
    album: Album
    first_seen: float
    last_seen: float
    height: float = nan
    uuid: str = field(default_factory=lambda: str(uuid4()))
    name: str = ""
    kept: bool = False  # never expires
    companions: set[int] = field(default_factory=set)  # seen at the same time by one camera, so someone else

    def event(self, kind: EventType, camera: str = "", merged_into: int | None = None) -> Event:
        return Event(kind, self.id, self.uuid, self.name, camera, merged_into)

    def meet(self, others: set[int]) -> None:
        self.companions = set(sorted(self.companions | others)[-MOST_COMPANIONS:])

    def measure(self, height: float) -> None:
        if not isnan(height):
            self.height = height if isnan(self.height) else 0.7 * self.height + 0.3 * height


class Gallery:
    def __init__(self) -> None:
        self.now, self.next_id = 0.0, 1
        self.people: dict[int, Entry] = {}  # in the order in which their albums last changed
        self.events: list[Event] = []
        self.fault = ""  # why people are not being saved
        self.known_to = Counter[str]()  # how many people each camera has views of
        self._index = Index()
        self._unindexed: dict[int, Entry] = {}
        self._by_age: OrderedDict[int, Entry] = OrderedDict()  # those who can expire, longest unseen first

    def __getitem__(self, person_id: int) -> Entry:
        if person_id not in self.people:
            raise InputError(f"nobody in the gallery has the id {person_id}")
        return self.people[person_id]

    def newest_first(self) -> list[Entry]:
        return sorted(self.people.values(), key=lambda entry: (-entry.last_seen, entry.id))

    def enrol(self, album: Album, first_seen: float, height: float) -> Entry:
        entry = Entry(self.next_id, album, first_seen, self.now, height)
        self.next_id += 1
        self._admit(entry)
        self._changed(entry, urgent=True)
        return entry

    def _admit(self, entry: Entry) -> None:
        self.people[entry.id] = entry
        self.known_to.update(set(entry.album.cameras))
        if not entry.kept:
            self._by_age[entry.id] = entry
        self._unindexed[entry.id] = entry

    def update(self, entry: Entry, album: Album) -> None:
        self.known_to.subtract(set(entry.album.cameras))
        self.known_to.update(set(album.cameras))
        entry.album = album
        self.people[entry.id] = self.people.pop(entry.id)
        self._unindexed[entry.id] = entry
        self._changed(entry)

    def seen(self, entry: Entry) -> None:
        entry.last_seen = self.now
        if not entry.kept:
            self._by_age.move_to_end(entry.id)
        self._changed(entry)

    def latest(self, count: int) -> list[Entry]:
        """Those whose albums changed last, in that order."""
        return list(islice(reversed(self.people.values()), count))[::-1]

    def companions_of(self, entry: Entry) -> list[Entry]:
        return [self.people[person_id] for person_id in entry.companions if person_id in self.people]

    def nearest(self, query: Callable[[], Views], count: int) -> list[Entry]:
        """Neither the query nor the index is needed until there are more than `count` people."""
        if len(self.people) <= count:
            return list(self.people.values())
        for entry in self._unindexed.values():
            self._index.put(entry.id, blend(entry.album.views, entry.album.masses))
        self._unindexed = {}
        return [self.people[person_id] for person_id in self._index.nearest(query(), count)]

    def rename(self, person_id: int, name: str, keep: bool) -> None:
        entry = self[person_id]
        if len(name) > LONGEST_NAME:
            raise InputError(f"a name can have at most {LONGEST_NAME} characters, not {len(name)}")
        if any(c == "\0" or "\ud800" <= c <= "\udfff" for c in name):
            raise InputError("a name must be Unicode text without NUL")
        entry.name, entry.kept = name, keep
        self._sort()
        self._changed(entry, urgent=True)

    def merge(self, source_id: int, target_id: int) -> None:
        source, target = self[source_id], self[target_id]
        if source is target:
            raise InputError(f"cannot merge {source_id} with itself")
        target.name, target.kept = target.name or source.name, target.kept or source.kept
        target.first_seen = min(target.first_seen, source.first_seen)
        target.last_seen = max(target.last_seen, source.last_seen)
        target.measure(source.height)
        target.meet(source.companions - {target_id})
        for companion in self.companions_of(source):
            companion.meet({target_id} - {companion.id})
        self.update(target, target.album.joined(source.album).compacted())
        self.remove(source, EventType.MERGED, target_id)
        if target.last_seen == self.now and not target.kept:
            self.seen(target)
        else:
            self._sort()

    def _sort(self) -> None:
        entries = sorted((e for e in self.people.values() if not e.kept), key=lambda entry: entry.last_seen)
        self._by_age = OrderedDict((entry.id, entry) for entry in entries)

    def remove(self, entry: Entry, why: EventType, merged_into: int | None = None) -> None:
        del self.people[entry.id]
        self.known_to.subtract(set(entry.album.cameras))
        self._by_age.pop(entry.id, None)
        self._unindexed.pop(entry.id, None)
        self._index.remove(entry.id)
        self.events.append(entry.event(why, merged_into=merged_into))
        self._changed(entry, urgent=True)

    def forget(self, person_ids: Iterable[int]) -> None:
        """All of them, or none if an id is unknown."""
        for entry in {self[person_id]: None for person_id in person_ids}:
            self.remove(entry, EventType.FORGOTTEN)

    def expire(self, expiry: float, in_view: Container[int]) -> None:
        for entry in list(takewhile(lambda e: self.now - e.last_seen > expiry, self._by_age.values())):
            if entry.id not in in_view:
                self.remove(entry, EventType.EXPIRED)

    def shrink(self, size: int, in_view: Container[int]) -> bool:
        """Drops the longest unseen until `size` are left. False if too many are kept or in view."""
        while len(self.people) > size:
            oldest = next((entry for entry in self._by_age.values() if entry.id not in in_view), None)
            if oldest is None:
                return False
            self.remove(oldest, EventType.EXPIRED)
        return True

    def can_enrol(self) -> bool:
        return True

    def _changed(self, entry: Entry, urgent: bool = False) -> None:
        """For a gallery that is stored. What is `urgent` must be saved before it is announced."""

    def save(self) -> None:
        """Called before results are announced."""

    def close(self) -> None:
        """Called when no more will be done."""
