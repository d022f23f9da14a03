"""Following one person, through the library."""

import numpy as np
import pytest

from reid_ros.errors import InputError
from reid_ros.following import TargetState
from test.scenes import Stage, clip

NONE, VISIBLE, HIDDEN, LOST = TargetState


def states(stage, frames):
    found = []
    for frame in frames:
        stage.step(frame)
        if stage.pipeline.target.state not in found[-1:]:
            found.append(stage.pipeline.target.state)
    return found


def test_the_target_is_hidden_then_lost_outlives_the_expiry_and_is_found_again():
    stage = Stage({"gallery.expiry": 2})
    stage.play(clip("red")[:14])
    assert stage.pipeline.target.state == NONE and stage.pipeline.follow(1) == 1
    last = stage.pipeline.target.person
    assert states(stage, clip("empty") * 8)[-1] == HIDDEN
    predicted = stage.pipeline.target.person
    assert (
        predicted.position[0] > last.position[0] + 0.4 and predicted.deviation > 2 * last.deviation
    )
    assert states(stage, clip("empty") * 30 + clip("yellow")) == [HIDDEN, LOST]
    target = stage.pipeline.target
    assert target.unseen > 7 and not target.reachable
    assert target.person.position == pytest.approx(last.position, abs=0.4)
    assert states(stage, clip("red")[:14]) == [LOST, VISIBLE]
    assert stage.pipeline.follow() is None and stage.pipeline.target.state == NONE
    stage.pause(6)
    assert stage.pipeline.identifier.size == 0


def test_the_nearest_is_enrolled_even_while_enrolment_is_paused():
    stage = Stage({"gallery.enrol": False})
    assert stage.play(clip("both_back")[14:20]) == []
    assert stage.pipeline.follow(nearest=True) == 1
    people = sorted(stage.step(clip("both_back")[20]), key=lambda person: person.position[2])
    assert [person.person_id for person in people] == [
        1,
        None,
    ] and stage.pipeline.target.person == people[0]


def test_the_target_stays_through_a_merge_and_ends_when_it_is_forgotten():
    stage = Stage()
    stage.play(clip("yellow") + clip("red")[:14])
    identifier = stage.pipeline.identifier
    identifier.gallery.rename(2, "Zoë  King")
    assert stage.pipeline.follow(name=" zoe\u0308 king") == 2
    identifier.merge(2, 1)
    stage.pipeline.wait(0)
    assert (
        states(stage, clip("red")[14:17]) == [VISIBLE]
        and stage.pipeline.target.person.person_id == 1
    )
    identifier.forget([1])
    assert states(stage, clip("red")[17:20]) == [NONE]


def test_a_request_that_fails_says_why_and_leaves_the_target():
    stage = Stage()
    stage.play(clip("red") + clip("yellow") + clip("empty") * 4)
    for person_id in (1, 2):
        stage.pipeline.identifier.gallery.rename(person_id, "Sam")
    stage.pipeline.follow(1)
    for request, cause in [
        ({"person_id": 9}, "has the id 9"),
        ({"name": "Ada"}, "is called 'Ada'"),
        ({"name": "Sam"}, "one of the ids 2, 1"),
        ({"nearest": True}, "nobody is in view"),
        ({"person_id": 1, "nearest": True}, "only one of"),
    ]:
        with pytest.raises(InputError, match=cause):
            stage.pipeline.follow(**request)
        assert (stage.pipeline.target.state, stage.pipeline.target.person.person_id) == (LOST, 1)
    assert np.isfinite(stage.pipeline.target.person.position).all()


def test_a_recognised_target_teaches_the_gallery_while_still_in_view():
    def learned(follow):
        stage = Stage()
        stage.play(clip("red")[:10] + clip("empty") * 30 + clip("red")[14:18])
        if follow:
            stage.pipeline.follow(nearest=True)
        before = stage.pipeline.identifier.gallery[1].album
        stage.play(clip("red")[18:24])
        return stage.pipeline.identifier.gallery[1].album is not before

    assert (learned(False), learned(True)) == (False, True)
