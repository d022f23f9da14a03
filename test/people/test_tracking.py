"""The motion model, association and the tracker."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reid_ros.camera.odometry import Move
from reid_ros.camera.scene import Scene
from reid_ros.people.association import associate, motion_costs
from reid_ros.people.body import Body
from reid_ros.people.motion import SPEED, Spread
from reid_ros.people.segmentation import depth_slab
from reid_ros.people.track import Track
from reid_ros.people.tracker import Tracker
from test.scenes import clip

seconds = st.floats(1e-3, 5)


def body(x):
    return Body(np.array([x, 100.0, x + 80, 380]), 0.9, distance=3.0)


def walker(track_id, start, speed):
    track = Track(track_id, body(start), 0.0)
    for step in range(1, 11):
        track.update(body(start + speed * step / 10), step / 10, detected=True)
    return track


def pair(tracks, bodies, now, likeness):
    surprise, vagueness = motion_costs(tracks, bodies, now, 525.0)
    found = associate(tracks, surprise, surprise + vagueness, np.ones(len(tracks), bool), likeness)
    return [(each.track.id, each.index, each.contested) for each in found]


@given(seconds, seconds)
def test_uncertainty_does_not_depend_on_the_frame_rate(first, second):
    start = Spread(0.01, 0.005, 0.2)
    once, twice = start.after(first + second), start.after(first).after(second)
    assert vars(once) == pytest.approx(vars(twice), rel=1e-6, abs=1e-9)
    assert once.both**2 <= once.position * once.velocity and once.velocity <= SPEED**2


def test_someone_alone_is_followed_without_asking_what_they_look_like():
    assert pair([walker(1, 100, 150)], [body(265)], 1.1, pytest.fail) == [(1, 0, False)]


def test_two_who_cross_keep_their_ways_and_appearance_can_overrule_that():
    tracks, bodies = [walker(1, 140, 150), walker(2, 460, -150)], [body(285), body(315)]
    assert pair(tracks, bodies, 1.2, lambda *_: np.zeros((2, 2))) == [(1, 1, True), (2, 0, True)]
    assert pair(tracks, bodies, 1.2, lambda *_: 6 * np.eye(2) - 3) == [(1, 0, True), (2, 1, True)]


def test_nobody_crosses_the_room_in_a_frame():
    assert pair([walker(1, 20, 0)], [body(540)], 1.1, lambda *_: np.full((1, 1), 9.0)) == []


def keyframe(tracker, bodies, now):
    return tracker.update(
        Scene(clip("red")[16]),
        bodies,
        change=None,
        likeness=lambda t, i: np.zeros((len(t), len(i))),
        threshold=0.5,
        now=now,
    )


def test_a_weak_detection_continues_a_track_and_starts_none():
    tracker = Tracker(depth_slab)
    assert keyframe(tracker, [body(280), replace(body(30), score=0.4)], 0.0) == {1: 0}
    assert keyframe(tracker, [replace(body(285), score=0.4)], 0.1) == {1: 0}


@pytest.mark.parametrize(
    ("meanwhile", "contested"),
    [([body(280)], False), ([], True), ([replace(body(280), distance=np.nan)], True)],
)
def test_a_missed_keyframe_or_lost_depth_is_a_contest(meanwhile, contested):
    tracker = Tracker(depth_slab)
    keyframe(tracker, [replace(body(280), position=np.array([0, 0, 3.0]))], 0.0)
    keyframe(tracker, meanwhile, 0.2)
    track = tracker.tracks[0]
    track.coast(track.body.box, 0.2)
    assert keyframe(tracker, [body(280)], 0.4) == {1: 0}
    assert bool(track.contests) == contested


def test_a_hidden_track_ends_after_its_timeout_and_one_on_trial_sooner():
    tracker = Tracker(depth_slab)
    keyframe(tracker, [body(280), replace(body(480), score=0.52)], 0.0)
    left = []
    for now in (0.2, 0.4, 3.1):
        tracker.retire(now, timeout=3.0, trial=0.3)
        left.append([track.id for track in tracker.tracks])
    assert left == [[1, 2], [1], []]


def test_whoever_walks_out_of_the_image_has_left_and_whoever_the_camera_swings_past_has_not():
    view = Scene(clip("red")[16]).view
    track = walker(1, 100, -100)
    assert track.leaving(view) and not walker(2, 100, 100).leaving(view)
    track.carry(view, Move(np.array([0, -0.1, 0])))
    assert not track.leaving(view)


@given(st.floats(-0.3, 0.3), st.floats(-0.5, 0.5))
def test_a_move_and_its_opposite_leave_a_box_about_where_it_was(yaw, forward):
    view = Scene(clip("red")[16]).view
    state = np.array([280.0, 100, 360, 380, 3])
    for move in (Move(np.array([0, yaw, 0])), Move(np.zeros(3), np.array([0, 0, forward]))):
        assert move.part(-1).carry(view, move.carry(view, state)) == pytest.approx(state, rel=0.01)


def test_looks_alone_do_not_carry_a_vanished_track_across_the_room():
    tracks, bodies = [walker(1, 60, 0)], [body(400)]
    surprise, vagueness = motion_costs(tracks, bodies, 2.0, 525.0)
    alike = lambda *_: np.full((1, 1), 9.0)  # noqa: E731
    assert np.isfinite(surprise).all()
    assert associate(tracks, surprise, surprise + vagueness, np.array([False]), alike) == []
    assert associate(tracks, surprise, surprise + vagueness, np.array([True]), alike)


def test_someone_too_near_for_depth_keeps_their_track_as_they_turn():
    track = Track(1, Body(np.array([60.0, 0, 560, 480]), 0.9), 0.0)
    for step in range(1, 11):
        track.update(track.body, step / 10, detected=True)
    sideways = Body(np.array([170.0, 0, 530, 480]), 0.9)
    assert pair([track], [sideways], 1.1, lambda *_: np.zeros((1, 1))) == [(1, 0, True)]


def test_a_hidden_track_does_not_take_over_the_person_who_hides_it():
    tracker = Tracker(depth_slab)
    far = Body(np.array([260.0, 0, 400, 480]), 0.9, distance=1.4)
    near = Body(np.array([100.0, 0, 380, 480]), 0.9, distance=0.9)
    for step in range(10):
        keyframe(tracker, [far, near] if step < 5 else [near], step / 5)
    stepped = replace(near, box=near.box + np.array([150, 0, 120, 0]), distance=1.05)
    assert keyframe(tracker, [stepped], 2.0) == {2: 0}
