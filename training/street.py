"""Reads JAAD's dashcam clips.

Small and crowded pedestrians for the detector, and tracks of them for the embedder.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np

EVERY = 12  # frames between those that are used
# The track, how far it is hidden (none, part, full, or group), and its box.
Label = tuple[str, str, np.ndarray]


def _frames(root: Path) -> Iterator[tuple[np.ndarray, list[Label]]]:
    for clip in sorted(root.glob("jaad/JAAD_clips/*.mp4")):
        labels: dict[int, list[Label]] = defaultdict(list)
        for track in ElementTree.parse(root / "jaad/annotations" / f"{clip.stem}.xml").iter(
            "track"
        ):
            for box in track.iter("box"):
                facts = {item.get("name"): item.text or "" for item in box}
                hidden = "group" if track.get("label") == "people" else facts["occlusion"]
                corners = np.array([box.get(side) for side in ("xtl", "ytl", "xbr", "ybr")], float)
                labels[int(box.attrib["frame"])].append((facts["id"], hidden, corners))
        video = cv2.VideoCapture(str(clip))
        number = 0
        while video.grab():
            if number % EVERY == 0 and labels[number]:
                yield cv2.cvtColor(video.retrieve()[1], cv2.COLOR_BGR2RGB), labels[number]
            number += 1


def street_photos(root: Path) -> list[tuple[np.ndarray, np.ndarray]]:
    """The surroundings of each clear pedestrian, with boxes as fractions.

    Bystanders further off are unlabelled.
    """
    found = []
    for image, labels in _frames(root):
        if any(hidden == "group" for _, hidden, _ in labels):
            continue
        boxes = np.array([box for _, hidden, box in labels if hidden != "full"]).reshape(-1, 4)
        for box in boxes[boxes[:, 3] - boxes[:, 1] > 70]:
            reach = (box[3] - box[1]) * np.array([1.6, 1.2])
            middle = (box[:2] + box[2:]) / 2
            left, top = (middle - reach).clip(0).astype(int)
            right, bottom = np.minimum(middle + reach, image.shape[1::-1]).astype(int)
            size = np.array([right - left, bottom - top])
            scale = min(1.0, 300 / size.max())
            piece = cv2.resize(
                image[top:bottom, left:right],
                None,
                fx=scale,
                fy=scale,
                interpolation=cv2.INTER_AREA,
            )
            fractions = ((boxes - (left, top, left, top)) / np.tile(size, 2)).clip(0, 1)
            found.append((piece, fractions[(fractions[:, 2:] > fractions[:, :2]).all(1)]))
    return found


def street_tracks(root: Path) -> list[list[np.ndarray]]:
    """Several clear views of each pedestrian, at 80×160."""
    tracks = defaultdict(list)
    for image, labels in _frames(root):
        for track, hidden, box in labels:
            left, top, right, bottom = box.clip(0).astype(int)
            if hidden == "none" and bottom - top > 75 and right - left > 24:
                tracks[track].append(
                    cv2.resize(
                        image[top:bottom, left:right], (80, 160), interpolation=cv2.INTER_AREA
                    )
                )
    return [views for views in tracks.values() if len(views) > 2]
