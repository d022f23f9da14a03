"""A gallery that is kept in a file, and carries on from memory if the file cannot be written."""

from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from math import inf
from pathlib import Path

import numpy as np

from reid_ros.appearance.views import Views
from reid_ros.errors import InputError
from reid_ros.gallery.calendar import Calendar
from reid_ros.gallery.entry import Entry
from reid_ros.gallery.file import FORMAT, GalleryFile
from reid_ros.gallery.memory import Gallery
from reid_ros.gallery.records import State
from reid_ros.gallery.saver import Saver

# The file's counter runs ahead, so that ids given while saving fails are not reused.
RESERVED_IDS = 1000
# Seconds for which a write waits for another program to stop reading: on opening and closing, and
# in the background.
PATIENCE = 2.0
BRIEF_PATIENCE = 0.2
REVIEW_EVERY = 1.0  # seconds between looks at those who are set aside
TICK = 1e-3  # seconds that keep one run's moments apart from the next's

# For the name of the model that a file's people were described with: what carries their views to
# ours, if anything.
Translator = Callable[[str], Callable[[Views], Views] | None]


class StoredGallery(Gallery):
    """Those who expired while it was off are set aside, until the clock has proved steady."""

    def __init__(
        self,
        path: Path,
        descriptor: str | None,
        translator: Translator | None = None,
        background: bool = False,
    ) -> None:
        """Without a `descriptor`, the file must exist, and may have been made with any.

        In the `background`, nothing waits for the disk, and a new id may therefore be announced a
        frame later.
        """
        super().__init__()
        file = GalleryFile(path.expanduser(), write=True, create=descriptor is not None)
        self._file = file
        self._descriptor = descriptor or file.state.descriptor
        self._background = background
        self._aside: dict[int, Entry] = {}
        self._reviewed = -inf
        self._saver = Saver(
            file, self._state, lambda key: self.people.get(key) or self._aside.get(key)
        )
        self._load(file.state, self._translated(translator))
        self._open = True
        self._flush(RESERVED_IDS)

    def _translated(self, translator: Translator | None) -> list[Entry]:
        entries = self._file.entries
        self._file.entries = []
        made_with = self._file.state.descriptor
        if entries and made_with != self._descriptor:
            if not (carry := translator and translator(made_with)):
                self._saver.close()
                raise InputError(
                    f"the gallery {self._file.path} was made with another appearance model "
                    f"({made_with[:24]}, "
                    f"not {self._descriptor[:24]}): use that model, or another gallery.path"
                )
            for entry in entries:
                entry.album = replace(entry.album, views=carry(entry.album.views))
        for entry in (
            entries if made_with != self._descriptor or self._file.format != FORMAT else ()
        ):
            self._changed(entry)
        return entries

    def _load(self, state: State, entries: list[Entry]) -> None:
        self.now = state.now + TICK
        self.next_id = state.next_id
        self.expiry = state.expiry
        self.max_people = state.max_people
        self.habits = np.array(state.habits)
        self._calendar = Calendar(state.readings)
        self._calendar.open(self.now)
        self._calendar.prune(
            moment for entry in entries for moment in (entry.first_seen, entry.last_seen)
        )
        for entry in entries:
            self._admit(entry)

    def _state(self) -> State:
        return State(
            next_id=self.next_id,
            descriptor=self._descriptor,
            now=self.now,
            expiry=self.expiry,
            max_people=self.max_people,
            readings=[replace(reading) for reading in self._calendar.readings],
            habits=[float(f"{value:.3g}") for value in self.habits.ravel()],
        )

    def age(self, moment: float) -> float:
        return self.now - moment + self._calendar.off_since(moment)

    def set_limits(self, expiry: float | None, max_people: int | None) -> None:
        before = self.expiry, self.max_people
        super().set_limits(expiry, max_people)
        if exempt := [entry for entry in self.people.values() if entry.exempt and expiry]:
            for entry in exempt:
                entry.exempt = False
                self._changed(entry, urgent=True)
            self._sort()
        if before != (self.expiry, self.max_people):
            self._saver.note(urgent=True)
            self._reviewed = -inf

    def expire(self, in_view: Container[int]) -> None:
        if self._calendar.read():
            self._saver.note(urgent=True)
            self._reviewed = -inf
        if self._aside and self.now - self._reviewed >= REVIEW_EVERY:
            self._reviewed = self.now
            self._bring_back([entry for entry in self._aside.values() if self._is_settled(entry)])
        super().expire(in_view)

    def _surely_expired(self, entry: Entry) -> bool:
        return (
            self.now - entry.last_seen + self._calendar.surely_off_since(entry.last_seen)
            > self.expiry
        )

    def _is_settled(self, entry: Entry) -> bool:
        return self._surely_expired(entry) or self.age(entry.last_seen) <= self.expiry

    def _bring_back(self, entries: list[Entry]) -> None:
        for entry in entries:
            self._admit(self._aside.pop(entry.id))
        if entries:
            self._sort()

    def _expire(self, entry: Entry) -> None:
        if self._surely_expired(entry):
            super()._expire(entry)
        else:
            self._withdraw(entry)
            self._aside[entry.id] = entry

    def forget(self, person_ids: Iterable[int] | None) -> None:
        aside = list(self._aside.values())
        self._bring_back(aside)
        try:
            super().forget(person_ids)
        finally:
            for entry in aside:
                if entry.id in self.people:
                    self._expire(entry)

    def skip_ids(self, next_id: int) -> None:
        if next_id > self.next_id:
            self._saver.note(urgent=True)
        super().skip_ids(next_id)

    def can_enrol(self) -> bool:
        return self.next_id < self._file.next_id

    def can_announce(self, entry: Entry) -> bool:
        return not self._background or entry.id < self._saver.saved_below or bool(self.fault)

    def _changed(self, entry: Entry, urgent: bool = False) -> None:
        self._saver.note(entry.id, urgent)

    def save(self) -> None:
        if self._open:
            self._saver.poll(
                RESERVED_IDS, BRIEF_PATIENCE if self._background else 0.0, wait=not self._background
            )
            self.fault = self._saver.fault

    def saving(self) -> bool:
        return self._open and self._saver.busy

    def _flush(self, reserve: int) -> None:
        self._saver.note(urgent=True)
        self._saver.poll(reserve, PATIENCE, wait=True)
        self.fault = self._saver.fault

    def close(self) -> None:
        if self._open:
            self._open = False
            self._calendar.read()
            self._flush(0)
            self._saver.close()
