"""Everyone is found, and only people."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.scenes import registered
from reid_ros.camera.frame import Frame
from reid_ros.people.detection import Detection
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


def test_someone_a_tenth_of_the_image_tall_is_found_and_named():
    def far(frame):
        color = cv2.resize(frame.color, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        return Frame(
            frame.stamp, cv2.copyMakeBorder(color, 300, 300, 400, 400, cv2.BORDER_REPLICATE)
        )

    stage = Stage()
    assert stage.play(map(far, clip("red"))) == [1]
    assert len(stage.people) > 18 and 70 < stage.people[10].box[3] < 95
