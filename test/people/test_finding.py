"""Everyone is found, and only people."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.scenes import registered
from reid_ros.camera.floor import Floor
from reid_ros.camera.frame import Frame
from reid_ros.camera.lens import Intrinsics
from reid_ros.camera.scene import Scene
from reid_ros.people.body import measure_all
from reid_ros.people.detection import Detection
from reid_ros.people.segmentation import depth_slab
from test.scenes import Stage, clip, fixture

HEIGHT = 1.78  # of the person who turns, in shoes


@pytest.mark.parametrize("rate", [1, 8])
def test_one_person_who_turns_and_returns_twenty_times_has_one_id(rate):
    stage, rng, headings = Stage(), np.random.default_rng(0), fixture("turning")[:12]
    for _ in range(20):
        arc = rng.integers(12) + rng.choice([-1, 1]) * np.arange(rng.integers(4, 9))
        assert stage.play([headings[k % 12] for k in arc for _ in range(1 + rate // 4)], rate) == [
            1
        ]
        stage.pause(5)
    assert stage.pipeline.identifier.size == 1


@pytest.mark.parametrize("depth", [True, False])
def test_a_coat_rack_is_not_enrolled_and_someone_who_stands_still_is(depth):
    def held(frame):
        return [frame if depth else replace(frame, depth=None)] * 80

    stage = Stage()
    assert stage.play(held(fixture("coat_rack")[0])) == []
    assert stage.play(held(fixture("turning")[0])) == [1]


def test_a_thing_at_rest_needs_a_higher_score_than_someone_who_moves():
    def ids(frames):
        stage = Stage()
        detect = stage.pipeline._detect
        stage.pipeline._detect = lambda *given: [
            replace(found, score=0.54) for found in detect(*given)[:1]
        ]
        return stage.play(frames)

    assert (ids([clip("red")[16]] * 40), ids(clip("red"))) == ([], [1])


def test_people_on_a_screen_are_not_enrolled_whatever_the_detector_says():
    stage = Stage()
    wall = np.repeat(np.linspace(2000, 2600, 640)[None], 480, 0).astype(np.uint16)
    stage.pipeline._detect = lambda *_: [Detection(np.array([200.0, 60, 400, 420]), 0.95)]
    assert stage.play(replace(frame, depth=wall) for frame in map(registered, clip("red"))) == []
    assert not stage.people


@pytest.mark.parametrize("sees_pose", [True, False])
def test_a_raised_arm_is_not_height(sees_pose):
    stage = Stage()
    if not sees_pose:  # as with a plugged-in detector
        detect = stage.pipeline._detect
        stage.pipeline._detect = lambda *given: [
            replace(found, upright=1.0) for found in detect(*given)
        ]
    assert stage.play(fixture("turning")[12:] * 8) == [1]
    assert np.isnan([person.height for person in stage.people]).all()
    stage.play(fixture("turning")[:12])
    assert stage.people[-1].height == pytest.approx(HEIGHT, abs=0.04)


@pytest.mark.parametrize("right", [False, True])
def test_a_shoulder_at_the_side_of_the_image_is_not_a_head(right):
    depth = np.full((480, 640), 4000, np.uint16)
    depth[130:400, :50] = 2000
    boxes = {False: (0, 130, 50, 400), True: (590, 130, 640, 400)}

    def height(depth, box):
        frame = Frame(0.0, np.zeros((480, 640, 3), np.uint8), depth, Intrinsics.nominal(640, 480))
        found = Detection(np.array(box, float), 0.9, distance=2.0, upright=1.0)
        floor = Floor(np.array([0.0, -1.0, 0.0]), 1.0)
        return measure_all(Scene(frame), floor, [found], depth_slab)[0].height

    assert np.isnan(height(depth[:, ::-1].copy() if right else depth, boxes[right]))
    assert height(np.roll(depth, 200, 1), (200, 130, 250, 400)) == pytest.approx(1.42, abs=0.03)


def test_someone_a_tenth_of_the_image_tall_is_found_and_named():
    def far(frame):
        color = cv2.resize(frame.color, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        return Frame(
            frame.stamp, cv2.copyMakeBorder(color, 300, 300, 400, 400, cv2.BORDER_REPLICATE)
        )

    stage = Stage()
    assert stage.play(map(far, clip("red"))) == [1]
    assert len(stage.people) > 18 and 70 < stage.people[10].box[3] < 95
