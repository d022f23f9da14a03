"""Labelled passes from folders of cropped images."""

from collections import Counter
from dataclasses import dataclass, field, replace
from math import nan
from pathlib import Path

import cv2
import numpy as np

from reid_ros.appearance.views import Crop
from reid_ros.errors import InputError
from reid_ros.streams.decode import color_from_file, decompress

IMAGES = (".jpg", ".jpeg", ".png", ".bmp")
MOST_CROPS = 100  # of one pass


@dataclass
class LabelledPass:
    """The crops of one person going past one camera."""

    person: str
    camera: str
    crops: list[Crop] = field(default_factory=list)
    height: float = nan


def halved(passes: list[LabelledPass]) -> list[LabelledPass]:
    """With the pass of everyone who has only one cut in two."""
    counts = Counter(found.person for found in passes)
    cut = []
    for found in passes:
        middle = len(found.crops) // 2 if counts[found.person] == 1 else 0
        cut += [
            replace(found, crops=crops)
            for crops in (found.crops[:middle], found.crops[middle:])
            if crops
        ]
    return cut


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__")))


def _images(folder: Path) -> list[Path]:
    files = [
        path
        for path in _visible(folder)
        if path.suffix.lower() in IMAGES and ".mask." not in path.name
    ]
    return sorted(files, key=lambda path: (len(path.name), path.name))


def _read(path: Path) -> Crop:
    mask = path.with_suffix(".mask.png")
    try:
        return Crop(
            color_from_file(path.read_bytes()),
            decompress(mask.read_bytes(), 0) > 0 if mask.exists() else None,
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def from_folders(root: Path) -> list[LabelledPass]:
    """PERSON/CAMERA/*.jpg, or CAMERA/PERSON_*.jpg."""
    files: dict[tuple[str, str], list[Path]] = {}
    for outer in (path for path in _visible(root) if path.is_dir()):
        for image in _images(outer):
            files.setdefault((image.stem.partition("_")[0], outer.name), []).append(image)
        files |= {
            (outer.name, inner.name): _images(inner) for inner in _visible(outer) if inner.is_dir()
        }
    passes = [
        LabelledPass(*key, [_read(path) for path in paths[:MOST_CROPS]])
        for key, paths in files.items()
        if paths
    ]
    for camera in {found.camera for found in passes}:
        share_light([found for found in passes if found.camera == camera])
    return passes


def share_light(passes: list[LabelledPass]) -> None:
    """Gives passes one camera's light.

    Where there are no whole frames, that is the mean of all the crops.
    """
    crops = [crop for found in passes for crop in found.crops]
    light = np.mean(
        [cv2.mean(crop.color)[:3] if crop.light is None else crop.light for crop in crops], 0
    )
    for crop in crops:
        crop.light = light


def is_image_set(path: Path) -> bool:
    """Whether a path holds folders of crops, and not a recording."""
    if not path.is_dir() or (path / "gt").is_dir() or (path / "rgb.txt").exists():
        return False
    return any(
        file.suffix.lower() in IMAGES for pattern in ("*/*", "*/*/*") for file in path.glob(pattern)
    )
