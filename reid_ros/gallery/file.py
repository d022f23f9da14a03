"""The stored gallery's SQLite format. docs/privacy.md describes it."""

import fcntl
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple, dataclass
from math import isnan, nan
from pathlib import Path

import numpy as np

from reid_ros.appearance.views import Views
from reid_ros.errors import InputError
from reid_ros.gallery.album import Album
from reid_ros.gallery.memory import Entry

APPLICATION, FORMAT = int.from_bytes(b"reid", "big"), 1
# secure_delete wipes freed pages, but not the copies that SQLite leaves when it moves rows between pages. A page
# of padding pushes all that is personal into overflow pages, which are never moved.
PAGE = 1024
SCHEMA = f"""
PRAGMA page_size = {PAGE};
BEGIN;
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE gallery (descriptor TEXT, next_id INTEGER, now REAL, saved_at REAL);
CREATE TABLE people (id INTEGER PRIMARY KEY, padding BLOB, details TEXT, views BLOB, checksum INTEGER);
INSERT INTO gallery VALUES ('', 1, 0, 0);
COMMIT;
"""


@dataclass
class State:
    descriptor: str
    next_id: int  # no lower id may be given out
    now: float  # the gallery's own clock, on which people's times are
    saved_at: float  # the wall clock at that moment

    def present(self) -> float:
        """The gallery's clock now: time spent switched off has passed too."""
        return self.now + (max(time.time() - self.saved_at, 0) if self.saved_at else 0)


def _row(entry: Entry) -> tuple[int, bytes, str, bytes, int]:
    album = entry.album
    details = json.dumps(
        {
            **{key: getattr(entry, key) for key in ("uuid", "name", "kept", "first_seen", "last_seen")},
            "height": None if isnan(entry.height) else entry.height,
            "companions": sorted(entry.companions),
            "cameras": album.cameras,
            "masses": album.masses.tolist(),
            "shape": album.views.parts.shape,
        },
        ensure_ascii=False,
    )
    views = np.dstack([album.views.weights, album.views.parts]).astype("<f4").tobytes()
    return entry.id, bytes(PAGE), details, views, zlib.crc32(f"{entry.id}{details}".encode() + views)


def _entry(person_id: int, details: str, views: bytes, checksum: int) -> Entry:
    if zlib.crc32(f"{person_id}{details}".encode() + views) != checksum:
        raise ValueError(f"person {person_id} fails the checksum")
    known = json.loads(details)
    numbers = np.frombuffer(views, "<f4").reshape(*known.pop("shape")[:2], -1)
    album = Album(
        Views(numbers[..., 1:], numbers[..., 0]), np.array(known.pop("masses"), np.float32), tuple(known.pop("cameras"))
    )
    return Entry(person_id, album, **known | {"height": known["height"] or nan, "companions": set(known["companions"])})


def descriptor_of(path: Path) -> str:
    """What the people in a file were described with. Empty if there are none; opening it reports what is wrong."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True)) as db:
        return db.execute("SELECT max(descriptor) FROM gallery WHERE EXISTS (SELECT 1 FROM people)").fetchone()[0] or ""
    return ""


class GalleryFile:
    """Opening checks the whole file and changes nothing in it. One writer at a time; readers are welcome."""

    def __init__(self, path: Path, write: bool, create: bool = False) -> None:
        self.path = path
        try:
            self._lock = os.open(path, (os.O_RDWR if write else os.O_RDONLY) | (os.O_CREAT if create else 0), 0o600)
        except OSError as error:
            raise InputError(f"cannot open the gallery {path}: {error.strerror}") from error
        self._db: sqlite3.Connection
        with self._refusing():
            if write:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._db = sqlite3.connect(path.resolve(), isolation_level=None, check_same_thread=False)
            if create and not self._one("PRAGMA page_count"):
                self._db.executescript(SCHEMA)
            self._db.execute("PRAGMA secure_delete = ON")
            with self._transaction():
                self._check()
                self.state = State(*self._db.execute("SELECT * FROM gallery").fetchone())
                rows = self._db.execute("SELECT id, details, views, checksum FROM people")
                self.entries = sorted((_entry(*row) for row in rows), key=lambda entry: entry.last_seen)
            if self.state.present() < 0 or self.state.next_id <= max((entry.id for entry in self.entries), default=0):
                raise ValueError("its counters are out of order")

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, ValueError, TypeError, OSError) as error:
            self.close()
            if isinstance(error, InputError):
                raise
            if isinstance(error, BlockingIOError):
                raise InputError(f"the gallery {self.path} is in use by another process") from error
            raise InputError(f"the gallery {self.path} is damaged or cannot be used: {error}") from error

    def _one(self, query: str) -> object:
        return self._db.execute(query).fetchone()[0]

    def _check(self) -> None:
        if self._one("PRAGMA application_id") != APPLICATION:
            raise InputError(f"{self.path} is not a reid_ros gallery")
        if (version := self._one("PRAGMA user_version")) != FORMAT:
            raise InputError(
                f"the gallery {self.path} has format {version}, newer than this release's {FORMAT}: upgrade reid_ros"
            )
        if (report := self._one("PRAGMA quick_check(1)")) != "ok":
            raise ValueError(report)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN")
        with self._db:
            yield

    def write(self, state: State, changed: Iterable[Entry], removed: Iterable[int]) -> None:
        """All or nothing. Raises sqlite3.Error, as on a full disk."""
        os.fchmod(self._lock, 0o600)
        with self._transaction():
            self._db.executemany("DELETE FROM people WHERE id = ?", [(person_id,) for person_id in removed])
            self._db.executemany("REPLACE INTO people VALUES (?, ?, ?, ?, ?)", map(_row, changed))
            self._db.execute("UPDATE gallery SET descriptor = ?, next_id = ?, now = ?, saved_at = ?", astuple(state))
        self.state = state

    def reserve_without_space(self, next_id: int) -> None:
        """Raises the id counter in place, with no journal, which most full disks still allow."""
        with suppress(sqlite3.Error):
            self._db.execute("PRAGMA journal_mode = MEMORY")
            try:
                self._db.execute("UPDATE gallery SET next_id = ?", [next_id])
                self.state.next_id = next_id
            finally:
                self._db.execute("PRAGMA journal_mode = DELETE")

    def close(self) -> None:
        if hasattr(self, "_db"):
            self._db.close()
        os.close(self._lock)
