"""The accuracy baseline.

A change that makes any figure worse fails here; one that betters it raises the baseline.
"""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.scenes import DEMO
from reid_ros.recordings.reading import open_recording
from reid_ros.settings import Settings
from test.scenes import ROOT, Stage

BASELINE = json.loads((Path(__file__).parent / "fixtures/baseline.json").read_text())
LOWER_IS_BETTER = ("wrong_person", "ids", "enrolled", "flips", "strangers_misnamed")
SLACK = 0.02  # processors round differently


@pytest.mark.parametrize("name", BASELINE)
def test_no_figure_is_worse_than_the_baseline(cli, request, name):
    what, data, *more = name.split()
    path = DEMO if data == "demo" else request.getfixturevalue("shared") / "data" / data
    status, out, _ = cli(
        "evaluate", what, path, "--json", *(ROOT / m if m.endswith(".yaml") else m for m in more)
    )
    assert status == 0
    for key, expected in BASELINE[name].items():
        figure = json.loads(out)[key]
        assert (
            figure <= expected + SLACK if key in LOWER_IS_BETTER else figure >= expected - SLACK
        ), key


def test_our_scorer_agrees_with_the_reference(cli, shared, tmp_path):
    data = shared / "data/rgbd/classroom_file"
    cli("replay", data, "--mot", tmp_path / "mot.txt")
    theirs = json.loads(
        subprocess.check_output(
            [sys.executable, shared / "tools/score.py", data, tmp_path / "mot.txt"]
        )
    )
    ours = json.loads(cli("evaluate", "tracking", data, "--json")[1])
    assert {key: ours[key] for key in theirs} == pytest.approx(theirs, abs=0.006)


@pytest.mark.parametrize("room", ["empty_cabinet", "empty_classroom"])
def test_nobody_is_enrolled_in_an_empty_room(cli, shared, room):
    data = shared / "data/rgbd" / room
    assert json.loads(cli("replay", data, "--json")[1])["people"] == []
    held = [capture.frame for capture in open_recording(data, Settings().camera) for _ in range(90)]
    assert Stage().play(held, rate=30) == []


def test_a_real_walker_with_unregistered_depth_has_one_id_and_a_height(shared):
    stage = Stage()
    stage.play(
        [c.frame for c in open_recording(shared / "data/bags/classroom_walk", Settings().camera)],
        rate=3,
    )
    walker = [
        person
        for person in stage.people
        if person.box[0] < 200 and person.box[3] > 150 and person.person_id
    ]
    assert len(walker) > 28 and len({person.person_id for person in walker}) == 1
    assert 1.6 < walker[-1].height < 1.95
