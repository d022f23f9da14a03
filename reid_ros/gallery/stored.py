"""A gallery that is kept in a file, and carries on from memory if the file cannot be written."""

import sqlite3
import time
from math import inf
from pathlib import Path

from reid_ros.errors import InputError
from reid_ros.gallery.file import GalleryFile, State
from reid_ros.gallery.memory import Entry, Gallery

SAVE_EVERY = 5.0  # seconds, for changes that nobody has been told of
RESERVED_IDS = 1000  # the file's counter runs ahead, so that ids given while saving fails are not reused


class StoredGallery(Gallery):
    def __init__(self, path: Path, descriptor: str | None) -> None:
        """Without a `descriptor`, the file must exist, and may have been made with any."""
        super().__init__()
        self._file = file = GalleryFile(path.expanduser(), write=True, create=descriptor is not None)
        self._descriptor = descriptor or file.state.descriptor
        if file.entries and file.state.descriptor != self._descriptor:
            file.close()
            raise InputError(
                f"the gallery {path} was made with another appearance model ({file.state.descriptor[:60]}, "
                f"not {self._descriptor[:60]}): use that model, or another gallery.path"
            )
        self.now, self.next_id = file.state.present(), file.state.next_id
        while file.entries:
            self._admit(file.entries.pop())
        self._sort()
        self._unsaved: set[int] = set()
        self._urgent, self._tried, self._open = False, -inf, True
        self._write(self.next_id + RESERVED_IDS)

    def can_enrol(self) -> bool:
        return self.next_id < self._file.state.next_id

    def _changed(self, entry: Entry, urgent: bool = False) -> None:
        self._unsaved.add(entry.id)
        self._urgent |= urgent

    def save(self) -> None:
        due = time.monotonic() - self._tried > SAVE_EVERY and (self._unsaved or self.fault)
        if self._open and (self._urgent or due):
            self._write(self.next_id + RESERVED_IDS)

    def _write(self, next_id: int) -> None:
        self._urgent, self._tried = False, time.monotonic()
        changed = [self.people[person_id] for person_id in self._unsaved if person_id in self.people]
        try:
            self._file.write(
                State(self._descriptor, next_id, self.now, time.time()), changed, self._unsaved - self.people.keys()
            )
        except (sqlite3.Error, OSError) as error:
            self.fault = f"new people are not being saved, nor forgotten ones erased: {self._file.path}: {error}"
            self._file.reserve_without_space(next_id)
        else:
            self._unsaved, self.fault = set(), ""

    def close(self) -> None:
        if self._open:
            self._write(self.next_id)
            self._file.close()
        self._open = False
