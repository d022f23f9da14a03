from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reid_ros.appearance.quality import Look
from reid_ros.appearance.views import unit
from reid_ros.gallery.album import CAPACITY, Album
from reid_ros.gallery.events import EventType
from reid_ros.identity.records import Sighting, Status, Wish
from test.views import identifier, person, resembling, sighting, view, visit, watch

A, B, C = person(1), person(2), person(3)


def test_new_then_known():
    known = identifier()
    verdicts = [visit(known, parts) for parts in (A, B, A)]
    assert [(v.status, v.person_id) for v in verdicts] == [
        (Status.NEW, 1),
        (Status.NEW, 2),
        (Status.REIDENTIFIED, 1),
    ]
    assert verdicts[2].uuid == verdicts[0].uuid != verdicts[1].uuid and verdicts[2].confidence > 0.9


def test_between_the_thresholds_is_not_yet_and_in_the_end_new():
    known = identifier({"match.accept": 0.999, "match.reject": 0.01, "match.patience": 3})
    visit(known, A)
    double = resembling(A, 0.75)
    assert watch(known, {1: double}, looks=3)[1].status == Status.PENDING
    assert watch(known, {1: double}, looks=5)[1].status == Status.AMBIGUOUS
    assert watch(known, {1: double}, looks=8)[1].status == Status.NEW


def test_look_alikes_seen_together_are_two_people_and_one_between_them_is_ambiguous():
    known, double = identifier(), resembling(A, 0.75)
    assert {v.person_id for v in watch(known, {1: A, 2: double}).values()} == {1, 2}
    known.observe("camera", [])
    assert [visit(known, parts).person_id for parts in (double, A)] == [2, 1]
    assert watch(known, {1: unit(A + double)}, looks=6)[1].status == Status.AMBIGUOUS


def test_a_track_that_coasts_on_beside_its_persons_new_one_does_not_make_them_a_stranger():
    known = identifier()
    watch(known, {1: A})
    known.advance(0.2)
    turned = resembling(A, 0.8)
    known.observe("camera", [Sighting(1), Sighting(2, look=Look(view(turned), 1.0, 0.1))])
    verdict = watch(known, {2: turned})[2]
    assert (verdict.person_id, known.size) == (1, 1)


def test_a_reflection_gets_no_id_and_a_twin_who_stays_does():
    known = identifier()
    assert [v.person_id for v in watch(known, {1: A, 2: A}, looks=10).values()].count(None) == 1
    assert {v.person_id for v in watch(known, {1: A, 2: A}, looks=15).values()} == {1, 2}
    known.observe("camera", [])
    assert visit(known, A).person_id == 1 and known.size == 1


def test_an_uncontested_track_is_trusted_and_teaches_both_sides():
    known, back = identifier(), resembling(A, 0.1)
    watch(known, {1: A})
    assert watch(known, {1: back})[1].person_id == 1
    known.observe("camera", [])
    assert [visit(known, parts).person_id for parts in (back, A)] == [1, 1]


def test_a_track_that_fits_two_entries_in_turn_joins_them():
    known, back = identifier(), resembling(A, 0.1)
    assert [visit(known, parts).person_id for parts in (A, back)] == [1, 2]
    watch(known, {1: back})
    watch(known, {1: A})
    known.observe("camera", [])
    assert list(known.gallery.people) == [1]


def test_the_same_likeness_names_someone_at_home_and_not_in_a_lobby():
    home, lobby = identifier(), identifier()
    for seed in range(30):
        visit(home, resembling(person(1 + seed % 3), 0.82, 100 + seed))
        visit(lobby, person(1 + seed))
    assert home.size == 3
    assert [visit(site, resembling(A, 0.55), looks=10).status for site in (home, lobby)] == [
        Status.REIDENTIFIED,
        Status.NEW,
    ]


def test_a_doubtful_pass_teaches_nothing():
    known = identifier({"match.accept": 0.05, "match.reject": 0.001})
    visit(known, A)
    before = known.gallery[1].album
    verdict = visit(known, resembling(A, 0.58), looks=10)
    assert verdict.person_id == 1 and verdict.confidence < 0.8 and known.gallery[1].album is before


def test_two_who_arrive_together_share_out_the_names():
    known = identifier()
    visit(known, A)
    verdicts = watch(known, {1: resembling(A, 0.8), 2: A})
    assert (verdicts[1].person_id, verdicts[2].person_id) == (2, 1)


def test_a_swap_is_repaired_and_spoils_nobody():
    known = identifier()
    watch(known, {1: A, 2: B})
    verdicts = watch(known, {1: B, 2: A}, contested=True)
    assert (verdicts[1].person_id, verdicts[2].person_id) == (2, 1)
    known.observe("camera", [])
    assert [visit(known, parts).person_id for parts in (A, B)] == [1, 2] and known.size == 2


@pytest.mark.parametrize(("holder", "owner"), [(resembling(A, 0.68), 2), (A, 1)])
def test_a_doubted_track_loses_its_name_to_one_that_looks_as_it_did(holder, owner):
    known = identifier()
    watch(known, {1: A})
    known.observe("camera", [Sighting(1, visible=False)])
    known.advance(0.8)
    known.observe("camera", [sighting(1, holder, contested=True)])
    verdicts = watch(known, {1: holder, 2: A}, looks=2)
    assert [track for track, verdict in verdicts.items() if verdict.person_id == 1] == [owner]


def test_two_entries_that_prove_to_be_one_person_are_merged():
    known = identifier()
    visit(known, A)
    assert watch(known, {1: resembling(A, 0.3)}, looks=2)[1].person_id == 2
    for similarity in (0.5, 0.7, 0.85, 0.95, 1):
        verdict = watch(known, {1: resembling(A, similarity)}, looks=6)[1]
    assert (verdict.person_id, known.size) == (1, 1)
    assert [
        (e.person_id, e.merged_into) for e in known.take_events() if e.type == EventType.MERGED
    ] == [(2, 1)]


@pytest.mark.parametrize(("height", "person_id"), [(1.72, 1), (np.nan, 1), (1.82, 2)])
def test_height_rules_people_out(height, person_id):
    known = identifier()
    visit(known, A, height=1.7)
    assert visit(known, A, height=height).person_id == person_id


@pytest.mark.parametrize(
    ("first", "later", "person_id"), [(np.nan, 1.83, 2), (np.nan, 1.57, 1), (1.7, 1.83, 1)]
)
def test_only_a_first_height_that_is_too_tall_takes_a_name_back(first, later, person_id):
    known = identifier()
    visit(known, A, height=1.7)
    assert watch(known, {1: A}, height=first)[1].person_id == 1
    assert watch(known, {1: A}, height=later)[1].person_id == person_id


def test_a_followed_track_stops_teaching_once_it_is_doubtful():
    known = identifier()
    for parts in (A, resembling(A, 0.7)):
        known.gallery.enrol(Album.of(view(parts), 1.0, "camera"), 0.0, np.nan)
    known.gallery.rename(1, "Ann")
    known.gallery.rename(2, "Bea")
    assert watch(known, {1: A})[1].person_id == 1
    known.choose("camera", Wish(track_id=1))
    before = known.gallery[1].album
    known.gallery.update(known.gallery[2], before)  # a twin makes the name a toss-up
    assert watch(known, {1: A}, looks=1)[1].confidence < 0.9
    assert known.gallery[1].album is not before
    before = known.gallery[1].album
    assert watch(known, {1: A}, looks=1)[1].person_id == 1
    assert known.gallery[1].album is before


def test_one_person_seen_for_ever_stays_one_person():
    known = identifier()
    assert {visit(known, resembling(A, 0.93, seed)).person_id for seed in range(10, 70)} == {1}
    assert len(known.gallery[1].album.views) <= CAPACITY


def test_a_cameras_bias_is_learnt_without_labels():
    known, cast = identifier(), person(500)
    for seed in range(20):
        visit(known, unit(person(seed) + 0.8 * cast), camera="tinted")
    verdict = visit(known, person(7), camera="plain")
    assert verdict.person_id == 8 and verdict.confidence > 0.99
    assert visit(known, unit(person(77) + 0.8 * cast), camera="tinted").status == Status.NEW


def test_two_cameras_can_see_one_person_at_once():
    known = identifier()
    assert [watch(known, {1: A}, camera=camera)[1].person_id for camera in ("a", "b", "a")] == [
        1,
        1,
        1,
    ]


def test_with_enrolment_paused_only_known_people_get_an_id():
    known = identifier()
    visit(known, A)
    known.settings = known.settings.updated({"gallery.enrol": False})
    assert [visit(known, parts).person_id for parts in (B, A)] == [None, 1]


def test_a_full_gallery_drops_the_longest_unseen_who_is_not_kept():
    known = identifier({"gallery.max_people": 3})
    for parts in (A, B, C):
        visit(known, parts)
    known.gallery.rename(1, "Ada", keep=True)
    visit(known, person(4))
    assert sorted(known.gallery.people) == [1, 3, 4]
    known.advance(1e6)
    assert list(known.gallery.people) == [1]


def test_someone_forgotten_while_in_view_is_not_enrolled_again_until_they_return():
    known = identifier()
    watch(known, {1: A})
    known.forget([1])
    assert watch(known, {1: A}, looks=20)[1].person_id is None and not known.size
    assert watch(known, {2: A})[2].person_id == 2


def test_memory_stays_flat_under_thousands_of_passers_by():
    known = identifier({"gallery.expiry": 30})
    for seed in range(2000):
        visit(known, person(seed), looks=2)
        known.take_events()
    assert known.gallery.next_id == 2001 and known.size <= 76 and not known.passes


steps = st.tuples(
    st.dictionaries(st.integers(1, 4), st.integers(0, 5), max_size=3),
    st.sampled_from([0.1, 0.1, 6]),
    st.booleans(),
)


@given(st.lists(steps, max_size=40))
def test_ids_are_unique_in_a_frame_and_never_come_back(steps):
    known, gone, uuids = identifier({"gallery.expiry": 5, "gallery.max_people": 4}), set(), {}
    for tracks, seconds, forget in steps:
        known.advance(seconds)
        if forget and known.size > 2:
            known.forget([min(known.gallery.people)])
        sightings = [replace(sighting(k, person(who)), contested=True) for k, who in tracks.items()]
        verdicts = known.observe("camera", sightings)
        gone |= {event.person_id for event in known.take_events() if event.type != EventType.LEFT}
        named = [verdicts[k] for k in tracks if verdicts[k].person_id]
        assert len({v.person_id for v in named}) == len(named) and known.size <= 4
        assert all(
            v.person_id not in gone and uuids.setdefault(v.person_id, v.uuid) == v.uuid
            for v in named
        )


def test_while_the_target_is_missing_only_a_plain_stranger_is_enrolled_at_once():
    known = identifier()
    visit(known, A)
    known.choose("camera", Wish(person_id=1))
    assert watch(known, {2: resembling(A, 0.48)}, looks=5)[2].person_id is None
    assert watch(known, {2: resembling(A, 0.48)}, looks=6)[2].person_id == 2
    assert watch(known, {3: person(8)}, looks=5)[3].person_id == 3


@pytest.mark.parametrize(("followed", "entries"), [(False, 1), (True, 2)])
def test_a_twin_who_was_seen_beside_the_target_is_not_merged_into_them(followed, entries):
    known = identifier()
    watch(known, {1: A})
    known.choose("camera", Wish(person_id=1 if followed else 0))
    assert watch(known, {1: A, 2: A}, looks=20)[2].person_id == 2
    watch(known, {2: A}, looks=10)
    assert len(known.gallery.people) == entries


@pytest.mark.parametrize(("followed", "splits"), [(False, 0), (True, 1)])
def test_a_target_who_was_long_hidden_is_recognised_afresh(followed, splits):
    known = identifier()
    watch(known, {1: A})
    known.choose("camera", Wish(person_id=1 if followed else 0))
    watch(known, {1: A}, looks=1)
    known.advance(2.5)
    watch(known, {1: A}, looks=1, contested=True)
    verdict = watch(known, {1: A})[1]
    assert (verdict.person_id, verdict.splits) == (1, splits)
