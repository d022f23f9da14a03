"""Any lens, any way up, and a camera that turns."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.scenes import registered
from reid_ros.camera.lens import Intrinsics
from reid_ros.camera.view import View
from reid_ros.people.orientation import Orientation
from test.lenses import about, rolled, through
from test.scenes import Stage, clip

FISHEYE = Intrinsics(305, 305, 319.5, 239.5, (0.02, -0.01, 0, 0), fisheye=True)
BARREL = Intrinsics(480, 480, 322, 236, (-0.2, 0.05, 0.001, -0.001, 0))
WALK = clip("red")[6:24]


@cache
def upright():
    stage = Stage()
    stage.play(map(registered, WALK))
    return stage.people[-1]


def assert_measured_as_upright(frames, rotation, overrides=None):
    stage = Stage(overrides)
    assert stage.play(frames) == [1]
    person = stage.people[-1]
    assert person.position == pytest.approx(rotation @ upright().position, abs=0.1)
    assert person.height == pytest.approx(upright().height, abs=0.04)
    x, y, width, height = person.box
    column, row = frames[0].intrinsics.pixels(np.array(person.position))
    assert x < column < x + width and y < row < y + height
    return stage


@pytest.mark.parametrize("degrees", [90, 180, 270, 30, -25, 120])
def test_which_way_up_is_found_and_results_are_in_the_published_image(degrees):
    stage = assert_measured_as_upright(rolled(WALK, degrees), about(2, -degrees))
    assert stage.pipeline.orientation.roll == pytest.approx(degrees % 360, abs=3)


def test_a_slight_lean_is_measured_through_and_ends_no_track():
    stage = assert_measured_as_upright(rolled(WALK, 13), about(2, -13))
    assert stage.pipeline.orientation.roll == 0
    assert len({person.track_id for person in stage.people}) == 1


def test_an_empty_room_costs_one_look_a_check_and_a_sideways_person_is_still_noticed():
    scores = {0: 0.1, 90: 0.1, 180: 0.1, 270: 0.1}
    asked = []
    orientation = Orientation(score=lambda s: asked.append(s.view.roll) or scores[s.view.roll])
    for second, frame in enumerate(WALK[::3][:6]):
        orientation.update(frame, None, second, someone=False)
    assert sorted(asked) == [90, 90, 180, 180, 270, 270] and not orientation.in_doubt(5)
    scores[270] = 0.9
    assert orientation.update(WALK[0], None, 6, someone=False) == 0 and orientation.in_doubt(6)
    assert orientation.update(WALK[0], None, 7, someone=False) == 270
    assert not orientation.in_doubt(7)


def test_a_rotation_that_is_set_holds_from_the_first_frame():
    stage = assert_measured_as_upright(rolled(WALK, 90), about(2, -90), {"camera.rotation": 90})
    assert len(stage.people) == len(WALK)


def test_an_upright_camera_stops_checking_and_a_wrongly_turned_one_recovers():
    stage = Stage()
    stage.play(WALK)
    assert stage.pipeline.orientation.settled and stage.pipeline.orientation.roll == 0
    stage = Stage()
    stage.play(rolled(WALK, 90))  # as if someone lay on a sofa
    stage.play(clip("red") + clip("yellow"))
    assert stage.pipeline.orientation.roll == 0


@pytest.mark.parametrize(("lens", "yaw"), [(FISHEYE, 30), (BARREL, 15)])
def test_a_distorting_lens_gives_true_positions_and_heights(lens, yaw):
    assert_measured_as_upright(list(through(WALK, about(1, yaw), lens)), about(1, yaw))


@given(
    st.sampled_from([FISHEYE, BARREL, Intrinsics(500, 520, 300, 250)]),
    st.sampled_from([0, 25, 90, 200]),
    st.floats(40, 600),
    st.floats(40, 440),
)
def test_a_pixel_comes_back_from_the_view_where_it_was(lens, roll, x, y):
    view = View(lens, (640, 480), roll, 0)
    inside = view.pixels(lens.rays(np.array([[x, y]])) @ view.to_optical)
    assert (inside > 0).all() and (inside < view.bounds[:2]).all()
    assert view.published_pixels(view.rays(inside))[0] == pytest.approx([x, y], abs=2)


@pytest.mark.parametrize("with_pose", [False, True])
def test_a_camera_that_swings_at_150_degrees_a_second_keeps_its_tracks(with_pose):
    stage = Stage()
    for step, frame in enumerate(clip("both_back")[14:32]):
        turn = about(1, 10 * np.sin(1.9 * step))
        (frame,) = through([frame], turn)
        pose = np.eye(4)
        pose[:3, :3] = turn.T
        stage.step(replace(frame, pose=pose if with_pose else None))
    assert {(person.track_id, person.person_id) for person in stage.people[6:]} == {(1, 1), (2, 2)}


@pytest.mark.parametrize("error", [(0, 0), (12, 0), (-10, 8)])
def test_a_calibration_that_is_off_is_learned_from_peoples_outlines(error):
    stage = Stage()
    for frame in clip("red")[8:] + clip("yellow")[:16]:
        lens = frame.depth_intrinsics  # of half the size
        wrong = replace(lens, cx=lens.cx + error[0] / 2, cy=lens.cy + error[1] / 2)
        stage.step(replace(frame, depth_intrinsics=wrong))
    cells_in_a_pixel = 0.4 * 526.6 / 587
    assert stage.pipeline.scene.depth_shift == pytest.approx(
        np.multiply(error, cells_in_a_pixel), abs=1
    )
