"""Labelled passes as crops.

Cut from a recording with labels, unless they come as folders of images.
"""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from reid_ros import methods
from reid_ros.appearance.observer import crop
from reid_ros.appearance.quality import qualities
from reid_ros.camera.floor import FloorFinder
from reid_ros.camera.frame import Frame
from reid_ros.camera.light import LightMeter
from reid_ros.camera.scene import Scene, view_for
from reid_ros.errors import InputError
from reid_ros.evaluation.image_sets import MOST_CROPS, LabelledPass, from_folders, is_image_set
from reid_ros.evaluation.labels import Labels, corners
from reid_ros.people.body import Body, measure_all
from reid_ros.people.detection import Detection
from reid_ros.people.track import Track
from reid_ros.recordings.progress import progress
from reid_ros.recordings.reading import open_recording, read_ahead
from reid_ros.settings import Settings

LONGEST_GAP = 2.0  # seconds without a label that end a pass
TALLEST_CROP = 256  # pixels
GOOD_VIEW = 0.5  # of quality


def from_recording(path: Path, settings: Settings) -> list[LabelledPass]:
    """The labelled boxes, segmented and measured by the configured method."""
    recording = open_recording(path, settings.camera)
    labels = Labels.beside(path)
    labelled = set(labels.frames)
    cutter = Cutter(settings)
    for capture in progress(read_ahead(recording), recording.length, "frame"):
        if capture.number in labelled and len(rows := labels.people(capture.number)):
            cutter.add(capture.frame, rows, capture.arrival)
    return [found for found in cutter.passes if found.crops]


class Cutter:
    """Collects passes from labelled frames, which it takes to be upright."""

    def __init__(self, settings: Settings) -> None:
        self.passes: list[LabelledPass] = []
        self._settings = settings
        self._segment = methods.make_segmenter(settings)
        self._floor = FloorFinder()
        self._light = LightMeter()
        self._current: dict[int, tuple[LabelledPass, Track]] = {}

    def add(self, frame: Frame, rows: np.ndarray, now: float) -> None:
        """`rows` are the frame's labels."""
        # The labels are in the image as it is, so that must not be straightened.
        lens = frame.intrinsics and replace(frame.intrinsics, distortion=(), fisheye=False)
        frame = replace(frame, intrinsics=lens)
        scene = Scene(frame, view_for(frame, self._settings.detector.size))
        light = self._light.update(scene, now)
        boxes = corners(rows).clip(0, scene.bounds)
        inside = (boxes[:, 2:] - boxes[:, :2]).min(1) >= 2
        detections = [Detection(box, 1.0) for box in boxes[inside]]
        bodies = measure_all(scene, self._floor.update(scene, now), detections, self._segment)
        people = rows[inside, 1].astype(int).tolist()
        for person, body, quality in zip(
            people, bodies, qualities(scene, bodies, 0.0), strict=True
        ):
            found = self._pass_of(person, body, now)
            usable = quality > GOOD_VIEW and methods.accepts(self._settings, scene, body)
            if usable and len(found.crops) < MOST_CROPS:
                whole = crop(scene, body, light)
                scale = min(1.0, TALLEST_CROP / len(whole.color))
                found.crops.append(
                    replace(whole, color=cv2.resize(whole.color, None, fx=scale, fy=scale))
                )

    def _pass_of(self, person: int, body: Body, now: float) -> LabelledPass:
        if person in self._current and now - self._current[person][1].seen <= LONGEST_GAP:
            self._current[person][1].update(body, now, detected=True)
        else:
            self.passes.append(LabelledPass(str(person), self._settings.camera.name))
            self._current[person] = (self.passes[-1], Track(person, body, now))
        found, track = self._current[person]
        found.height = methods.height_measure(self._settings)(track)
        return found


def load_passes(path: Path, settings: Settings) -> list[LabelledPass]:
    """From folders of images, or from a labelled recording."""
    passes = from_folders(path) if is_image_set(path) else from_recording(path, settings)
    if len({found.person for found in passes}) < 2:
        raise InputError(f"{path} has fewer than two labelled people")
    return passes
