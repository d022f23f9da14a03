"""Keeps hold of one person. Going after the wrong one is far worse than stopping."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from math import hypot, inf, isnan, nan

import numpy as np

from reid_ros.errors import InputError
from reid_ros.gallery.events import Event, Merges
from reid_ros.identity.records import HIDDEN_FOR, Chosen, Status, Wish
from reid_ros.people.motion import Spread, travel_time
from reid_ros.person import Person

SURE = 0.9  # the confidence at which another track is taken for the target


class TargetState(IntEnum):
    """As in the Target message."""

    NONE = 0
    VISIBLE = 1
    HIDDEN = 2
    LOST = 3


@dataclass(frozen=True)
class Target:
    """`person` is as seen, as predicted, or as last seen, and `unseen` is in seconds."""

    state: TargetState = TargetState.NONE
    person: Person | None = None
    unseen: float = nan

    @property
    def reachable(self) -> bool:
        """Whether there is a place to go to."""
        present = self.state in (TargetState.VISIBLE, TargetState.HIDDEN)
        return present and bool(self.person and self.person.located)


def wish_for(people: Sequence[Person], person_id: int | None, name: str, nearest: bool) -> Wish:
    """A request to follow, as the gallery must hear it."""
    if bool(person_id) + bool(name) + nearest > 1:
        raise InputError("give only one of person_id, name and nearest")
    if not nearest:
        return Wish(person_id=person_id or 0, name=name)
    if not people:
        raise InputError("nobody is in view")
    # Someone too close for depth, or without it, is known to be near only by their size.
    tallest = max(people, key=lambda person: person.box[2] * person.box[3])
    located = [person for person in people if person.located]
    closest = min(located, key=lambda person: person.distance) if tallest.located else tallest
    return Wish(track_id=closest.track_id)


class Following:
    """Owns the target, and where each known person was last seen by this camera."""

    def __init__(self) -> None:
        self.target = Target()
        self.in_view: Sequence[Person] = ()
        self.last_seen: dict[int, Person] = {}  # by id; in memory only
        self._person: Person | None = None  # the target, as last seen
        self._located: Person | None = None  # and as last seen with a position
        self._seen = -inf
        self._lock: tuple[int, int] | None = None  # the track's id, and its count of splits

    @property
    def person_id(self) -> int | None:
        """The target's."""
        return self._person.person_id if self._person else None

    @property
    def track_id(self) -> int | None:
        """Of the track that was last taken for the target."""
        return self._lock[0] if self._lock else None

    def lock_on(self, chosen: Chosen | None, wish: Wish, now: float) -> None:
        """None stops following."""
        self._person = None
        self._located = None
        self._lock = None
        if chosen:
            unseen = Person(track_id=0, person_id=None, status=Status.REIDENTIFIED)
            self._person = _as(chosen, self.last_seen.get(chosen.person_id, unseen))
            self._seen = now - chosen.unseen
            for person in self.in_view:
                if person.track_id == wish.track_id or person.person_id == chosen.person_id:
                    self._lock = (person.track_id, person.splits)
                    self._see(_as(chosen, person), now)
        self.target = self._target(now, visible=bool(self._lock))

    def update(self, people: Sequence[Person], events: Sequence[Event], now: float) -> None:
        """Takes a frame's people, or none if time has passed without a frame."""
        if people != self.in_view:
            for person in people:
                self._remember(person)
        self.in_view = people
        merges = Merges(events)
        if events:
            self._take_events(events, merges)
        if not self._person:
            self.target = Target()
            return
        # Between frames, those in view still have the ids that they had before these events.
        people = [merges.applied(person) for person in people]
        found = next((person for person in people if self._is_target(person)), None)
        if found:
            self._lock = (found.track_id, found.splits)
            self._see(found, now)
        self.target = self._target(now, visible=bool(found))

    def _remember(self, person: Person) -> None:
        """The last sliver of someone has no position, and must not replace the one before it."""
        if person.person_id:
            before = self.last_seen.get(person.person_id)
            if person.located or not before or before.track_id != person.track_id:
                self.last_seen[person.person_id] = person

    def _take_events(self, events: Sequence[Event], merges: Merges) -> None:
        for event in (event for event in events if event.removes):
            before = self.last_seen.pop(event.person_id, None)
            if before and event.merged_into:
                both = [merges.applied(before), self.last_seen.get(event.merged_into, before)]
                self.last_seen[event.merged_into] = max(both, key=lambda person: person.last_seen)
        if self._person:
            self._person = merges.applied(self._person)
            if any(event.removes and event.person_id == self.person_id for event in events):
                self._person = None
                self._lock = None

    def _is_target(self, person: Person) -> bool:
        if person.person_id != self.person_id:
            return False
        own_entry = person.status == Status.NEW
        return (
            own_entry or (person.track_id, person.splits) == self._lock or person.confidence >= SURE
        )

    def _see(self, person: Person, now: float) -> None:
        self._person = person
        self._seen = now
        if person.located:
            self._located = person

    def _target(self, now: float, visible: bool) -> Target:
        person = self._person
        if not person:
            return Target()
        if visible:
            return Target(TargetState.VISIBLE, person, 0.0)
        unseen = now - self._seen
        last = self._located or person
        if self._lock and unseen <= HIDDEN_FOR:
            # They may have been seen for a while after their last position.
            ahead = unseen + max(person.last_seen - last.last_seen, 0.0)
            predicted = _predicted(person, last, ahead) if ahead <= 2 * HIDDEN_FOR else person
            return Target(TargetState.HIDDEN, predicted, unseen)
        return Target(TargetState.LOST, replace(person, position=last.position), unseen)


def _as(chosen: Chosen, person: Person) -> Person:
    return replace(person, person_id=chosen.person_id, uuid=chosen.uuid, name=chosen.name)


def _predicted(person: Person, last: Person, seconds: float) -> Person:
    velocity = np.zeros(3) if isnan(last.velocity[0]) else np.array(last.velocity)
    position = last.position + velocity * travel_time(seconds)
    deviation = hypot(last.deviation, Spread(0.0, velocity=0.0).after(seconds).position ** 0.5)
    return replace(person, position=tuple(position.tolist()), deviation=deviation)
