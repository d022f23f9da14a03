"""The gallery, doctor, evaluate and calibrate commands."""

import csv
import json
import shutil
from dataclasses import replace

import cv2
import pytest

from benchmarks.scenes import DEMO
from reid_ros.evaluation.datasets import from_recording
from reid_ros.identity.records import Status
from reid_ros.pipeline import Pipeline
from reid_ros.settings import Settings
from test.bags import kinect_messages, write_bag
from test.scenes import ROOT, Stage, clip

MOGELMOSE, DERBEL = ROOT / "config/mogelmose.yaml", ROOT / "config/derbel.yaml"


@pytest.fixture(scope="module")
def crops(tmp_path_factory):
    """PERSON/CAMERA/N.jpg, with each pass of the demo as a camera's."""
    root = tmp_path_factory.mktemp("crops")
    for found in from_recording(DEMO, Settings()):
        folder = root / found.person / ("b" if (root / found.person).exists() else "a")
        folder.mkdir(parents=True)
        for k, crop in enumerate(found.crops[2::8]):
            cv2.imwrite(str(folder / f"{k}.jpg"), crop.color[..., ::-1])
            if crop.mask is not None:
                cv2.imwrite(str(folder / f"{k}.mask.png"), 255 * crop.mask.astype("u1"))
    return root


def test_gallery_names_exports_and_forgets(cli, tmp_path):
    path = shutil.copy(ROOT / "test/fixtures/release_0.1.0.db", tmp_path)
    assert cli("gallery", "name", path, 1, '=HYPERLINK("x"),\x1b[2J')[0] == 0
    assert "Zoë 李" in (table := cli("gallery", "list", path)[1]) and "\x1b" not in table
    rows = list(
        csv.DictReader(cli("gallery", "export", "--set", f"gallery.path={path}")[1].splitlines())
    )
    assert (rows[0]["name"], rows[0]["kept"]) == ('\'=HYPERLINK("x"),\x1b[2J', "True")
    assert "at most 200 characters" in cli("gallery", "name", path, 1, "x" * 201)[2]
    assert "nobody in the gallery has the id 99" in cli("gallery", "forget", path, 1, 99)[2]
    cli("gallery", "forget", path, 2)
    assert [
        person["person_id"]
        for person in json.loads(cli("gallery", "list", path, "--json")[1])["people"]
    ] == [1]
    cli("gallery", "forget", path, "--all")
    assert json.loads(cli("gallery", "export", path, "--json")[1]) == {"people": []}
    assert cli("gallery", "list", tmp_path / "missing")[0] and not (tmp_path / "missing").exists()


def test_doctor_on_a_healthy_bag(cli):
    status, out, _ = cli("doctor", DEMO, "--json")
    found = json.loads(out)
    assert (status, found["registered"], found["pairing"], found["problems"]) == (
        0,
        False,
        "by arrival",
        [],
    )
    assert (found["camera_height"], found["streams"]["depth"]["rate"]) == pytest.approx(
        (1.25, 8), abs=0.03
    )
    assert "reid.launch.py camera:=kinect_ros2" in cli("doctor", DEMO)[1]


def test_doctor_names_loss_and_a_missing_calibration(cli, tmp_path):
    messages = kinect_messages(
        [replace(frame, intrinsics=None) for frame in clip("red")[:20]], prefix="/odd"
    )
    path = write_bag(tmp_path / "bag", [m for k, m in enumerate(messages) if k % 8 != 1])
    status, out, _ = cli("doctor", path)
    assert status == 1 and "images on /odd/image_raw are lost" in out and "no focal length" in out
    assert "color_topic:=/odd/image_raw depth_topic:=/odd/depth/image_raw" in out


@pytest.mark.parametrize("params", [None, MOGELMOSE, DERBEL])
def test_passes(cli, crops, tmp_path, params):
    options = ["--params", params] if params else []
    status, out, _ = cli(
        "evaluate", "passes", crops, "--runs", 3, "--json", "--plot", tmp_path / "p.png", *options
    )
    figures = json.loads(out)
    counted = sum(
        figures[name] for name in ("correct_new", "wrong_new", "correct_id", "wrong_id", "ignored")
    )
    assert status == 0 and counted == pytest.approx(5 if params else 9)
    assert params or figures["correct_decisions"] == 1
    assert cv2.imread(str(tmp_path / "p.png")).std() > 10


def test_passes_in_the_layout_of_tables_3_and_4(cli):
    out = cli("evaluate", "passes", DEMO, "--runs", 2, "--compare", "--params", MOGELMOSE)[1]
    assert all(
        row in out for row in ("RGB mean histogram", "XZ histogram series", "% correct, no height")
    )


@pytest.mark.parametrize("params", [None, MOGELMOSE])
def test_visits(cli, tmp_path, params):
    options = [
        "--runs",
        3,
        "--json",
        "--plot",
        tmp_path / "v.png",
        *(["--params", params] if params else []),
    ]
    home = json.loads(cli("evaluate", "visits", DEMO, *options)[1])["home"]
    assert (
        home["visits"] % 6 == 0
        and home["misnamed"] < 0.1
        and home["recognised"] > (0.5 if params else 0.9)
    )
    assert cv2.imread(str(tmp_path / "v.png")).std() > 10


def test_ranking_compares_halves_of_one_pass_only_if_asked(cli, crops, tmp_path):
    for folder in crops.glob("*/a"):
        shutil.copytree(folder, tmp_path / folder.relative_to(crops))
    assert "With --halves" in cli("evaluate", "ranking", tmp_path)[2]
    assert json.loads(cli("evaluate", "ranking", tmp_path, "--halves", "--json")[1])["rank1"] > 0.9


def test_ranking(cli, crops, tmp_path):
    found = json.loads(
        cli(
            "evaluate",
            "ranking",
            crops,
            "--compare",
            "--json",
            "--splits",
            2,
            "--plot",
            tmp_path / "p.svg",
        )[1]
    )
    assert (found["rank1"], len(found["descriptors"]), len(found["similarity"])) == (
        1,
        41 + 15 + 3,
        5,
    )
    assert sum(found["weights"]["cascade_color"].values()) == pytest.approx(1, abs=1e-4)
    assert "cascade_color" in (tmp_path / "p.svg").read_text()


@pytest.mark.parametrize("params", [None, MOGELMOSE, DERBEL])
def test_calibrate_writes_settings_that_load_as_they_are(cli, crops, tmp_path, params):
    assert (
        cli(
            "calibrate",
            crops,
            "-o",
            tmp_path / "site.yaml",
            *(["--params", params] if params else []),
        )[0]
        == 0
    )
    before, after = Settings.load(params), Settings.load(tmp_path / "site.yaml")
    assert after.match.accept != before.match.accept and after.detector == before.detector
    stage = Stage(pipeline=Pipeline(after))
    stage.play(clip("empty") * 3 + clip("yellow")[8:20:2])
    stage.pipeline.close()
    assert Status.NEW in [person.status for person in stage.decisions + stage.pipeline.decisions]


def test_calibrate_without_labels_needs_people_seen_together(cli, tmp_path):
    together = write_bag(tmp_path / "together", kinect_messages(clip("both_back")[:30]))
    assert cli("calibrate", together, "-o", tmp_path / "site.yaml")[0] == 0
    assert Stage(pipeline=Pipeline(Settings.load(tmp_path / "site.yaml"))).play(
        clip("red") + clip("yellow") + clip("red")
    ) == [1, 2]
    alone = write_bag(tmp_path / "alone", kinect_messages(clip("red")))
    assert (
        "never shows two people together"
        in cli("calibrate", alone, "-o", tmp_path / "other.yaml")[2]
    )
