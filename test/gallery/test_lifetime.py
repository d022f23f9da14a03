"""Everything that can happen to a stored gallery, in any order."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from reid_ros.gallery.calendar import GRACE
from reid_ros.gallery.stored import StoredGallery
from test.gallery.clocks import DAY, MONTH, Clocks
from test.views import album, identifier

EXPIRY = DAY
picks = st.integers(0, 99)


@dataclass
class Known:
    uuid: str
    seen: float  # by the true clock
    name: str = ""
    kept: bool = False


class Lifetime(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.patch = pytest.MonkeyPatch()
        self.clocks = Clocks(self.patch)
        self.folder = Path(tempfile.mkdtemp())
        self.known, self.forgotten, self.ids = {}, [], set()
        self.ahead_for = 0.0
        self.open({"gallery.expiry": EXPIRY})

    def open(self, overrides=None):
        self.gallery = StoredGallery(self.folder / "people.db", "test")
        self.identifier = identifier(overrides, self.gallery)
        self.tick(0)

    def tick(self, seconds):
        self.clocks.true += seconds
        self.identifier.advance(seconds)
        self.identifier.take_events()

    def pick(self, number):
        return sorted(self.gallery.people)[number % len(self.gallery.people)]

    @rule()
    def enrol(self):
        entry = self.gallery.enrol(album(len(self.ids)), self.gallery.now, 1.7)
        assert entry.id not in self.ids
        self.ids.add(entry.id)
        self.known[entry.id] = Known(entry.uuid, self.clocks.true)
        self.tick(0)

    @precondition(lambda self: self.gallery.people)
    @rule(number=picks)
    def name(self, number):
        known = self.known[self.pick(number)]
        known.name = f"name of {known.uuid[::-1]}"
        self.gallery.rename(self.pick(number), known.name)
        self.tick(0)

    @precondition(lambda self: self.gallery.people)
    @rule(number=picks, keep=st.booleans())
    def keep(self, number, keep):
        self.known[self.pick(number)].kept = keep
        self.gallery.keep(self.pick(number), keep)
        self.tick(0)

    @precondition(lambda self: len(self.gallery.people) > 1)
    @rule(number=picks)
    def merge(self, number):
        source, target = self.pick(number), self.pick(number + 1)
        gone, stays = self.known.pop(source), self.known[target]
        stays.name, stays.kept, stays.seen = (
            stays.name or gone.name,
            stays.kept or gone.kept,
            max(stays.seen, gone.seen),
        )
        self.identifier.merge(source, target)
        self.tick(0)

    @precondition(lambda self: self.gallery.people)
    @rule(number=picks)
    def forget(self, number):
        entry = self.gallery[self.pick(number)]
        self.forgotten += filter(
            None,
            [entry.uuid.encode(), entry.name.encode(), entry.album.views.parts[0, 0].tobytes()],
        )
        del self.known[entry.id]
        self.identifier.forget([entry.id])
        self.tick(0)

    @rule(seconds=st.sampled_from([1, 100, GRACE + 1, DAY / 3]))
    def run(self, seconds):
        # A clock that runs ahead for longer than the grace cannot be told from time passing: here
        # it is put right.
        self.ahead_for += seconds * (self.clocks.error > 0)
        if self.ahead_for >= GRACE:
            self.clocks.error = self.ahead_for = 0
            self.tick(0)
        self.tick(seconds)

    @rule(
        off=st.sampled_from([0, 3600, MONTH]),
        killed=st.booleans(),
        error=st.sampled_from([None, 0, -1.9e9, MONTH]),
    )
    def restart(self, off, killed, error):
        if killed:  # all that is left is what had reached the disk
            content = (self.folder / "people.db").read_bytes()
        self.identifier.close()
        if killed:
            (self.folder / "people.db").write_bytes(content)
        self.clocks.true += off
        self.clocks.error = self.clocks.error if error is None else error
        # A clock that lags by just the time off says that none has passed, and nothing can show
        # otherwise.
        if -1e9 < self.clocks.error < 0:
            self.clocks.error = -2 * (self.clocks.true - 1.9e9) - MONTH
        self.open()

    @rule(error=st.sampled_from([0, 0, -1.9e9, -MONTH, MONTH, 2e9]))
    def set_clock(self, error):
        self.clocks.error = error
        self.tick(0)

    @invariant()
    def nobody_is_lost_before_their_time(self):
        content = (self.folder / "people.db").read_bytes()
        for person_id, known in self.known.items():
            if known.kept or self.clocks.true - known.seen < EXPIRY - 1:
                assert known.uuid.encode() in content
                if self.clocks.error == 0:
                    entry = self.gallery[person_id]
                    assert (entry.uuid, entry.name, entry.kept) == (
                        known.uuid,
                        known.name,
                        known.kept,
                    )

    @invariant()
    def nobody_forgotten_is_in_the_bytes(self):
        content = b"".join(file.read_bytes() for file in self.folder.iterdir())
        assert not any(mark in content for mark in self.forgotten)

    def teardown(self):
        self.identifier.close()
        self.patch.undo()
        shutil.rmtree(self.folder)


TestLifetime = Lifetime.TestCase
TestLifetime.settings = settings(max_examples=60, stateful_step_count=40)
