"""Galleries that earlier releases wrote. Their fixtures are never regenerated."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import onnx
import pytest

from reid_ros.appearance.naming import same_model
from reid_ros.appearance.translation import MAPS
from reid_ros.gallery.file import GalleryFile
from reid_ros.methods import make_descriptor, make_identifier
from reid_ros.models.loader import MODELS
from reid_ros.settings import Settings
from test.gallery.clocks import MONTH, Clocks
from test.gallery.test_storage import full_disk
from test.scenes import ROOT, Stage, clip

DESCRIPTOR = make_descriptor(Settings())
FACTS = ("uuid", "name", "kept", "height", "first_seen", "last_seen")


@pytest.fixture(params=["0.1.0", "0.2.0"])
def path(request, tmp_path):
    return shutil.copy(ROOT / f"test/fixtures/release_{request.param}.db", tmp_path / "a?b#c.db")


def facts(path):
    with closing(sqlite3.connect(path)) as db:
        rows = db.execute("SELECT id, details FROM people")
        return {
            person_id: [json.loads(details)[key] for key in FACTS] for person_id, details in rows
        }


def opened(path, **overrides):
    return closing(
        make_identifier(Settings.load(None, {"gallery.path": path} | overrides), DESCRIPTOR)
    )


def test_everyone_is_carried_over_whole_and_recognised(path):
    before = facts(path)
    with opened(path):
        pass
    assert facts(path) == before
    with closing(GalleryFile(path, write=False)) as file:
        assert (file.format, file.state.descriptor) == (2, DESCRIPTOR.name)
    stage = Stage({"gallery.path": path})
    assert stage.play(clip("yellow") + clip("red")) == [2, 1]
    assert [person.name for person in stage.decisions] == ["Zoë 李", "Red"]
    stage.pipeline.close()


def test_nobody_expires_by_a_default_and_they_do_once_an_expiry_is_set(path, monkeypatch):
    before = facts(path)
    Clocks(monkeypatch).true += MONTH
    for _ in range(2):
        with opened(path) as known:
            known.advance(MONTH)
    assert facts(path) == before
    with opened(path, **{"gallery.expiry": 600}) as known:
        known.advance(1)
    assert [row[2] for row in facts(path).values()] == [True] * sum(
        row[2] for row in before.values()
    )


@pytest.mark.parametrize("room", [0, 3000, 20_000])
def test_a_full_disk_leaves_the_old_file_or_the_new(path, room):
    before = facts(path)
    with full_disk(room), opened(path) as known:
        assert sorted(known.gallery.people) == sorted(before)
    with closing(GalleryFile(path, write=False)) as file:
        assert (file.format == 2) == (file.state.descriptor == DESCRIPTOR.name)
    assert facts(path) == before


def test_a_kill_leaves_the_old_file_or_the_new(path, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "test.gallery.migrate_and_die", path, tmp_path, "60"],
        cwd=ROOT,
        check=True,
    )
    before, formats = facts(path), set()
    with opened(path) as known:
        expected = known.gallery[1].album.views.parts
    for copy in tmp_path.glob("killed_*.db"):
        with closing(GalleryFile(copy, write=False)) as file:
            formats.add(file.format)
        with opened(copy) as known:
            assert known.gallery[1].album.views.parts == pytest.approx(expected, abs=1e-5)
        assert facts(copy) == before
    assert formats == {1, 2}


def test_the_maps_lead_to_the_bundled_embedder():
    assert same_model(str(np.load(MAPS)["target"]), DESCRIPTOR.name)


def test_an_embedder_that_is_repacked_keeps_its_name(tmp_path):
    model = onnx.load(MODELS / "embedder.onnx")
    model.producer_name = "another packer"
    onnx.save(model, tmp_path / "repacked.onnx")
    repacked = make_descriptor(
        Settings.load(None, {"appearance.model": tmp_path / "repacked.onnx"})
    )
    assert repacked.name == DESCRIPTOR.name
