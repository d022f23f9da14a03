"""What is announced of a known person, and following people through merges."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, TypeVar

Record = TypeVar("Record", bound=Any)  # a dataclass with `person_id` and `uuid`


class EventType(IntEnum):
    """As in the IdentityEvent message."""

    LEFT = 0
    MERGED = 1
    EXPIRED = 2
    FORGOTTEN = 3


@dataclass(frozen=True)
class Event:
    """`camera` is for LEFT, and the last two are for MERGED."""

    type: EventType
    person_id: int
    uuid: str
    name: str = ""
    camera: str = ""
    merged_into: int | None = None
    merged_uuid: str = ""  # empty if the event has come from a gallery node

    @property
    def removes(self) -> bool:
        """Whether that id is no longer in the gallery."""
        return self.type != EventType.LEFT

    def concerns(self, camera: str) -> bool:
        """Whether that camera of a network should hear of it."""
        return self.camera in ("", camera)


class Merges:
    """Who each id has become."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self._events: dict[int, Event] = {}
        self.note(events)

    def note(self, events: Iterable[Event]) -> None:
        """Takes in those that are merges."""
        self._events.update({event.person_id: event for event in events if event.merged_into})

    def keep_latest(self, count: int) -> None:
        """For a program that runs without end."""
        self._events = dict(list(self._events.items())[-count:])

    def _last(self, person_id: int | None) -> Event | None:
        last = None
        while person_id in self._events:
            last = self._events[person_id]
            person_id = last.merged_into
        return last

    def final(self, person_id: int) -> int:
        """The id that someone has now."""
        last = self._last(person_id)
        return last.merged_into if last and last.merged_into else person_id

    def applied(self, record: Record) -> Record:
        """A record about someone, under the id that they have now."""
        last = self._last(record.person_id)
        if not last:
            return record
        return replace(record, person_id=last.merged_into, uuid=last.merged_uuid or record.uuid)
