"""Reads the labelled photographs that training mixes with rendered scenes.

docs/training.md lists the sources.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np


@dataclass
class Photo:
    path: Path
    boxes: np.ndarray  # x1, y1, x2, y2 as fractions of the image
    outline: list[np.ndarray]  # the polygons of one of the people, in pixels, if known
    stretch: float = 1.0  # of the width, for a copy that has been squeezed

    def read(self, longest: int = 640) -> np.ndarray:
        image = cv2.cvtColor(cv2.imread(str(self.path)), cv2.COLOR_BGR2RGB)
        scale = min(1.0, longest / max(image.shape))
        return cv2.resize(
            image, None, fx=scale * self.stretch, fy=scale, interpolation=cv2.INTER_AREA
        )


def from_yolo(image: Path, labels: Path) -> Photo:
    """Class 0 is a person; a row is a box or a polygon."""
    rows = [
        np.array(line.split()[1:], float)
        for line in labels.read_text().splitlines()
        if line.startswith("0 ")
    ]
    boxes = [np.r_[row[:2] - row[2:] / 2, row[:2] + row[2:] / 2] for row in rows if len(row) == 4]
    boxes += [
        np.r_[row.reshape(-1, 2).min(0), row.reshape(-1, 2).max(0)] for row in rows if len(row) > 4
    ]
    return Photo(image, np.array(boxes).reshape(-1, 4), [])


def from_pixels(image: Path, boxes: list[list[str]]) -> Photo:
    height, width = cv2.imread(str(image)).shape[:2]
    return Photo(image, np.array(boxes, float).reshape(-1, 4) / (width, height, width, height), [])


def _all(root: Path) -> Iterator[Photo]:
    annotations = json.loads((root / "coco/annotations/instances_val2017.json").read_text())[
        "annotations"
    ]
    outlines = {row["image_id"]: row["segmentation"] for row in annotations}
    for image in sorted(root.glob("**/000000??????.jpg")):
        for labels in root.glob(f"coco_labels/*/{image.stem}.txt"):
            photo = from_yolo(image, labels)
            photo.outline = [
                np.reshape(polygon, (-1, 2)) for polygon in outlines.get(int(image.stem), [])
            ]
            yield photo
    for image in sorted(root.glob("small/*.jpg")):
        for labels in root.glob(f"coco_labels/*/{image.stem[-12:]}.txt"):
            # These are all square. Most were 4:3, and some 3:4.
            yield replace(from_yolo(image, labels), stretch=1.2)
    for image in sorted(root.glob("voc12/*/images/*.jpg")):
        objects = ElementTree.parse(image.parents[1] / "Annotations" / f"{image.stem}.xml").findall(
            "object"
        )
        people = [o for o in objects if o.findtext("name") == "person"]
        yield from_pixels(
            image,
            [
                [o.findtext(f"bndbox/{k}", "") for k in ("xmin", "ymin", "xmax", "ymax")]
                for o in people
            ],
        )
    for image in sorted(root.glob("voc07/JPEGImages/*.jpg")):
        lines = (root / "voc07/HandledText/initTxt" / f"{image.stem}.txt").read_text().splitlines()
        yield from_pixels(image, [line.split()[1:] for line in lines if line.startswith("person")])
    # The rest of the Roboflow set is television, press pictures and sideways frames.
    for prefix in ("000000", "img", "frame", "opencv_frame", "clip", "output"):
        for image in sorted(root.glob(f"robo/*/*/images/{prefix}*.jpg")):
            yield from_yolo(image, image.parents[1] / "labels" / f"{image.stem}.txt")


def load_photos(root: Path) -> list[Photo]:
    """One version of each photograph under `root`."""
    unique: dict[str, Photo] = {}
    for photo in _all(root):
        unique.setdefault(
            photo.path.stem.split("_jpg.rf")[0].removeprefix("COCO_train2014_"), photo
        )
    return list(unique.values())


def cutouts(photos: list[Photo]) -> list[np.ndarray]:
    """The larger outlined people, as RGBA images at most 192 px tall."""
    found = []
    for photo in (photo for photo in photos if photo.outline):
        image = photo.read()
        mask = cv2.fillPoly(
            np.zeros(image.shape[:2], np.uint8), [p.astype(np.int32) for p in photo.outline], 255
        )
        x, y, w, h = cv2.boundingRect(mask)
        if h >= 100 and h > w and np.count_nonzero(mask) > 0.35 * w * h:
            scale = min(1.0, 192 / h)
            rgba = np.dstack([image, mask])[y : y + h, x : x + w]
            found.append(cv2.resize(rgba, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    return found


def boxed(photos: list[Photo], slimness: float) -> list[np.ndarray]:
    """The larger people whose box is `slimness` times as tall as wide, at 80×160."""
    found = []
    # Video frames show the same people many times over.
    for photo in (
        p
        for p in photos
        if len(p.boxes) and (".rf." not in p.path.name or p.path.name.startswith("000"))
    ):
        image = photo.read()
        for x1, y1, x2, y2 in (photo.boxes.clip(0) * np.tile(image.shape[1::-1], 2)).astype(int):
            if y2 - y1 > max(90, slimness * (x2 - x1)) and x2 - x1 > 25:
                found.append(
                    cv2.resize(image[y1:y2, x1:x2], (80, 160), interpolation=cv2.INTER_AREA)
                )
    return found


def backgrounds(photos: list[Photo]) -> list[np.ndarray]:
    return [photo.read(320) for photo in photos if not len(photo.boxes)]
