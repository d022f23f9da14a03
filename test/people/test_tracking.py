"""The motion model, association, and the camera's own turning."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reid_ros.camera.change import ChangeMeter
from reid_ros.camera.scene import Scene
from reid_ros.people.association import associate, motion_costs
from reid_ros.people.body import Body
from reid_ros.people.motion import SPEED, Spread
from reid_ros.people.track import Track
from test.scenes import clip

seconds = st.floats(1e-3, 5)


def body(x):
    return Body(np.array([x, 100.0, x + 80, 380]), 0.9, distance=3.0)


def walker(track_id, start, speed):
    track = Track(track_id, body(start), 0.0, None)
    for step in range(1, 11):
        track.update(body(start + speed * step / 10), step / 10, None, detected=True)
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


def test_the_cameras_turn_is_read_from_the_room():
    meter, frame, boxes = ChangeMeter(), clip("red")[16], [np.array([200.0, 50, 420, 420])]
    meter.update(Scene(frame), boxes)
    assert meter.update(Scene(frame), boxes).steady
    turned = meter.update(Scene(replace(frame, color=np.roll(frame.color, 25, 1))), boxes)
    assert turned.shift == pytest.approx([25, 0], abs=3)
