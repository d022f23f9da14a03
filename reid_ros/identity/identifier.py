"""Follows every camera's passes, and leaves it to a rule to say who each one is."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from math import isnan, nan
from typing import Protocol

from reid_ros.errors import InputError
from reid_ros.gallery.entry import Entry
from reid_ros.gallery.events import Event, EventType
from reid_ros.gallery.memory import Gallery
from reid_ros.identity.passes import Pass
from reid_ros.identity.records import Chosen, Sighting, Status, Verdict, Wish
from reid_ros.settings import Settings

BLINK = 0.5  # seconds between frames, beyond which someone in view is out of sight meanwhile


class Namer(Protocol):
    """What a pipeline needs: an Identifier of its own, or a link to a shared one."""

    @property
    def settings(self) -> Settings: ...

    @settings.setter
    def settings(self, settings: Settings) -> None: ...

    @property
    def size(self) -> int: ...

    @property
    def fault(self) -> str: ...

    def advance(self, seconds: float) -> None: ...

    def observe(
        self, camera: str, sightings: Sequence[Sighting], stamp: float = nan
    ) -> dict[int, Verdict]: ...

    def choose(self, camera: str, wish: Wish) -> Chosen | None: ...

    def take_events(self) -> list[Event]: ...

    def close(self) -> None: ...


class Identifier(ABC):
    """Owns the passes, by camera and track id, and whom each camera follows."""

    def __init__(self, settings: Settings, gallery: Gallery) -> None:
        self.gallery = gallery
        self.settings = settings
        self.passes: dict[str, dict[int, Pass]] = {}
        self.followed: dict[str, Entry] = {}

    @property
    def settings(self) -> Settings:
        return self._settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        """A stored gallery has limits of its own, which no default may replace."""
        self._settings = settings
        keys = ("gallery.expiry", "gallery.max_people")
        self.gallery.set_limits(*(settings[key] if settings.chosen(key) else None for key in keys))

    @abstractmethod
    def _consider(self, looked: list[tuple[Pass, Sighting]]) -> None:
        """Takes in new views from one camera, and may decide."""

    @abstractmethod
    def _conclude(self, ended: Pass) -> None:
        """Learns from a pass that is over, and may decide."""

    @abstractmethod
    def _insist(self, current: Pass) -> None:
        """Decides now, on the views that there are, for someone who is to be followed."""

    def likely_duplicates(self) -> list[tuple[int, int, float]]:
        """Pairs of ids that may well be one person, and that probability, if the rule has one."""
        return []

    @property
    def size(self) -> int:
        return len(self.gallery.people)

    @property
    def fault(self) -> str:
        return self.gallery.fault

    def advance(self, seconds: float) -> None:
        """Lets time pass, in which people expire."""
        self.gallery.now += seconds
        for passes in self.passes.values():
            for current in passes.values():
                current.hidden += max(seconds - BLINK, 0.0) if current.visible else seconds
        held = self._held()
        self.gallery.expire(held)
        self.gallery.shrink(self.gallery.max_people, held)

    def observe(
        self, camera: str, sightings: Sequence[Sighting], stamp: float = nan
    ) -> dict[int, Verdict]:
        """Verdicts by track id, for the camera's living tracks and those that have just ended."""
        before = self.passes.get(camera, {})
        gallery = self.gallery
        gallery.stamp = stamp
        self._drop_the_forgotten(before)
        passes = {
            s.track_id: before.get(s.track_id) or Pass(camera, gallery.now) for s in sightings
        }
        self.passes[camera] = passes
        for sighting in sightings:
            current = passes[sighting.track_id]
            current.visible = sighting.visible
            current.height = sighting.height
        ended = {track_id: old for track_id, old in before.items() if track_id not in passes}
        for old in ended.values():
            self._end(old)
        self._consider(
            [
                (passes[s.track_id], s)
                for s in sightings
                if s.look and not passes[s.track_id].forgotten
            ]
        )
        self._drop_the_forgotten(passes)
        for current in passes.values():
            if current.visible and current.person:
                gallery.seen(current.person, camera)
        if not passes:
            del self.passes[camera]
        # A verdict on a pass that is over cannot wait for a later frame.
        verdicts = {track_id: self._verdict(current) for track_id, current in ended.items()}
        return verdicts | {
            track_id: self._verdict(current)
            if self._can_announce(current)
            else self._undecided(current)
            for track_id, current in passes.items()
        }

    def take_events(self) -> list[Event]:
        """Saves the gallery, so that whatever is announced next survives a crash."""
        self.gallery.save()
        events = self.gallery.events
        self.gallery.events = []
        return events

    def close(self) -> None:
        self.gallery.close()

    def in_view(self) -> set[int]:
        """The ids of those whom some camera sees now."""
        return {
            p.person.id
            for passes in self.passes.values()
            for p in passes.values()
            if p.person and p.visible
        }

    def _held(self) -> set[int]:
        """Those who can neither expire nor be dropped."""
        return self.in_view() | {person.id for person in self.followed.values()}

    def choose(self, camera: str, wish: Wish) -> Chosen | None:
        """Makes someone that camera's target. A wish that fails leaves the last one in force."""
        person = self._wished_for(camera, wish)
        if person is not self.followed.get(camera):
            for track_id, current in self.passes.get(camera, {}).items():
                current.trusted = track_id == wish.track_id
        if not person:
            self.followed.pop(camera, None)
            return None
        self.followed[camera] = person
        return Chosen(person.id, person.uuid, person.name, self.gallery.age(person.last_seen))

    def _wished_for(self, camera: str, wish: Wish) -> Entry | None:
        if wish.track_id:
            return self._person_on(camera, wish.track_id)
        if not wish.name:
            return self.gallery[wish.person_id] if wish.person_id else None
        called = self.gallery.called(wish.name)
        if len(called) > 1:
            ids = ", ".join(str(person.id) for person in called[:10])
            raise InputError(
                f"several people are called '{wish.name[:80]}': give one of the ids {ids}"
            )
        if not called:
            raise InputError(f"nobody in the gallery is called '{wish.name[:80]}'")
        return called[0]

    def _person_on(self, camera: str, track_id: int) -> Entry:
        current = self.passes.get(camera, {}).get(track_id)
        if not (current and current.album) or current.doubt.likely:
            raise InputError(
                "the nearest person has not been seen clearly yet; try again in a moment"
            )
        if not current.person:
            self._insist(current)
        if not current.person:
            raise InputError(
                "the nearest person cannot be enrolled: the gallery is full, or not saved"
            )
        self.gallery.seen(current.person, camera)
        return current.person

    def forget(self, person_ids: Iterable[int] | None) -> None:
        """None is everyone. Those in view are not looked at again while their tracks last."""
        self.gallery.forget(person_ids)
        self.followed = {c: p for c, p in self.followed.items() if p.id in self.gallery.people}
        for passes in self.passes.values():
            for track_id, current in passes.items():
                if person_ids is None or (
                    current.person and current.person.id not in self.gallery.people
                ):
                    passes[track_id] = Pass(
                        current.camera, self.gallery.now, current.visible, forgotten=True
                    )

    def merge(self, source_id: int, target_id: int, why: str = "Merged on request.") -> None:
        """The source ceases to exist, and whoever had its id gets the target's."""
        source = self.gallery[source_id]
        self.gallery.merge(source_id, target_id)
        target = self.gallery[target_id]
        self.followed = {c: target if p is source else p for c, p in self.followed.items()}
        for passes in self.passes.values():
            for current in list(passes.values()):
                for claims in (current.claims, *current.rivals.values()):
                    if source in claims:
                        claims[target] = claims.pop(source) + claims.get(target, 0.0)
                if current.person and current.person.id in (source_id, target_id):
                    self._name(current, target, Status.REIDENTIFIED, current.confidence)
                    current.give_reason(why)

    def _drop_the_forgotten(self, passes: dict[int, Pass]) -> None:
        for track_id, current in passes.items():
            if current.person and current.person.id not in self.gallery.people:
                passes[track_id] = Pass(current.camera, self.gallery.now, current.visible)

    def _end(self, ended: Pass) -> None:
        self._conclude(ended)
        if ended.person:
            ended.person.meet(ended.companions())
            self.gallery.events.append(ended.person.event(EventType.LEFT, ended.camera))

    def _name(self, current: Pass, person: Entry, status: Status, confidence: float) -> None:
        """One camera sees a person once, so a hidden track that had this name gives it up."""
        for other in self.passes.get(current.camera, {}).values():
            if (
                other is not current
                and other.person is person
                and (current.visible or not other.visible)
            ):
                self._conclude(other)
                other.unname()
        if current.person is not person:
            current.last_seen_before = person.last_seen if status == Status.REIDENTIFIED else nan
        current.person = person
        current.status = status
        current.confidence = confidence

    def _enrol(self, current: Pass, on_request: bool = False) -> None:
        gallery = self.gallery
        allowed = (on_request or self.settings.gallery.enrol) and gallery.can_enrol()
        if current.album and allowed and gallery.shrink(gallery.max_people - 1, self._held()):
            person = gallery.enrol(current.album, current.started, current.height)
            self._name(current, person, Status.NEW, nan)

    def _can_announce(self, current: Pass) -> bool:
        """No name is better than one that is likely wrong, or that a crash could still lose."""
        return not current.doubt.likely and (
            not current.person or self.gallery.can_announce(current.person)
        )

    def _undecided(self, current: Pass) -> Verdict:
        return Verdict(first_age=self.gallery.age(current.started), splits=current.splits)

    def _verdict(self, current: Pass) -> Verdict:
        person = current.person
        gallery = self.gallery
        return Verdict(
            status=current.status,
            person_id=person.id if person else None,
            uuid=person.uuid if person else "",
            name=person.name if person else "",
            confidence=current.confidence,
            first_age=gallery.age(person.first_seen if person else current.started),
            absence=gallery.age(current.last_seen_before)
            if person and not isnan(current.last_seen_before)
            else 0.0,
            splits=current.splits,
            score=current.score,
            runner_up=current.runner_up[0],
            runner_up_score=current.runner_up[1],
            reason=current.reason,
        )
