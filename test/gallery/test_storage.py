import resource
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import numpy as np
import pytest

from reid_ros.errors import InputError
from reid_ros.gallery.stored import StoredGallery
from test.scenes import ROOT
from test.views import album, identifier, person, visit

NAME = "Zoë'); DROP TABLE people; -- 李\n<b>"


@pytest.fixture
def path(tmp_path):
    with closing(StoredGallery(tmp_path / "people.db", "test")) as gallery:
        for seed in range(3):
            gallery.enrol(album(seed), 0.0, 1.7)
        gallery.rename(2, NAME, keep=True)
    return tmp_path / "people.db"


def test_people_come_back_from_a_file_that_only_its_owner_can_read(path):
    with closing(identifier(gallery=StoredGallery(path, "test"))) as known:
        assert [
            (v.person_id, v.name) for v in (visit(known, person(1)), visit(known, person(9)))
        ] == [
            (2, NAME),
            (4, ""),
        ]
    assert path.stat().st_mode & 0o777 == 0o600


def test_the_forgotten_leave_no_trace_in_any_file(tmp_path):
    rng, traces = np.random.default_rng(0), {}
    with closing(StoredGallery(tmp_path / "people.db", "test")) as gallery:
        for seed in range(150):
            entry = gallery.enrol(album(seed), 0.0, 1.7)
            gallery.rename(entry.id, f"name-{seed}-" + "x" * rng.integers(150), keep=False)
            traces[entry.id] = [
                entry.uuid.encode(),
                f"name-{seed}-".encode(),
                entry.album.views.parts[0, 0, :3].tobytes(),
            ]
            gallery.save()
        gallery.forget(rng.choice(list(traces), 100, replace=False).tolist())
        gallery.save()
        on_disk = b"".join(file.read_bytes() for file in tmp_path.iterdir())
        assert {k for k, marks in traces.items() if any(mark in on_disk for mark in marks)} == set(
            gallery.people
        )


def newer(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 3")


def flipped(path):
    path.write_bytes(path.read_bytes().replace(b"DROP", b"DRIP"))


@pytest.mark.parametrize(
    ("damage", "descriptor", "cause"),
    [
        (newer, "test", "format 3, newer"),
        (flipped, "test", "damaged.*checksum"),
        (lambda path: path.write_bytes(path.read_bytes()[:-3000]), "test", "damaged"),
        (lambda path: path.write_text("my notes " * 99), "test", "damaged"),
        (lambda path: None, "other", "another appearance model"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_and_left_untouched(path, damage, descriptor, cause):
    damage(path)
    before = path.read_bytes()
    with pytest.raises(InputError, match=cause):
        StoredGallery(path, descriptor)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_second_writer_is_refused(path):
    with closing(StoredGallery(path, "test")), pytest.raises(InputError, match="in use"):
        StoredGallery(path, "test")


@contextmanager
def full_disk(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("room", [0, 4096])
def test_on_a_full_disk_recognition_goes_on_and_ids_are_not_reused(path, room):
    known = identifier(gallery=StoredGallery(path, "test"))
    with full_disk(room):
        given = [visit(known, person(seed)).person_id for seed in (7, 8, 7)]
        known.take_events()
        fault = known.fault
        known.close()
    assert given == [4, 5, 4] and "not being saved" in fault
    with closing(StoredGallery(path, "test")) as gallery:
        assert gallery.next_id > 5 and sorted(gallery.people) == [1, 2, 3]


def test_saving_resumes_when_there_is_room_again(path):
    with closing(StoredGallery(path, "test")) as gallery, full_disk(0):
        gallery.enrol(album(7), 0.0, 1.7)
        gallery.save()
        resource.setrlimit(
            resource.RLIMIT_FSIZE, (10**8, resource.getrlimit(resource.RLIMIT_FSIZE)[1])
        )
    with closing(StoredGallery(path, "test")) as gallery:
        assert sorted(gallery.people) == [1, 2, 3, 4]


def test_200_kills_lose_no_published_identity_and_reuse_no_id(tmp_path):
    command = [sys.executable, "-m", "test.gallery.enrol_forever", tmp_path / "people.db", "200"]
    published = [
        line.split() for line in subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    ]
    assert len(published) == len(dict(published)) > 20
    with closing(StoredGallery(tmp_path / "people.db", "test")) as gallery:
        assert all(gallery[int(person_id)].uuid == uuid for person_id, uuid in published)
