"""Visits, their log, and what the command makes of it."""

import csv
import json
import os
from dataclasses import replace

import cv2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reid_ros.errors import InputError
from reid_ros.gallery.events import Event, EventType
from reid_ros.identity.records import Status
from reid_ros.outputs.visit_file import read_visits
from reid_ros.outputs.visit_log import BackgroundVisitLog, VisitLog
from reid_ros.person import Person
from reid_ros.roll_call import News
from reid_ros.visits import SAME_VISIT, Visit, VisitKeeper
from test.bags import kinect_messages, write_bag
from test.scenes import clip

NOON = 1_700_000_000.0


def visit(who, camera="door", entered=0.0, stay=4.0):
    return Visit(who, f"uuid-{who:04}", camera, NOON + entered, NOON + entered + stay, False, 0.9)


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@given(st.lists(st.tuples(st.integers(1, 3), st.integers(1, 8), st.integers(0, 9)), max_size=8))
def test_every_sighting_is_in_one_visit_and_no_two_of_a_persons_visits_adjoin(passes):
    keeper, visits, sightings, time = VisitKeeper("door"), [], [], 0.0
    for track_id, (who, seen, gap) in enumerate(passes):
        for step in range(seen + gap):
            time += 0.5
            named = who if step == seen - 1 else None
            people = [Person(track_id, named, Status.NEW)] * (step < seen)
            sightings += [(who, time)] * len(people)
            visits += keeper.update(News(people), {track_id} if people else set(), time)
    visits += keeper.update(News(), set(), time) + keeper.close()
    assert all(
        sum(v.person_id == who and v.entered <= t <= v.left for v in visits) == 1
        for who, t in sightings
    )
    for one in visits:
        assert all(
            b.entered - one.left > SAME_VISIT
            for b in visits
            if b.person_id == one.person_id and b.entered > one.entered
        )


def test_the_log_follows_merges_even_of_visits_that_are_reported_late(tmp_path):
    log = VisitLog(tmp_path / "log.csv")
    log.add([visit(1), visit(2, entered=10), visit(3, entered=20)], [])
    log.add(
        [visit(2, entered=30)], [Event(EventType.MERGED, 2, "uuid-0002", "Ada", "", 1, "uuid-0001")]
    )
    found = rows(tmp_path / "log.csv")
    assert [(row["person_id"], row["uuid"][-1]) for row in found] == [
        ("1", "1"),
        ("1", "1"),
        ("3", "3"),
        ("1", "1"),
    ]
    assert found[1]["returning"] == "yes" and (tmp_path / "log.csv").stat().st_mode & 0o077 == 0
    assert list(tmp_path.iterdir()) == [tmp_path / "log.csv"]


@given(st.integers(0, 110))
def test_a_log_that_is_cut_anywhere_in_its_last_row_keeps_the_others_and_goes_on(
    tmp_path_factory, lost
):
    path = tmp_path_factory.mktemp("log") / "log.csv"
    VisitLog(path).add([visit(1), visit(2)], [])
    content = path.read_bytes()
    lost = min(lost, len(content.splitlines(keepends=True)[-1]))
    path.write_bytes(content[: len(content) - lost])
    assert read_visits(path)[0] == ("uuid-0001", "door", NOON, NOON + 4)
    VisitLog(path).add([visit(3)], [])
    assert [row["person_id"] for row in rows(path)] == (
        ["1", "2", "3"] if lost <= 2 else ["1", "3"]
    )


def test_a_name_stays_text_and_a_spreadsheets_copy_gives_the_same_figures(cli, tmp_path):
    path, camera = tmp_path / "log.csv", '=1+1,"é"'
    VisitLog(path).add([visit(1, camera, stay=2.5), visit(1, "exit", 30)], [])
    assert rows(path)[0]["camera"] == f"'{camera}"
    expected = cli("visits", path, "--json", "--from", camera, "--to", "exit")
    with (tmp_path / "saved.csv").open("w", encoding="utf-16", newline="") as file:
        table = [
            list(rows(path)[0]),
            *([c.replace(".", ",") for c in row.values()] for row in rows(path)),
            [],
        ]
        csv.writer(file, delimiter=";").writerows(table)
    assert (
        cli("visits", tmp_path / "saved.csv", "--json", "--from", camera, "--to", "exit")
        == expected
    )
    assert json.loads(expected[1])["transit"]["median"] == 30


def test_another_file_is_never_appended_to_and_a_failing_disk_loses_nothing(tmp_path):
    (tmp_path / "notes.csv").write_text("precious")
    with pytest.raises(InputError, match="not a UTF-8 visits log"):
        VisitLog(tmp_path / "notes.csv")
    assert (tmp_path / "notes.csv").read_text() == "precious"
    (tmp_path / "disk").mkdir()
    log = BackgroundVisitLog(tmp_path / "disk/log.csv")
    (tmp_path / "disk").rename(tmp_path / "away")
    log.add([visit(1)], [])
    while not log.fault:
        os.sched_yield()
    (tmp_path / "away").rename(tmp_path / "disk")
    log.close()
    assert len(rows(tmp_path / "disk/log.csv")) == 1 and not log.fault


def test_the_figures(cli, tmp_path):
    path = tmp_path / "log.csv"
    ways = [(1, 0, 60), (2, 10, 90), (3, 20, 130), (1, 7200, 7300)]
    visits = [
        visit(who, camera, when)
        for who, *times in ways
        for camera, when in zip(("in", "out"), times, strict=True)
    ]
    VisitLog(path).add([*visits, visit(4, "out", 7400, stay=10)], [])
    found = json.loads(
        cli("visits", path, "--from", "in", "--to", "out", "--json", "--plot", tmp_path / "p.png")[
            1
        ]
    )
    assert (found["visits"], found["visitors"], found["returns"], found["dwell"]["median"]) == (
        9,
        4,
        2,
        4,
    )
    assert [(hour["visits"], hour["dwell"]["mean"]) for hour in found["hours"]] == [(6, 4), (3, 6)]
    assert (found["transit"]["count"], found["transit"]["median"]) == (4, 90)
    assert cv2.imread(str(tmp_path / "p.png")).std() > 10
    assert "9 visits, 4 visitors, 2 returns" in cli("visits", path)[1]
    assert "did you mean 'out'" in cli("visits", path, "--from", "in", "--to", "outt")[2]
    path.write_text(path.read_text().replace("1700000010.000", "#N/A"))
    assert "line 4" in cli("visits", path)[2]


@pytest.mark.parametrize("one_bag", [True, False])
def test_replay_takes_two_cameras_as_one_network(cli, tmp_path, one_bag):
    walks = clip("red")[::2] + clip("yellow")[::2]
    cameras = {
        name: list(
            kinect_messages([replace(f, stamp=f.stamp + delay) for f in walks], prefix=f"/{name}")
        )
        for name, delay in (("entrance", 0), ("exit", 20))
    }
    if one_bag:
        inputs = [write_bag(tmp_path / "bag", cameras["entrance"] + cameras["exit"])]
    else:
        inputs = [write_bag(tmp_path / name, messages) for name, messages in cameras.items()]
    log = tmp_path / "log.csv"
    options = [
        "--visits",
        log,
        "--mot",
        tmp_path / "m.txt",
        "--report",
        tmp_path / "r.html",
        "--bag-out",
        tmp_path / "out",
    ]
    status, out, _ = cli("replay", *inputs, *options, "--set", "gallery.expiry=25")
    assert (
        status == 0 and "2 people in 64 frames" in out and (tmp_path / "m.exit.txt").stat().st_size
    )
    assert [(row["person_id"], row["camera"], row["returning"]) for row in rows(log)] == [
        ("1", "entrance", "no"),
        ("2", "entrance", "no"),
        ("1", "exit", "yes"),
        ("2", "exit", "yes"),
    ]
    found = json.loads(cli("visits", log, "--from", "entrance", "--to", "exit", "--json")[1])
    assert found["transit"]["median"] == pytest.approx(20, abs=0.3)


def test_a_robots_own_log_is_not_written_by_a_replay(cli, tmp_path):
    (tmp_path / "robot.yaml").write_text(f"visits.path: {tmp_path}/log.csv\ntarget_frame: odom")
    bag = write_bag(tmp_path / "bag", kinect_messages(clip("red")[10:16]))
    assert "1 person" in cli("replay", bag, "--params", tmp_path / "robot.yaml")[1]
    assert not (tmp_path / "log.csv").exists()
