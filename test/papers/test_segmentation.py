"""Møgelmose 2015, equations 1, 2, 3 and 5, and both papers' detectors."""

from dataclasses import replace

import numpy as np
import pytest

from reid_ros.camera.floor import FloorFinder
from reid_ros.camera.frame import Frame, Intrinsics
from reid_ros.camera.scene import Scene
from reid_ros.papers.derbel.background import BackgroundDetector
from reid_ros.papers.mogelmose.flood_fill import FloodFill, fit_floor, on_floor, seed_points
from reid_ros.papers.mogelmose.hog import HogDetector
from reid_ros.people.body import measure_all
from reid_ros.people.detection import Detection
from reid_ros.people.track import Track
from test.scenes import Stage, clip

BOX = np.array([100.0, 40, 160, 160])


def scene_of(depth):
    return Scene(
        Frame(
            0,
            np.zeros((192, 256, 3), np.uint8),
            depth.astype(np.uint16),
            Intrinsics(200, 200, 128, 96),
        )
    )


def test_equation_1_seed_points():
    assert {tuple(point) for point in seed_points(BOX).round(6)} == {
        (x, y) for x in (124, 130, 136) for y in (70, 80, 88)
    }


def test_equations_2_and_3_floor():
    x, y = np.random.default_rng(0).uniform(0, 10, (2, 20))
    floor = fit_floor(x, y, 1 + 2 * x + 3 * x**2 + 4 * y + 5 * y**2 + 6 * x * y)
    assert floor == pytest.approx([1, 2, 3, 4, 5, 6])
    assert on_floor(floor, np.ones(2), np.ones(2), np.array([21.05, 21.15]), 0.1).tolist() == [
        True,
        False,
    ]


@pytest.mark.parametrize(("agreeing", "stable"), [(3, False), (4, True)])
def test_a_person_is_stable_when_four_seeds_agree(agreeing, stable):
    depth = np.zeros((192, 256))
    depth[60:75, 110:150] = 2000  # the top three seeds
    depth[75:83, 110:127] = 2000 * (agreeing == 4)
    assert bool(FloodFill([], 0.1)(scene_of(depth), None, BOX, np.nan, [])) == stable


@pytest.mark.parametrize(
    "points", [[], [x for u in (60, 320, 580) for v in (330, 400, 440) for x in (u, v)]]
)
def test_the_fill_does_not_spill_onto_the_floor(points):
    fill, scene = FloodFill(points, 0.15), Scene(clip("red")[16])
    box = np.array([190, 70, 400, 410]) * scene.scale
    spilt = FloodFill([], 0.15)(scene, None, box, np.nan, []).mask.sum()
    fill(Scene(clip("empty")[0]), None, box, np.nan, [])
    floor = FloorFinder().update(scene, 0)
    assert 1500 < fill(scene, floor, box, np.nan, []).mask.sum() < 0.75 * spilt


def test_equation_5_height_to_border():
    bodies = []
    for top, millimetres in ((42, 2000), (52, 3000)):
        depth = np.zeros((192, 256))
        depth[top:160, 110:150] = millimetres
        bodies += measure_all(scene_of(depth), None, [Detection(BOX, 1.0)], FloodFill([], 0.1))
    track = Track(1, bodies[0], 0)
    track.update(bodies[1], 1, detected=True)
    assert track.border_height == pytest.approx((150 * 2 + 140 * 3) / 2 / 200)


def test_background_subtraction_keeps_what_is_over_twice_as_tall_as_wide():
    detect, room = BackgroundDetector(), clip("empty")[0]
    for _ in range(30):
        detect(Scene(room), 0.5)
    color = room.color.copy()
    color[100:340, 100:180] = color[300:420, 400:480] = (0, 0, 255)
    (found,) = detect(Scene(replace(room, color=color)), 0.5)
    assert found.box == pytest.approx([100, 100, 180, 340], abs=4)


def test_hog_finds_someone_walking():
    boxes = [d.box for frame in clip("red")[12:20:2] for d in HogDetector()(Scene(frame), 0.5)]
    assert any(abs(box[1] - 80) < 40 and abs(box[3] - 400) < 40 for box in boxes)


def test_a_detection_that_fails_the_seed_test_is_not_tracked():
    stage = Stage({"segmenter.method": "flood"})
    stage.play(replace(frame, depth=frame.depth * 0) for frame in clip("red")[12:20])
    assert not stage.people
    assert stage.play(clip("red")[12:20]) == [1]
