"""The whole algorithm on simulated scenes, and the inputs that break systems like it."""

from dataclasses import replace
from itertools import count

import cv2
import numpy as np
import pytest

from benchmarks.scenes import full_hd, registered
from reid_ros.camera.frame import Frame
from reid_ros.errors import InputError
from reid_ros.gallery.events import EventType
from reid_ros.identity.records import Status
from reid_ros.pipeline import Pipeline
from reid_ros.settings import Settings
from test.scenes import RATE, Stage, clip, frames, mirrored, truth


@pytest.fixture(scope="module")
def demo():
    stage = Stage()
    return stage, [stage.step(frame) for frame in frames()]


def test_a_stranger_joins_four_known_people_and_nobody_elses_id_changes(demo):
    said = [(person.status, person.person_id) for person in demo[0].decisions]
    assert said[:4] == [(Status.NEW, k) for k in (1, 2, 3, 4)]
    assert sorted(said[4:8]) == [(Status.REIDENTIFIED, k) for k in (1, 2, 3, 4)]
    assert said[8:] == [(Status.NEW, 5)]
    assert {event.type for event in demo[0].events} == {EventType.LEFT}


def test_position_and_height_are_right(demo):
    rows, errors = truth(), []
    for number, people in enumerate(demo[1], 1):
        actual = rows[rows[:, 0] == number, 2:]
        for person in (
            p for p in people if len(actual) and np.isfinite([*p.position, p.height]).all()
        ):
            gaps = np.linalg.norm(actual[:, :3] - person.position, axis=1)
            errors.append((gaps.min(), abs(actual[gaps.argmin(), 3] - person.height)))
    assert len(errors) > 200
    assert (np.median(errors, 0) < (0.1, 0.03)).all()


def test_velocity_is_right(demo):
    assert np.median([people[0].velocity for people in demo[1][44:56]], 0) == pytest.approx(
        (-1.3, 0, 0), abs=0.2
    )


def test_times_say_when_someone_was_first_and_last_seen(demo):
    back = next(
        p for p in demo[0].decisions if p.status == Status.REIDENTIFIED and p.person_id == 1
    )
    assert 100.3 < back.first_seen < 101.5 and 103.3 < back.last_seen < 104.6


@pytest.mark.parametrize(("away", "returns_as"), [(8, 1), (10.5, 2)])
def test_someone_returns_just_before_and_just_after_the_expiry(away, returns_as):
    stage = Stage({"gallery.expiry": 10})
    assert stage.play(clip("red")) == [1]
    stage.pause(away)
    assert stage.play(clip("red")) == [returns_as]
    assert any(event.type == EventType.EXPIRED for event in stage.events) == (returns_as == 2)


def test_a_gap_in_the_frames_is_time_passing_even_for_someone_in_view():
    stage = Stage({"gallery.expiry": 10})
    assert stage.play(clip("red")[:18]) == [1]
    stage.time += 60
    assert stage.play(clip("red")[18:]) == [2]


def test_nobody_in_view_expires():
    stage = Stage({"gallery.expiry": 0.2})
    assert stage.play([clip("red")[16]] * 12, rate=1) == [1]


def test_the_camera_turns_away_and_back():
    stage = Stage()
    together = clip("both_back")[10:26]
    assert sorted(stage.play(together)) == [1, 2]
    before = {p.person_id: p.height for p in stage.step(together[-1])}
    wall = replace(
        together[0],
        color=np.full((480, 640, 3), 200, np.uint8),
        depth=np.full((240, 320), 900, np.uint16),
    )
    assert stage.play([wall] * 20, rate=2) == []
    stage.play(together[-6:])
    assert {p.person_id: p.height for p in stage.step(together[-1])} == pytest.approx(
        before, abs=0.04
    )


def test_someone_reappears_far_from_where_they_vanished():
    stage = Stage()
    assert stage.play(clip("red")[:10] + clip("red")[25:]) == [1]


def test_a_mirror_image_in_dimmer_light_is_the_same_person():
    stage = Stage()
    assert stage.play(clip("red") + clip("yellow")) == [1, 2]
    stage.pause(3)
    dim = [
        replace(mirrored(frame), color=cv2.flip(frame.color, 1) // 4 * 3) for frame in clip("red")
    ]
    assert stage.play(dim) == [1]


def test_the_same_clothes_on_someone_12_cm_taller_are_someone_else():
    stage = Stage()
    assert stage.play(clip("red")) == [1]
    stage.pause(4)
    taller = [
        replace(frame, depth=(frame.depth * (1.95 / 1.83)).astype(np.uint16))
        for frame in clip("red")
    ]
    assert 1 not in stage.play(taller)


def test_tracks_and_ids_hold_at_an_uneven_2_to_5_hz():
    stage, steps = Stage(), np.random.default_rng(0).integers(2, 5, 90)
    for index, step in zip(np.cumsum(steps), steps, strict=True):
        if index < 158:
            stage.step(frames()[index], step / RATE)
    assert {person.person_id for person in stage.people} - {None} == {1, 2, 3, 4}
    assert sum(person.status == Status.REIDENTIFIED for person in stage.decisions) == 2


def test_ids_hold_at_half_a_hertz():
    stage = Stage()
    assert stage.play([frames()[k] for k in (0, 18, 50, 76)], rate=0.5) in (
        [1, 2, 3, 4],
        [1, 2, 4, 3],
    )
    assert sorted(stage.play([frames()[k] for k in (114, 130)], rate=0.5)) == [1, 2]


def test_a_detector_that_fires_on_one_frame_in_three_gives_one_id():
    stage, calls = Stage(), count()
    detect = stage.pipeline._detect
    stage.pipeline._detect = lambda scene, threshold: (
        [] if next(calls) % 3 else detect(scene, threshold)
    )
    assert stage.play(clip("red")) == [1]
    assert (
        len({person.track_id for person in stage.people if person.person_id}) == 1
        and len(stage.people) > 20
    )


def test_a_weak_detection_before_a_strong_one_keeps_its_own_appearance():
    stage = Stage()
    assert stage.play(clip("red") + clip("yellow")) == [1, 2]
    stage.pause(3)
    detect = stage.pipeline._detect

    def weak_first(scene, threshold):
        found = sorted(detect(scene, 2 * threshold), key=lambda detection: detection.box[0])
        return [
            replace(detection, score=score)
            for detection, score in zip(found, (0.65, 0.95), strict=False)
        ]

    stage.pipeline._detect = weak_first
    stage.play(clip("both_back")[12:26])
    assert [
        p.person_id for p in sorted(stage.step(clip("both_back")[26]), key=lambda p: p.box[0])
    ] == [2, 1]


@pytest.mark.parametrize("rows", [slice(250, 480), slice(135, 300)], ids=["legs", "torso"])
def test_part_of_a_person_is_tracked_without_a_height_and_spoils_nothing(rows):
    stage = Stage()
    assert stage.play(clip("red") + clip("yellow")) == [1, 2]
    stage.pause(3)
    stage.people.clear()
    for frame in map(registered, clip("red")):
        lens = replace(frame.intrinsics, cy=frame.intrinsics.cy - rows.start)
        stage.step(
            replace(frame, color=frame.color[rows], depth=frame.depth[rows], intrinsics=lens)
        )
    assert len(stage.people) > 10 and np.isnan([person.height for person in stage.people]).all()
    assert 2 not in {person.person_id for person in stage.people}
    stage.pause(3)
    assert stage.play(clip("red") + clip("yellow")) == [1, 2]


def test_the_image_size_changes_mid_run():
    stage = Stage()
    assert stage.play(clip("red")[:15] + [full_hd(frame) for frame in clip("red")[15:]]) == [1]
    assert stage.people[-8].box[3] > 600 and stage.people[-8].height == pytest.approx(
        1.83, abs=0.05
    )


@pytest.mark.parametrize("fault", ["none", "zeros", "person"])
def test_without_depth_people_are_tracked_from_colour_and_not_measured(fault):
    def damaged(frame):
        holes = np.where(
            frame.depth.astype(int) < clip("empty")[0].depth.astype(int) - 200, 0, frame.depth
        )
        return replace(
            frame,
            depth={
                "none": None,
                "zeros": frame.depth * 0,
                "person": cv2.erode(holes, np.ones((5, 5))),
            }[fault],
        )

    stage = Stage()
    assert stage.play(map(damaged, clip("red")[6:27])) == [1]
    assert np.isnan([(*p.position, *p.velocity, p.height) for p in stage.people]).all()


def test_without_intrinsics_nothing_is_measured():
    stage = Stage()
    assert stage.play(
        Frame(0, frame.color, frame.depth) for frame in map(registered, clip("red"))
    ) == [1]
    assert np.isnan([(*person.position, person.height) for person in stage.people]).all()


def test_without_a_floor_there_is_a_position_and_no_height():
    stage = Stage()
    assert stage.play(
        replace(f, depth=f.depth * (np.arange(240)[:, None] < 140)) for f in clip("red")
    ) == [1]
    assert np.isnan([p.height for p in stage.people]).all() and stage.people[10].position[
        2
    ] == pytest.approx(3, abs=0.3)


def test_in_the_dark_people_are_tracked_from_depth_and_not_named():
    stage = Stage()
    assert stage.play(replace(frame, color=frame.color // 64) for frame in clip("red")) == []
    assert len(stage.people) > 20 and stage.people[15].height == pytest.approx(1.83, abs=0.04)


def test_depth_20_pixels_out_of_register():
    stage = Stage()
    assert stage.play(
        replace(frame, depth=np.roll(frame.depth, 10, 1)) for frame in clip("red") + clip("yellow")
    ) == [
        1,
        2,
    ]
    assert stage.people[15].height == pytest.approx(1.83, abs=0.04)


def test_a_poster_is_not_a_person():
    room = clip("empty")[0]
    color = room.color.copy()
    color[30:210, 260:380] = cv2.resize(clip("red")[16].color[50:420, 170:420], (120, 180))
    assert Stage().play([replace(room, color=color)] * 24) == []


def test_with_a_pose_a_driving_robot_does_not_see_a_standing_person_move():
    stage, still = Stage(), registered(clip("both_back")[20])
    for k in range(14):
        # Sliding the image sideways is a turn of the camera, near enough.
        angle, pose = 6 * k / still.intrinsics.fx, np.eye(4)
        pose[:3, :3], pose[:3, 3] = cv2.Rodrigues(np.array([0, -angle, 0]))[0], (10, 0, 0)
        color, depth = (np.roll(image, 6 * k, 1) for image in (still.color, still.depth))
        people = stage.step(replace(still, color=color, depth=depth, pose=pose))
    assert len(people) == 2
    assert all(np.linalg.norm(p.velocity) < 0.15 and 9 < p.position[0] < 11 for p in people)


def test_stamps_that_jump_back_end_the_tracks_and_keep_the_gallery():
    stage = Stage()
    stage.play(clip("red")[:20])
    stage.time -= 50
    assert stage.play(clip("red")[20:]) == [1]
    assert len({person.track_id for person in stage.people}) == 2


def test_at_30_hz_the_detector_rests_between_keyframes_and_in_an_empty_room():
    stage, calls = Stage(), []
    detect = stage.pipeline._detect
    stage.pipeline._detect = lambda *arguments: calls.append(1) or detect(*arguments)
    stage.play(clip("empty") * 90, rate=30)
    assert len(calls) <= 4
    assert stage.play([frame for frame in clip("red") for _ in range(4)], rate=32) == [1]
    assert len(calls) < 45 and len(stage.people) > 95


def test_only_live_settings_change_while_running():
    pipeline = Pipeline(Settings())
    pipeline.reconfigure(Settings.load(None, {"gallery.expiry": 5}))
    assert pipeline.identifier.settings.gallery.expiry == 5
    with pytest.raises(InputError, match=r"runtime\.threads cannot change"):
        pipeline.reconfigure(Settings.load(None, {"runtime.threads": 2}))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"color": np.zeros((480, 640), np.uint8)}, "H×W×3 uint8"),
        ({"depth": np.zeros((480, 640), np.float32)}, "uint16 millimetres"),
        ({"color": np.zeros((16, 9000, 3), np.uint8)}, "outside the limits"),
        ({"stamp": float("nan")}, "finite"),
        ({"pose": np.eye(3)}, "4×4"),
    ],
)
def test_a_bad_frame_is_refused_with_the_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        replace(clip("empty")[0], **change)


def test_whoever_comes_in_where_another_went_out_never_has_their_name():
    stage, gap = Stage(), clip("empty") * 14
    stage.play(clip("red") + gap + clip("yellow") + gap)
    before = len(stage.people)
    stage.play(clip("red"))
    assert {person.person_id for person in stage.people[before:]} == {None, 1}
