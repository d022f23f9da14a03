"""Labelled passes as crops: cut from a recording with labels, unless they come as folders of images."""

from pathlib import Path

import cv2
import numpy as np

from reid_ros.appearance.observer import crop
from reid_ros.appearance.quality import qualities
from reid_ros.appearance.views import Crop
from reid_ros.camera.floor import FloorFinder
from reid_ros.camera.light import LightMeter
from reid_ros.camera.scene import Scene
from reid_ros.errors import InputError
from reid_ros.evaluation.image_sets import MOST_CROPS, LabelledPass, from_folders, is_image_set
from reid_ros.evaluation.labels import Labels, corners
from reid_ros.methods import make_segmenter
from reid_ros.people.body import measure_all
from reid_ros.people.detection import Detection
from reid_ros.people.track import Track
from reid_ros.recordings.progress import progress
from reid_ros.recordings.reading import open_recording, read_ahead
from reid_ros.settings import Settings

LONGEST_GAP = 2.0  # seconds without a label that end a pass
TALLEST_CROP = 256


def from_recording(path: Path, settings: Settings) -> list[LabelledPass]:
    """The labelled boxes, segmented and measured by the configured method."""
    recording, labels = open_recording(path, settings.camera), Labels.beside(path)
    segment, floor, light, labelled = make_segmenter(settings), FloorFinder(), LightMeter(), set(labels.frames)
    passes: list[LabelledPass] = []
    current: dict[int, tuple[LabelledPass, Track]] = {}
    for capture in progress(read_ahead(recording), recording.length, "frame"):
        if capture.number not in labelled or not len(rows := labels.people(capture.number)):
            continue
        scene, now = Scene(capture.frame, settings.detector.size), capture.arrival
        scene.floor, scene.light = floor.update(scene, now), light.update(scene, now)
        boxes = corners(rows).clip(0, scene.bounds)
        inside = (boxes[:, 2:] - boxes[:, :2]).min(1) >= 2
        bodies = measure_all(
            scene, [Detection(box, 1.0) for box in boxes[inside]], segment, np.zeros(scene.size[::-1], bool)
        )
        worth = qualities(scene, bodies, 0.0, settings.segmenter)
        for person, body, quality in zip(rows[inside, 1].astype(int).tolist(), bodies, worth, strict=True):
            if person not in current or now - current[person][1].seen > LONGEST_GAP:
                passes.append(LabelledPass(str(person), settings.camera.name))
                current[person] = passes[-1], Track(person, body, now, None)
            else:
                current[person][1].update(body, now, None, detected=True)
            found, track = current[person]
            found.height = track.height_by(settings.match.height_measure)
            if quality > 0.5 and len(found.crops) < MOST_CROPS:
                whole = crop(scene, body)
                scale = min(1.0, TALLEST_CROP / len(whole.color))
                found.crops.append(Crop(cv2.resize(whole.color, None, fx=scale, fy=scale), whole.mask, whole.light))
    return [found for found in passes if found.crops]


def load_passes(path: Path, settings: Settings) -> list[LabelledPass]:
    passes = from_folders(path) if is_image_set(path) else from_recording(path, settings)
    if len({found.person for found in passes}) < 2:
        raise InputError(f"{path} has fewer than two labelled people")
    return passes
