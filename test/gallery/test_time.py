"""A stored gallery's limits, and its notion of time."""

import sqlite3
import time
from contextlib import closing

import pytest

from reid_ros.gallery.calendar import GRACE
from reid_ros.gallery.listing import list_file
from reid_ros.gallery.stored import StoredGallery
from test.gallery.clocks import DAY, MONTH, Clocks
from test.views import album, identifier, person, visit


@pytest.fixture
def clocks(monkeypatch):
    return Clocks(monkeypatch)


@pytest.fixture
def path(tmp_path, clocks):
    with closing(
        identifier({"gallery.expiry": 7 * DAY}, StoredGallery(tmp_path / "people.db", "test"))
    ) as known:
        for seed in range(2):
            visit(known, person(seed))
        known.gallery.rename(1, "Ada", keep=True)
        known.gallery.rename(2, "Bartholomew")
    return tmp_path / "people.db"


def run(path, clocks, seconds=1, overrides=None):
    """Who is known after running for a while."""
    with closing(identifier(overrides, StoredGallery(path, "test"))) as known:
        for _ in range(10):
            clocks.true += seconds / 10
            known.advance(seconds / 10)
        return sorted(known.gallery.people)


def test_a_file_keeps_its_expiry_until_someone_sets_another(path, clocks):
    clocks.true += 900
    assert run(path, clocks) == [1, 2]
    assert run(path, clocks, overrides={"gallery.expiry": 600}) == [1]


def test_a_file_keeps_its_size_limit(tmp_path, clocks):
    with closing(
        identifier({"gallery.max_people": 20_000}, StoredGallery(tmp_path / "a.db", "test"))
    ):
        pass
    with closing(identifier(gallery=StoredGallery(tmp_path / "a.db", "test"))) as known:
        assert known.gallery.max_people == 20_000


def test_the_expired_are_hidden_at_once_and_erased_when_the_clock_has_proved_steady(path, clocks):
    clocks.true += MONTH
    assert [row["person_id"] for row in list_file(path)] == [1]
    assert run(path, clocks, GRACE / 2) == [1]
    assert b"Bartholomew" in path.read_bytes()
    assert run(path, clocks, GRACE) == [1]
    assert b"Bartholomew" not in path.read_bytes()


@pytest.mark.parametrize("wrong", [0.0, 1.9e9 - MONTH, 1.9e9 + MONTH, 4e9])
def test_a_boot_with_a_wrong_clock_loses_nobody_and_time_off_still_counts(path, clocks, wrong):
    clocks.set(wrong)
    run(path, clocks, 60)
    clocks.error = 0
    assert run(path, clocks, 2 * GRACE) == [1, 2]
    clocks.true += MONTH
    assert run(path, clocks) == [1]


def test_time_off_counts_once_the_clock_is_put_right_but_not_for_those_seen_since(path, clocks):
    clocks.true += MONTH
    clocks.set(0)
    with closing(identifier(gallery=StoredGallery(path, "test"))) as known:
        assert visit(known, person(7)).person_id == 3
        assert sorted(known.gallery.people) == [1, 2, 3]
        clocks.error = 0
        known.advance(0.1)
        assert sorted(known.gallery.people) == [1, 3]


def test_those_set_aside_can_be_forgotten(path, clocks):
    clocks.true += MONTH
    with closing(identifier(gallery=StoredGallery(path, "test"))) as known:
        known.advance(0)
        known.forget(None)
    assert b"Bartholomew" not in path.read_bytes()


def test_renaming_leaves_kept_alone(path):
    with closing(StoredGallery(path, None)) as gallery:
        gallery.rename(1, "Ada L.")
        assert gallery[1].kept
        gallery.keep(1, False)
        assert not gallery[1].kept


def test_what_is_learned_of_the_site_is_stored_and_forgetting_clears_it(path):
    with closing(StoredGallery(path, "test")) as gallery:
        assert gallery.habits.sum() == pytest.approx(1, abs=0.01)
        gallery.forget([2])
    with closing(StoredGallery(path, "test")) as gallery:
        assert not gallery.habits.size


@pytest.mark.parametrize("background", [False, True])
def test_a_reader_holds_up_no_frame_and_nobody_is_lost(path, background):
    gallery = StoredGallery(path, "test", background=background)
    with (
        closing(identifier(gallery=gallery)) as known,
        closing(sqlite3.connect(path, isolation_level=None)) as reader,
    ):
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM people").fetchall()
        entry = gallery.enrol(album(5), gallery.now, 1.7)
        known.take_events()
        assert gallery.can_announce(entry) != background
        while gallery.saving():
            known.take_events()
            time.sleep(0.01)
        assert "locked" in known.fault and gallery.can_announce(entry)
        reader.execute("COMMIT")
    assert len(list_file(path)) == 3
