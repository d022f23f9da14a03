"""No command loses, spoils or leaves behind a user's files."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
import zstandard

from benchmarks.scenes import DEMO
from reid_ros.settings import Settings
from test.bags import kinect_messages, write_bag
from test.gallery.test_storage import full_disk
from test.scenes import ROOT, clip

ROBOT = """\
# Our robot
planner:
  ros__parameters:
    speed: 0.5  # m/s
/front/reid:
  ros__parameters:
    match:
      accept: 0.9  # strict
    camera.name: "front"
/rear/reid:
  ros__parameters:
    match.accept: 0.6
"""


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    return write_bag(tmp_path_factory.mktemp("bags") / "walk", kinect_messages(clip("red")[::2]))


def test_replay_leaves_the_gallery_of_a_settings_file_alone(cli, bag, tmp_path):
    (tmp_path / "robot.yaml").write_text(f"gallery.path: {tmp_path}/robot.db")
    assert cli("replay", bag, "--params", tmp_path / "robot.yaml")[0] == 0
    assert not (tmp_path / "robot.db").exists()
    assert cli("replay", bag, "--set", f"gallery.path={tmp_path}/robot.db")[0] == 0
    (person,) = json.loads(cli("gallery", "export", tmp_path / "robot.db", "--json")[1])["people"]
    recorded = time.strftime("%Y-%m-%dT%H", time.gmtime(clip("red")[9].stamp))
    assert person["first_seen"].startswith(recorded) and person["first_seen"] < person["last_seen"]


def test_no_output_replaces_an_input(cli, tmp_path):
    data = shutil.copytree(DEMO, tmp_path / "demo")
    (params := tmp_path / "robot.yaml").write_text(f"gallery.path: {tmp_path}/robot.db")
    (tmp_path / "robot.db").write_text("people")
    (model := tmp_path / "model.onnx").write_bytes(
        (ROOT / "reid_ros/models/detector.onnx").read_bytes()
    )
    os.link(params, tmp_path / "linked.txt")
    for target in (
        params,
        tmp_path / "linked.txt",
        tmp_path / "robot.db",
        model,
        data / "gt/gt.txt",
    ):
        before = target.read_bytes()
        options = ["--params", params, "--set", f"detector.model={model}", "--mot", target]
        assert "it is the input" in cli("replay", data / "recording.mcap", *options)[2]
        assert target.read_bytes() == before


def test_calibrate_changes_only_its_own_values_in_a_robots_file(cli, tmp_path):
    (params := tmp_path / "robot.yaml").write_text(ROBOT)
    assert "say which, with --node" in cli("calibrate", DEMO, "--params", params, "-o", params)[2]
    assert cli("calibrate", DEMO, "--params", params, "--node", "/front/reid", "-o", params)[0] == 0
    after = params.read_text()
    assert [line for line in ROBOT.splitlines() if line not in after] == [
        "      accept: 0.9  # strict"
    ]
    assert Settings.load(params, node="/front/reid").match.accept != 0.9 and "# strict" in after
    assert Settings.load(params, node="/rear/reid").match.accept == 0.6


@pytest.mark.parametrize("suffix", [".mp4", ".avi", ".mkv"])
def test_a_video_that_fills_the_disk_is_an_error(cli, bag, tmp_path, suffix):
    assert cli("replay", bag, "--video", tmp_path / f"whole{suffix}")[0] == 0
    with full_disk((tmp_path / f"whole{suffix}").stat().st_size // 2):
        status, _, err = cli("replay", bag, "--video", tmp_path / f"cut{suffix}")
    assert status and "could not be written whole" in err


def test_a_packed_bag_is_unpacked_once_and_nothing_is_left_after_sigterm(tmp_path):
    (packed := tmp_path / "packed").mkdir()
    (temporary := tmp_path / "temporary").mkdir()
    shutil.copy(DEMO / "metadata.yaml", packed)
    (packed / "recording.mcap.zstd").write_bytes(
        zstandard.compress((DEMO / "recording.mcap").read_bytes())
    )
    command = [
        sys.executable,
        ROOT / "scripts/reid-ros",
        "replay",
        packed,
        "--params",
        ROOT / "config/mogelmose.yaml",
    ]
    environment = os.environ | {"TMPDIR": str(temporary), "PYTHONPATH": str(ROOT)}
    process, seen = subprocess.Popen([*command, "--mot", tmp_path / "mot"], env=environment), set()
    while not (tmp_path / "mot").exists():
        assert process.poll() is None
        seen |= set(temporary.iterdir())
        time.sleep(0.01)
    process.terminate()
    assert process.wait(60) == 128 + signal.SIGTERM
    assert len([path for path in seen if "reid_ros" in path.name]) == 1 and not list(
        temporary.iterdir()
    )
