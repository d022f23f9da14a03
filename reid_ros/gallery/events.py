"""What is announced of a known person."""

from dataclasses import dataclass
from enum import IntEnum


class EventType(IntEnum):
    LEFT = 0
    MERGED = 1
    EXPIRED = 2
    FORGOTTEN = 3


@dataclass(frozen=True)
class Event:
    type: EventType
    person_id: int
    uuid: str
    name: str = ""
    camera: str = ""
    merged_into: int | None = None
