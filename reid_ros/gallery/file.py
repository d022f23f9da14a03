"""The stored gallery's SQLite file."""

import fcntl
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from reid_ros.errors import InputError
from reid_ros.gallery.records import (
    PersonRow,
    State,
    person_from,
    state_from,
    state_from_format_1,
    state_row,
)

APPLICATION = int.from_bytes(b"reid", "big")
FORMAT = 2
# secure_delete wipes freed pages, but not the copies that SQLite leaves when it moves rows between
# pages. A page
# of padding pushes all that is personal into overflow pages, which are never moved.
PAGE = 1024
PEOPLE = (
    "CREATE TABLE people (id INTEGER PRIMARY KEY, padding BLOB, details TEXT, views BLOB, "
    "checksum INTEGER)"
)
GALLERY = "CREATE TABLE gallery (next_id INTEGER, facts TEXT, checksum INTEGER)"


class GalleryFile:
    """Opening checks the whole file and changes nothing in it.

    One writer at a time; readers are welcome.
    """

    def __init__(self, path: Path, write: bool, create: bool = False) -> None:
        self.path = path
        try:
            self._lock = os.open(
                path, (os.O_RDWR if write else os.O_RDONLY) | (os.O_CREAT if create else 0), 0o600
            )
        except OSError as error:
            raise InputError(f"cannot open the gallery {path}: {error.strerror}") from error
        self._db: sqlite3.Connection
        with self._refusing():
            if write:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._db = sqlite3.connect(
                path.resolve(), isolation_level=None, check_same_thread=False
            )
            self._db.execute("PRAGMA secure_delete = ON")
            if create and not self._one("PRAGMA page_count"):
                self._create()
            with self._transaction():
                self._read()

    def _create(self) -> None:
        self._db.execute(f"PRAGMA page_size = {PAGE}")
        with self._transaction():
            self._db.execute(f"PRAGMA application_id = {APPLICATION}")
            self._db.execute(PEOPLE)
            self._put_state(State(), anew=True)

    def _read(self) -> None:
        if self._one("PRAGMA application_id") != APPLICATION:
            raise InputError(f"{self.path} is not a reid_ros gallery")
        self.format = self._one("PRAGMA user_version")
        if self.format not in (1, FORMAT):
            raise InputError(
                f"the gallery {self.path} has format {self.format}, newer than this release's "
                f"{FORMAT}: "
                "upgrade reid_ros"
            )
        if (report := self._one("PRAGMA quick_check(1)")) != "ok":
            raise ValueError(report)
        rows = self._db.execute("SELECT id, details, views, checksum FROM people")
        self.entries = sorted(
            (person_from(*row) for row in rows), key=lambda entry: entry.last_seen
        )
        row = self._db.execute("SELECT * FROM gallery").fetchone()
        if self.format == FORMAT:
            self.state = state_from(*row)
        else:
            descriptor, next_id, now, saved_at = row[:4]
            self.state = state_from_format_1(descriptor, next_id, now, saved_at, self.entries)
        highest_id = max((entry.id for entry in self.entries), default=0)
        if self.state.now < 0 or self.state.next_id <= highest_id:
            raise ValueError("its counters are out of order")
        self.next_id = self.state.next_id  # as it stands on the disk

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
            raise InputError(
                f"the gallery {self.path} is damaged or cannot be used: {error}"
            ) from error

    def _one(self, query: str) -> object:
        return self._db.execute(query).fetchone()[0]

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN")
        try:
            yield
            self._db.commit()
        finally:
            self._db.rollback()

    def _put_state(self, state: State, anew: bool) -> None:
        if anew:
            self._db.execute("DROP TABLE IF EXISTS gallery")
            self._db.execute(GALLERY)
            self._db.execute(f"PRAGMA user_version = {FORMAT}")
        self._db.execute("DELETE FROM gallery")
        self._db.execute("INSERT INTO gallery VALUES (?, ?, ?)", state_row(state))

    def write(
        self, state: State, changed: Iterable[PersonRow], removed: Iterable[int], patience: float
    ) -> None:
        """All or nothing, a change of format too.

        Waits `patience` seconds for a reader. Raises sqlite3.Error.
        """
        os.fchmod(self._lock, 0o600)
        self._db.execute(f"PRAGMA busy_timeout = {round(1000 * patience)}")
        with self._transaction():
            self._db.executemany(
                "DELETE FROM people WHERE id = ?", [(person_id,) for person_id in removed]
            )
            self._db.executemany(
                f"REPLACE INTO people VALUES (?, zeroblob({PAGE}), ?, ?, ?)", changed
            )
            self._put_state(state, anew=self.format != FORMAT)
        self.format = FORMAT
        self.next_id = state.next_id

    def reserve_without_space(self, next_id: int) -> None:
        """Raises the id counter in place, with no journal, which most full disks still allow."""
        with suppress(sqlite3.Error):
            self._db.execute("PRAGMA busy_timeout = 0")
            self._db.execute("PRAGMA journal_mode = MEMORY")
            try:
                self._db.execute("UPDATE gallery SET next_id = ?", [next_id])
                self.next_id = next_id
            finally:
                self._db.execute("PRAGMA journal_mode = DELETE")

    def close(self) -> None:
        if hasattr(self, "_db"):
            self._db.close()
        os.close(self._lock)
