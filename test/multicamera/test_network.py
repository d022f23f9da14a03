"""A camera network without the transport; test/ros/test_network.py adds DDS."""

from dataclasses import replace

import cv2
import numpy as np

from reid_ros.methods import make_descriptor
from reid_ros.multicamera.client import RemoteIdentifier
from reid_ros.multicamera.hub import Hub
from reid_ros.pipeline import Pipeline
from reid_ros.settings import Settings
from test.scenes import Stage, frames, mirrored
from test.views import identifier, person, sighting

DESCRIPTOR = make_descriptor(Settings())


class Site:
    def __init__(self):
        self.hub, self.time, self.connected = Hub(identifier(), DESCRIPTOR), 0.0, True

    def camera(self, settings=None, descriptor=DESCRIPTOR):
        def send(report):
            if self.connected:
                remote.inbox.append(self.hub.receive(report))

        remote = RemoteIdentifier(settings or Settings(), descriptor.name, send, lambda: self.time)
        return remote

    def tick(self, seconds):
        self.time += seconds
        self.hub.advance(seconds)

    def watch(self, camera, tracks, seconds=2, name="a"):
        for _ in range(5 * seconds):
            self.tick(0.2)
            verdicts = camera.observe(name, [sighting(k, parts) for k, parts in tracks.items()])
        return [verdict.person_id for verdict in verdicts.values()]


def test_five_people_cross_three_cameras_with_different_casts_and_end_with_five_ids():
    site, seen = Site(), []
    for name, cast in {
        "warm": (1.15, 1, 0.8),
        "cold": (0.8, 0.95, 1.15),
        "dim green": (0.65, 0.8, 0.65),
    }.items():
        stage = Stage(pipeline=Pipeline(Settings.load(None, {"camera.name": name}), site.camera))
        stage.time += 1000 * len(seen)  # clocks differ
        for frame in frames()[::2] if name != "cold" else map(mirrored, frames()[::2]):
            site.tick(0.25)
            stage.step(replace(frame, color=cv2.transform(frame.color, np.diag(cast))), 0.25)
        seen.append({each.person_id for each in stage.people} - {None})
    everyone = set(site.hub.identifier.gallery.people)
    assert len(everyone) == 5 and all(ids >= everyone for ids in seen)


def test_a_partition_leaves_people_pending_and_the_camera_catches_up():
    site = Site()
    camera = site.camera()
    assert site.watch(camera, {1: person(1)}) == [1]
    site.connected = False
    assert site.watch(camera, {1: person(1), 2: person(2)}, seconds=4) == [None, None]
    assert site.watch(camera, {1: person(1)}) == [None] and "unreachable" in camera.fault
    site.connected = True
    assert site.watch(camera, {1: person(1)}) == [1] and not camera.fault
    assert site.hub.identifier.size == 2  # the one who passed meanwhile


def test_someone_who_left_and_came_back_during_a_partition_is_one_person():
    site = Site()
    camera, site.connected = site.camera(), False
    assert site.watch(camera, {1: person(1)}) + site.watch(camera, {2: person(1)}) == [None, None]
    site.connected = True
    assert site.watch(camera, {2: person(1)}) == [1] and site.hub.identifier.size == 1


def test_after_a_restart_without_a_file_no_camera_gives_one_id_to_two_people():
    site = Site()
    early, late = site.camera(), site.camera()
    assert site.watch(late, {1: person(1), 2: person(2)}, name="late") == [1, 2]
    site.hub = Hub(identifier(), DESCRIPTOR)
    assert site.watch(early, {1: person(3)}, name="early") == [1]
    for _ in range(3):
        (moved,) = site.watch(early, {1: person(3)}, seconds=1, name="early")
        given = site.watch(late, {3: person(3), 4: person(4)}, seconds=1, name="late")
    assert given == [moved, moved + 1] and moved > 2 and site.hub.identifier.size == 2
    assert [(e.person_id, e.merged_into) for e in early.take_events() if e.merged_into] == [
        (1, moved)
    ]


def test_a_camera_that_does_not_fit_is_told_why():
    site = Site()
    site.watch(site.camera(), {})
    twin = site.camera()
    site.watch(twin, {}, seconds=1)
    assert "another camera is called 'a'" in twin.fault
    broken = site.camera()
    assert (
        site.watch(broken, {1: person(1) * np.nan}, name="b") == [None]
        and site.hub.identifier.size == 0
    )
    other = site.camera(
        descriptor=make_descriptor(
            Settings.load(None, {"appearance.model": "histogram", "match.rule": "mean"})
        )
    )
    site.watch(other, {}, name="c")
    assert "different appearance models" in other.fault
