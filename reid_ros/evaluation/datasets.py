"""Labelled passes as crops: from folders of images, or from a recording with labels."""

from dataclasses import dataclass, field
from math import nan
from pathlib import Path

import cv2
import numpy as np

from reid_ros.appearance.observer import crop, qualities
from reid_ros.appearance.views import Crop
from reid_ros.camera.decode import color_from_file, decompress
from reid_ros.camera.floor import FloorFinder
from reid_ros.camera.light import LightMeter
from reid_ros.camera.scene import Scene
from reid_ros.errors import InputError
from reid_ros.evaluation.tracking import Labels, corners
from reid_ros.methods import make_segmenter
from reid_ros.people.body import measure_all
from reid_ros.people.detection import Detection
from reid_ros.people.track import Track
from reid_ros.progress import progress
from reid_ros.recordings.reading import open_recording, read_ahead
from reid_ros.settings import Settings

IMAGES = (".jpg", ".jpeg", ".png", ".bmp")
LONGEST_GAP = 2.0  # seconds without a label that end a pass
MOST_CROPS, TALLEST_CROP = 100, 256


@dataclass
class LabelledPass:
    person: str
    camera: str
    crops: list[Crop] = field(default_factory=list)
    height: float = nan


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__")))


def _images(folder: Path) -> list[Path]:
    files = [path for path in _visible(folder) if path.suffix.lower() in IMAGES and ".mask." not in path.name]
    return sorted(files, key=lambda path: (len(path.name), path.name))


def _read(path: Path) -> Crop:
    mask = path.with_suffix(".mask.png")
    try:
        return Crop(color_from_file(path.read_bytes()), decompress(mask.read_bytes(), 0) > 0 if mask.exists() else None)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def from_folders(root: Path) -> list[LabelledPass]:
    """PERSON/CAMERA/*.jpg, or CAMERA/PERSON_*.jpg."""
    files: dict[tuple[str, str], list[Path]] = {}
    for outer in (path for path in _visible(root) if path.is_dir()):
        for image in _images(outer):
            files.setdefault((image.stem.partition("_")[0], outer.name), []).append(image)
        files |= {(outer.name, inner.name): _images(inner) for inner in _visible(outer) if inner.is_dir()}
    passes = [LabelledPass(*key, [_read(path) for path in paths[:MOST_CROPS]]) for key, paths in files.items() if paths]
    # There are no whole frames, so a camera's light is the mean of all its crops.
    for camera in {found.camera for found in passes}:
        crops = [each for found in passes if found.camera == camera for each in found.crops]
        light = np.mean([cv2.mean(each.color)[:3] for each in crops], 0)
        for each in crops:
            each.light = light
    return passes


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
        worth = qualities(scene, bodies, 0.0) if bodies else []
        for person, body, quality in zip(rows[inside, 1].astype(int).tolist(), bodies, worth, strict=True):
            if person not in current or now - current[person][1].seen > LONGEST_GAP:
                passes.append(LabelledPass(str(person), settings.camera.name))
                current[person] = passes[-1], Track(person, body, now, None)
            else:
                current[person][1].update(body, now, None, detected=True)
            found, track = current[person]
            found.height = track.height_by(settings.match.height_measure)
            unstable = settings.segmenter.method == "flood" and capture.frame.depth is not None and not body.silhouette
            if quality > 0.5 and not unstable and len(found.crops) < MOST_CROPS:
                whole = crop(scene, body)
                scale = min(1.0, TALLEST_CROP / len(whole.color))
                found.crops.append(Crop(cv2.resize(whole.color, None, fx=scale, fy=scale), whole.mask, whole.light))
    return [found for found in passes if found.crops]


def is_image_set(path: Path) -> bool:
    if not path.is_dir() or (path / "gt").is_dir() or (path / "rgb.txt").exists():
        return False
    return any(file.suffix.lower() in IMAGES for pattern in ("*/*", "*/*/*") for file in path.glob(pattern))


def load_passes(path: Path, settings: Settings) -> list[LabelledPass]:
    passes = from_folders(path) if is_image_set(path) else from_recording(path, settings)
    if len({found.person for found in passes}) < 2:
        raise InputError(f"{path} has fewer than two labelled people")
    return passes
