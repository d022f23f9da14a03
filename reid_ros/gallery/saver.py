"""Writes a gallery's changes on a thread of its own, and tries again if that fails."""

import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from math import inf

from reid_ros.gallery.entry import Entry
from reid_ros.gallery.file import GalleryFile
from reid_ros.gallery.records import PersonRow, State, person_row

SAVE_EVERY = 5.0  # seconds, for changes that nobody has been told of
RETRY_EVERY = 1.0
SLOW = 1.0  # seconds after which a write that has not ended is a fault


class Saver:
    """Owns the changes that have yet to reach the file."""

    def __init__(
        self, file: GalleryFile, state: Callable[[], State], find: Callable[[int], Entry | None]
    ) -> None:
        """`state` and `find` give what is to be saved; someone who is not found is erased."""
        self.fault = ""
        self.saved_below = file.next_id  # everyone with a lower id has reached the file
        self._file = file
        self._state = state
        self._find = find
        self._unsaved: set[int] = set()
        self._dirty = False
        self._urgent = False
        self._tried = -inf
        self._thread = ThreadPoolExecutor(1, "gallery")
        self._job: Future[str] | None = None
        self._writing: set[int] = set()
        self._writing_below = 0

    @property
    def busy(self) -> bool:
        """Whether a write is waiting or under way."""
        return not self.fault and (self._urgent or self._job is not None)

    def note(self, person_id: int | None = None, urgent: bool = False) -> None:
        """Someone has changed, or without an id the state has."""
        self._unsaved |= {person_id} if person_id else set()
        self._dirty = True
        self._urgent |= urgent

    def poll(self, reserve: int, patience: float, wait: bool) -> None:
        """Starts a write if one is due, with the id counter `reserve` ahead."""
        self.collect(wait)
        waited = time.monotonic() - self._tried
        due = self._urgent or (self._dirty and waited > (RETRY_EVERY if self.fault else SAVE_EVERY))
        if due and not self._job:
            self._start(reserve, patience)
            self.collect(wait)

    def _start(self, reserve: int, patience: float) -> None:
        state = self._state()
        self._writing_below = state.next_id
        state.next_id += reserve
        self._writing = self._unsaved
        self._unsaved = set()
        entries = {person_id: self._find(person_id) for person_id in self._writing}
        changed = [person_row(entry) for entry in entries.values() if entry]
        removed = [person_id for person_id, entry in entries.items() if not entry]
        self._dirty = False
        self._urgent = False
        self._tried = time.monotonic()
        self._job = self._thread.submit(self._write, state, changed, removed, patience)

    def _write(
        self, state: State, changed: list[PersonRow], removed: list[int], patience: float
    ) -> str:
        try:
            self._file.write(state, changed, removed, patience)
        except (sqlite3.Error, OSError) as error:
            self._file.reserve_without_space(state.next_id)
            return str(error)
        return ""

    def collect(self, wait: bool) -> None:
        """Takes the result of a write that has ended."""
        if self._job and (wait or self._job.done()):
            self._report(self._job.result())
            self._job = None
            if self.fault:
                self._unsaved |= self._writing
                self._dirty = True
            else:
                self.saved_below = self._writing_below
        elif self._job and time.monotonic() - self._tried > SLOW:
            self._report("the disk does not answer")

    def _report(self, cause: str) -> None:
        self.fault = cause and (
            f"new people are not being saved, nor forgotten ones erased: {self._file.path}: {cause}"
        )

    def close(self) -> None:
        self._thread.shutdown()
        self._file.close()
