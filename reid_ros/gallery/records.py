"""A gallery's contents as the rows of its file, and back. docs/privacy.md describes them."""

import json
import zlib
from dataclasses import asdict, dataclass, field
from math import isnan, nan
from typing import Any

import numpy as np

from reid_ros.appearance.views import Views
from reid_ros.gallery.album import Album
from reid_ros.gallery.calendar import EARLIEST, Reading
from reid_ros.gallery.entry import Entry
from reid_ros.settings import GallerySettings

PLAIN = ("uuid", "name", "kept", "exempt", "first_seen", "last_seen")
MAY_BE_UNKNOWN = ("height", "first_stamp", "last_stamp")
PersonRow = tuple[int, str, bytes, int]


@dataclass
class State:
    """All that a gallery holds besides its people."""

    next_id: int = 1  # no lower id may be given out
    descriptor: str = ""
    now: float = 0.0  # the gallery's own clock, on which people's times are
    expiry: float = GallerySettings.expiry
    max_people: int = GallerySettings.max_people
    readings: list[Reading] = field(default_factory=list)
    habits: list[float] = field(default_factory=list)


def state_row(state: State) -> tuple[int, str, int]:
    """The id counter has a column of its own, so that it can be raised in place on a full disk."""
    facts = json.dumps({key: value for key, value in asdict(state).items() if key != "next_id"})
    return state.next_id, facts, zlib.crc32(facts.encode())


def state_from(next_id: int, facts: str, checksum: int) -> State:
    if zlib.crc32(str(facts).encode()) != checksum:
        raise ValueError("its settings fail the checksum")
    known = json.loads(facts)
    return State(
        next_id, **known | {"readings": [Reading(**reading) for reading in known["readings"]]}
    )


def state_from_format_1(
    descriptor: str, next_id: int, now: float, saved_at: float, entries: list[Entry]
) -> State:
    """That format has no expiry, so its people are exempt until someone sets one."""
    offset = saved_at if saved_at > EARLIEST else None
    for entry in entries:
        entry.exempt = True
        entry.first_stamp = (offset or nan) - (now - entry.first_seen)
        entry.last_stamp = (offset or nan) - (now - entry.last_seen)
    most = max(GallerySettings.max_people, len(entries))
    return State(next_id, descriptor, now, max_people=most, readings=[Reading(0.0, offset, 0.0)])


def person_row(entry: Entry) -> PersonRow:
    album = entry.album
    details = json.dumps(
        {
            **{key: getattr(entry, key) for key in PLAIN},
            **{
                key: None if isnan(getattr(entry, key)) else getattr(entry, key)
                for key in MAY_BE_UNKNOWN
            },
            "companions": sorted(entry.companions),
            "cameras": album.cameras,
            "masses": album.masses.tolist(),
            "shape": album.views.parts.shape,
        },
        ensure_ascii=False,
    )
    views = np.dstack([album.views.weights, album.views.parts]).astype("<f4").tobytes()
    return entry.id, details, views, zlib.crc32(f"{entry.id}{details}".encode() + views)


def person_from(person_id: int, details: str, views: bytes, checksum: int) -> Entry:
    if zlib.crc32(f"{person_id}{details}".encode() + views) != checksum:
        raise ValueError(f"person {person_id} fails the checksum")
    known: dict[str, Any] = {
        key: nan if value is None else value for key, value in json.loads(details).items()
    }
    numbers = np.frombuffer(views, "<f4").reshape(*known.pop("shape")[:2], -1)
    masses = np.array(known.pop("masses"), np.float32)
    album = Album(Views(numbers[..., 1:], numbers[..., 0]), masses, tuple(known.pop("cameras")))
    known["companions"] = set(known["companions"])
    return Entry(person_id, album, **known)
