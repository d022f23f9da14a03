"""Follows every camera's passes, and leaves it to a rule to say who each one is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import isnan, nan
from typing import Protocol

from reid_ros.gallery.events import Event, EventType
from reid_ros.gallery.memory import Entry, Gallery
from reid_ros.identity.passes import Pass
from reid_ros.identity.records import Sighting, Status, Verdict
from reid_ros.settings import Settings


class Namer(Protocol):
    """What a pipeline needs: an Identifier of its own, or a link to a shared one."""

    settings: Settings

    @property
    def size(self) -> int: ...

    @property
    def fault(self) -> str: ...

    def advance(self, seconds: float) -> None: ...

    def observe(self, camera: str, sightings: Sequence[Sighting]) -> dict[int, Verdict]: ...

    def take_events(self) -> list[Event]: ...

    def close(self) -> None: ...


class Identifier(ABC):
    def __init__(self, settings: Settings, gallery: Gallery) -> None:
        self.settings, self.gallery = settings, gallery
        self.passes: dict[str, dict[int, Pass]] = {}

    @abstractmethod
    def _consider(self, looked: list[tuple[Pass, Sighting]]) -> None:
        """Takes in new views from one camera, and may decide."""

    @abstractmethod
    def _conclude(self, ended: Pass) -> None:
        """Learns from a pass that is over, and may decide."""

    @property
    def size(self) -> int:
        return len(self.gallery.people)

    @property
    def fault(self) -> str:
        return self.gallery.fault

    def advance(self, seconds: float) -> None:
        self.gallery.now += seconds
        for passes in self.passes.values():
            for current in passes.values():
                current.hidden += 0.0 if current.visible else seconds
        in_view = self.in_view()
        self.gallery.expire(self.settings.gallery.expiry, in_view)
        self.gallery.shrink(self.settings.gallery.max_people, in_view)

    def observe(self, camera: str, sightings: Sequence[Sighting]) -> dict[int, Verdict]:
        """Verdicts by track id, for the camera's living tracks and those that have just ended."""
        before, gallery = self.passes.get(camera, {}), self.gallery
        self._drop_the_forgotten(before)
        passes = self.passes[camera] = {
            s.track_id: before.get(s.track_id) or Pass(camera, gallery.now) for s in sightings
        }
        for sighting in sightings:
            current = passes[sighting.track_id]
            current.visible, current.height = sighting.visible, sighting.height
        ended = {track_id: old for track_id, old in before.items() if track_id not in passes}
        for old in ended.values():
            self._end(old)
        self._consider([(passes[sighting.track_id], sighting) for sighting in sightings if sighting.look])
        self._drop_the_forgotten(passes)
        for current in passes.values():
            if current.visible and current.person:
                gallery.seen(current.person)
        if not passes:
            del self.passes[camera]
        return {track_id: self._verdict(current) for track_id, current in (passes | ended).items()}

    def take_events(self) -> list[Event]:
        """Saves the gallery, so that whatever is announced next survives a crash."""
        self.gallery.save()
        events, self.gallery.events = self.gallery.events, []
        return events

    def close(self) -> None:
        self.gallery.close()

    def in_view(self) -> set[int]:
        return {p.person.id for passes in self.passes.values() for p in passes.values() if p.person and p.visible}

    def forget(self, *person_ids: int) -> None:
        self.gallery.forget(person_ids)
        for passes in self.passes.values():
            self._drop_the_forgotten(passes)

    def merge(self, source_id: int, target_id: int) -> None:
        source = self.gallery[source_id]
        self.gallery.merge(source_id, target_id)
        target = self.gallery[target_id]
        for passes in self.passes.values():
            for current in list(passes.values()):
                for claims in (current.claims, *current.rivals.values()):
                    if source in claims:
                        claims[target] = claims.pop(source) + claims.get(target, 0.0)
                if current.person and current.person.id in (source_id, target_id):
                    self._name(current, target, Status.REIDENTIFIED, current.confidence)

    def _drop_the_forgotten(self, passes: dict[int, Pass]) -> None:
        for track_id, current in passes.items():
            if current.person and current.person.id not in self.gallery.people:
                passes[track_id] = Pass(current.camera, self.gallery.now, current.visible)

    def _end(self, ended: Pass) -> None:
        self._conclude(ended)
        if ended.person:
            ended.person.meet(ended.companions() - {ended.person.id})
            self.gallery.events.append(ended.person.event(EventType.LEFT, ended.camera))

    def _name(self, current: Pass, person: Entry, status: Status, confidence: float) -> None:
        """One camera sees a person once, so a hidden track that had this name gives it up."""
        for other in self.passes.get(current.camera, {}).values():
            if other is not current and other.person is person and (current.visible or not other.visible):
                self._conclude(other)
                other.unname()
        if current.person is not person:
            current.last_seen_before = person.last_seen if status == Status.REIDENTIFIED else nan
        current.person, current.status, current.confidence = person, status, confidence

    def _enrol(self, current: Pass, confidence: float) -> None:
        limits = self.settings.gallery
        allowed = limits.enrol and self.gallery.can_enrol()
        if current.album and allowed and self.gallery.shrink(limits.max_people - 1, self.in_view()):
            self._name(
                current, self.gallery.enrol(current.album, current.started, current.height), Status.NEW, confidence
            )

    def _verdict(self, current: Pass) -> Verdict:
        person, now = current.person, self.gallery.now
        if current.doubt.likely:  # no name is better than one that is probably someone else's
            return Verdict(first_age=now - current.started, splits=current.splits)
        absence = 0.0 if isnan(current.last_seen_before) or not person else now - current.last_seen_before
        person_id, uuid, name = (person.id, person.uuid, person.name) if person else (None, "", "")
        first_age = now - (person.first_seen if person else current.started)
        return Verdict(
            current.status,
            person_id,
            uuid,
            name,
            current.confidence,
            first_age,
            absence,
            current.splits,
            current.score,
            *current.runner_up,
        )
