"""The people who are remembered.

It reads no clock: `now` is the time that it has been told has passed.
"""

import unicodedata
from collections import Counter, OrderedDict
from collections.abc import Callable, Container, Iterable
from itertools import islice, takewhile
from math import nan

import numpy as np

from reid_ros.appearance.views import Views, blend
from reid_ros.errors import InputError
from reid_ros.gallery.album import Album
from reid_ros.gallery.entry import Entry
from reid_ros.gallery.events import Event, EventType
from reid_ros.gallery.index import Index
from reid_ros.settings import GallerySettings

LONGEST_NAME = 200


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Gallery:
    """Owns the entries. A subclass stores them."""

    def __init__(self) -> None:
        self.now = 0.0
        self.stamp = nan  # the frames' own time at `now`
        self.next_id = 1
        self.expiry = GallerySettings.expiry
        self.max_people = GallerySettings.max_people
        self.people: dict[int, Entry] = {}  # in the order in which their albums last changed
        self.known_to = Counter[str]()  # how many people each camera has views of
        self.habits = np.zeros(0)  # what identity has learned from everyone's comings and goings
        self.forgettings = 0  # how often people have been forgotten on request
        self.revision = 0  # rises when someone comes, goes, is named or is kept
        self.events: list[Event] = []
        self.fault = ""  # why people are not being saved
        self._index = Index()
        self._unindexed: dict[int, Entry] = {}
        # Those who can expire, longest unseen first.
        self._by_age: OrderedDict[int, Entry] = OrderedDict()

    def __getitem__(self, person_id: int) -> Entry:
        if person_id not in self.people:
            raise InputError(f"nobody in the gallery has the id {person_id}")
        return self.people[person_id]

    def age(self, moment: float) -> float:
        """Seconds since a moment on the gallery's clock."""
        return self.now - moment

    @property
    def notice(self) -> str:
        """What its owner should know, if anything."""
        if count := sum(entry.exempt and not entry.kept for entry in self.people.values()):
            return (
                f"{count} people from an older gallery file do not expire until gallery.expiry is "
                "set"
            )
        return ""

    def newest_first(self) -> list[Entry]:
        return sorted(self.people.values(), key=lambda entry: (-entry.last_seen, entry.id))

    def called(self, name: str) -> list[Entry]:
        """Those with this name, however it is cased or spaced; the most recently seen first."""
        wanted = _plain(name)
        found = [each for each in self.people.values() if each.name and _plain(each.name) == wanted]
        return sorted(found, key=lambda entry: -entry.last_seen)

    def latest(self, count: int) -> list[Entry]:
        """Those whose albums changed last, in that order."""
        return list(islice(reversed(self.people.values()), count))[::-1]

    def companions_of(self, entry: Entry) -> list[Entry]:
        """Those still known who have been in view with them."""
        return [
            self.people[person_id] for person_id in entry.companions if person_id in self.people
        ]

    def nearest(self, query: Callable[[], Views], count: int) -> list[Entry]:
        """Neither the query nor the index is needed until there are more than `count` people."""
        if len(self.people) <= count:
            return list(self.people.values())
        for entry in self._unindexed.values():
            self._index.put(entry.id, blend(entry.album.views, entry.album.masses))
        self._unindexed = {}
        return [self.people[person_id] for person_id in self._index.nearest(query(), count)]

    def set_limits(self, expiry: float | None, max_people: int | None) -> None:
        """None leaves a limit as it is."""
        self.expiry = expiry or self.expiry
        self.max_people = max_people or self.max_people

    def enrol(self, album: Album, first_seen: float, height: float) -> Entry:
        """Adds someone under the next id."""
        first_stamp = self.stamp - (self.now - first_seen)
        entry = Entry(
            self.next_id,
            album,
            first_seen,
            self.now,
            height,
            first_stamp=first_stamp,
            last_stamp=self.stamp,
        )
        self.next_id += 1
        self._admit(entry)
        self._changed(entry, urgent=True)
        return entry

    def _admit(self, entry: Entry) -> None:
        self.people[entry.id] = entry
        self._unindexed[entry.id] = entry
        self.known_to.update(set(entry.album.cameras))
        self.revision += 1
        if entry.can_expire:
            self._by_age[entry.id] = entry

    def _withdraw(self, entry: Entry) -> None:
        del self.people[entry.id]
        self.revision += 1
        self.known_to.subtract(set(entry.album.cameras))
        self._by_age.pop(entry.id, None)
        self._unindexed.pop(entry.id, None)
        self._index.remove(entry.id)

    def update(self, entry: Entry, album: Album) -> None:
        """Gives someone a new album."""
        self.known_to.subtract(set(entry.album.cameras))
        self.known_to.update(set(album.cameras))
        entry.album = album
        self.people[entry.id] = self.people.pop(entry.id)  # to the end
        self._unindexed[entry.id] = entry
        self._changed(entry)

    def seen(self, entry: Entry, camera: str = "") -> None:
        """Starts their expiry again."""
        entry.last_camera = camera
        entry.last_seen = self.now
        entry.last_stamp = self.stamp
        if entry.can_expire:
            self._by_age.move_to_end(entry.id)
        self._changed(entry)

    def rename(self, person_id: int, name: str, keep: bool | None = None) -> None:
        """Without `keep`, someone who is kept stays so."""
        entry = self[person_id]
        if len(name) > LONGEST_NAME:
            raise InputError(f"a name can have at most {LONGEST_NAME} characters, not {len(name)}")
        if any(c == "\0" or "\ud800" <= c <= "\udfff" for c in name):
            raise InputError("a name must be Unicode text without NUL")
        entry.name = name
        self.keep(person_id, entry.kept if keep is None else keep)

    def keep(self, person_id: int, keep: bool) -> None:
        """Someone who is kept never expires."""
        entry = self[person_id]
        entry.kept = keep
        self.revision += 1
        self._sort()
        self._changed(entry, urgent=True)

    def merge(self, source_id: int, target_id: int) -> None:
        """The target takes over the source's views, name and times, and the source goes."""
        source = self[source_id]
        target = self[target_id]
        if source is target:
            raise InputError(f"cannot merge {source_id} with itself")
        target.absorb(source)
        for companion in self.companions_of(source):
            companion.meet({target_id})
            self._changed(companion)
        self.update(target, target.album.joined(source.album).compacted())
        self.remove(source, EventType.MERGED, target)
        if target.last_seen == self.now and target.id in self._by_age and target.can_expire:
            self._by_age.move_to_end(target.id)
        else:
            self._sort()

    def _sort(self) -> None:
        entries = sorted(
            (e for e in self.people.values() if e.can_expire), key=lambda entry: entry.last_seen
        )
        self._by_age = OrderedDict((entry.id, entry) for entry in entries)

    def remove(self, entry: Entry, why: EventType, into: Entry | None = None) -> None:
        """With an event. `into` is for a merge."""
        self._withdraw(entry)
        self.events.append(entry.event(why, into=into))
        self._changed(entry, urgent=True)

    def forget(self, person_ids: Iterable[int] | None) -> None:
        """All of them, or none if an id is unknown; None is everyone.

        What they taught of the site goes with them.
        """
        entries = (
            list(self.people.values())
            if person_ids is None
            else list(dict.fromkeys(self[k] for k in person_ids))
        )
        for entry in entries:
            self.remove(entry, EventType.FORGOTTEN)
        gone = {entry.id for entry in entries}
        for entry in self.people.values():
            if entry.companions & gone:
                entry.companions -= gone
                self._changed(entry)
        self.habits = np.zeros(0)
        self.forgettings += 1

    def expire(self, in_view: Container[int]) -> None:
        """Removes those who have been unseen for too long, unless they are `in_view`."""
        for entry in list(
            takewhile(lambda e: self.age(e.last_seen) > self.expiry, self._by_age.values())
        ):
            if entry.id not in in_view:
                self._expire(entry)

    def _expire(self, entry: Entry) -> None:
        self.remove(entry, EventType.EXPIRED)

    def shrink(self, size: int, in_view: Container[int]) -> bool:
        """Drops the longest unseen until `size` are left. False if too many are kept or in view."""
        while len(self.people) > size:
            oldest = next(
                (entry for entry in self._by_age.values() if entry.id not in in_view), None
            )
            if oldest is None:
                return False
            self.remove(oldest, EventType.EXPIRED)
        return True

    def skip_ids(self, next_id: int) -> None:
        """No lower id is given out from now on."""
        self.next_id = max(self.next_id, next_id)

    def can_enrol(self) -> bool:
        """For a gallery that is stored: whether an id can be given that a crash will not reuse."""
        return True

    def can_announce(self, entry: Entry) -> bool:
        """For a gallery that is stored: whether a crash can no longer lose this person."""
        return True

    def _changed(self, entry: Entry, urgent: bool = False) -> None:
        """For a gallery that is stored. What is `urgent` is saved at once."""

    def save(self) -> None:
        """Called before results are announced."""

    def saving(self) -> bool:
        """Whether something urgent has yet to reach the disk, and still can."""
        return False

    def close(self) -> None:
        """Called when no more will be done."""
