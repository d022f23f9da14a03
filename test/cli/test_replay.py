import json
import re
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from rosbags.highlevel import AnyReader

from test.bags import header, kinect_messages, write_bag
from test.scenes import ROOT, clip


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    frames = clip("red")[::2] + clip("yellow")[::2] + clip("both_back")[:24:2]
    return write_bag(tmp_path_factory.mktemp("bags") / "walk", kinect_messages(frames))


def test_outputs_agree_and_are_the_same_every_time(cli, bag, tmp_path):
    status, out, _ = cli(
        "replay",
        bag,
        "--mot",
        tmp_path / "a",
        "--jsonl",
        tmp_path / "b",
        "--video",
        tmp_path / "v.mp4",
    )
    assert (
        status == 0
        and "2 people in 44 frames" in out
        and re.search(r"^1 +1\.8\d m +0\.\d-\d\.\d, 13", out, re.M)
    )
    rows, lines = (
        np.loadtxt(tmp_path / "a", delimiter=","),
        list(map(json.loads, (tmp_path / "b").read_text().splitlines())),
    )
    assert rows.shape[1] == 10 and set(rows[:, 1]) == {-1, 1, 2} and np.isfinite(rows).all()
    assert rows[:, :2].tolist() == [
        [line["frame"], p["person_id"] or -1] for line in lines for p in line["people"]
    ]
    assert (
        len(lines) == cv2.VideoCapture(str(tmp_path / "v.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == 44
    )
    cli("replay", bag, "--jsonl", tmp_path / "c")
    assert (tmp_path / "b").read_text() == (tmp_path / "c").read_text() and "NaN" not in (
        tmp_path / "c"
    ).read_text()


def test_nothing_is_written_unless_asked(cli, bag, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = sorted(bag.iterdir())
    assert [
        person["person_id"] for person in json.loads(cli("replay", bag, "--json")[1])["people"]
    ] == [1, 2]
    assert not list(tmp_path.iterdir()) and sorted(bag.iterdir()) == before


def test_the_bag_and_the_report_carry_a_stored_name_as_text(cli, bag, tmp_path):
    name, gallery = "<script>é</script>", tmp_path / "people.db"
    cli("replay", bag, "--gallery", gallery)
    cli("gallery", "name", gallery, 1, name)
    assert (
        cli(
            "replay",
            bag,
            "--gallery",
            gallery,
            "--bag-out",
            tmp_path / "out",
            "--report",
            tmp_path / "r.html",
        )[0]
        == 0
    )
    with AnyReader([tmp_path / "out"]) as reader:
        messages = [
            (c.topic, reader.deserialize(data, c.msgtype)) for c, _, data in reader.messages()
        ]
    assert sum(topic == "/reid/people" for topic, _ in messages) == 44
    first = next(message for topic, message in messages if topic == "/reid/identity")
    assert (first.status, first.name, first.header.frame_id) == (
        first.REIDENTIFIED,
        name,
        "kinect_rgb",
    )
    page = (tmp_path / "r.html").read_text()
    assert (
        "<script>" not in page
        and "&lt;script&gt;é" in page
        and "http" not in re.sub('base64,[^"]*', "", page)
    )
    assert page.count("recognised") == 4 and page.count("<polyline") == 4


@pytest.mark.parametrize("paper", ["mogelmose", "derbel"])
def test_each_papers_preset_decides_at_the_end_of_a_pass(cli, tmp_path, paper):
    frames = [
        replace(f, stamp=1 + k / 4)
        for k, f in enumerate((clip("empty") * 12 + clip("yellow")[::2]) * 2)
    ]
    path = write_bag(tmp_path / "bag", kinect_messages(frames))
    assert (
        cli("replay", path, "--params", ROOT / f"config/{paper}.yaml", "--jsonl", tmp_path / "j")[0]
        == 0
    )
    lines = list(map(json.loads, (tmp_path / "j").read_text().splitlines()))
    assert {person["status"] for line in lines for person in line["people"]} == {"PENDING"}
    said = [(d["status"], d["person_id"]) for line in lines for d in line["decisions"]]
    known = [each for each in said if each[1]]  # HOG may take the chair for someone too
    assert known[0] == ("NEW", 1) and ("REIDENTIFIED", 1) in known


def test_bad_input_gets_one_line_and_nothing_is_lost(cli, bag, tmp_path):
    (tmp_path / "notes.txt").write_text("precious " * 999)
    (tmp_path / "junk.mcap").write_text("junk")
    no_images = write_bag(tmp_path / "none", [("/chatter", 1, header(1, "a"))])
    odd = write_bag(tmp_path / "odd", kinect_messages(clip("red")[:3], encoding="rgb9"))
    for arguments, cause in [
        ([tmp_path / "missing"], "no such file"),
        ([tmp_path / "notes.txt"], "not a bag, a TUM folder or a video"),
        ([tmp_path / "junk.mcap"], "cannot read the bag"),
        ([no_images], "no colour images; topics: /chatter"),
        ([odd, "--mot", tmp_path / "notes.txt"], "unknown colour encoding 'rgb9'"),
        ([bag, "--set", "galery.expiry=3"], "did you mean 'gallery.expiry'"),
        ([bag, "--set", "gallery.expiry"], "KEY=VALUE"),
        ([bag, "--params", tmp_path / "missing.yaml"], "cannot read"),
        ([bag, "--set", f"detector.model={tmp_path}/notes.txt"], "not an ONNX model"),
        ([bag, "--gallery", tmp_path / "notes.txt"], "damaged"),
        ([bag, "--mot", bag / "walk.mcap"], "it is the input"),
        ([bag, "--mot", tmp_path / "no/where"], "there is no folder"),
        ([bag, "--video", tmp_path / "v.gif"], "should end in"),
        ([bag, "--bag-out", no_images], "already exists"),
        ([bag, "--moot"], "--moot"),
    ]:
        status, out, err = cli("replay", *arguments)
        assert status and not out and cause in err and err.count("\n") == 1, arguments
    assert (tmp_path / "notes.txt").read_text() == "precious " * 999


def test_help_loads_no_numerical_library():
    script = (
        "import sys, reid_ros.cli.main; print(sorted({'numpy', 'cv2', 'rclpy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
