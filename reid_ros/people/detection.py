"""What detectors return, and how their overlapping boxes become one a person."""

from dataclasses import dataclass
from math import nan
from typing import Protocol

import numpy as np

from reid_ros.camera.scene import Scene
from reid_ros.people.boxes import area, overlap

MOST_CANDIDATES = 600
MOST_PEOPLE = 40
OVERLAP = 0.5  # intersection over union, above which two boxes are one person
APART = 0.7  # or above this, if their distances differ
INSIDE = 0.87  # of the smaller box
WEAKER = 0.75
LEVEL = 0.1  # of the better box's height


@dataclass
class Detection:
    """One person, as a detector found them."""

    box: np.ndarray  # x1, y1, x2, y2 in the colour image
    score: float
    distance: float = nan  # the detector's guess, which tells the person from others in the box
    upright: float = nan  # probability of standing with the head in view


class Detector(Protocol):
    """Finds everyone who scores above a threshold."""

    def __call__(self, scene: Scene, threshold: float) -> list[Detection]: ...


def merged(rows: np.ndarray, scene: Scene) -> list[Detection]:
    """Suppresses and averages rows of box, score, distance and uprightness.

    The best comes first.
    """
    rows = rows[np.argsort(-rows[:, 4], kind="stable")[:MOST_CANDIDATES]].astype(float)
    rows[:, :4] = rows[:, :4].clip(0, scene.bounds)
    rows = rows[(rows[:, 2:4] - rows[:, :2]).min(1) > 3]
    found: list[Detection] = []
    while len(rows) and len(found) < MOST_PEOPLE:
        best = rows[:1]
        areas = area(rows)
        common = overlap(best, rows)[0]
        shared = common / (areas + areas[0] - common)
        inside = common / np.minimum(areas, areas[0])
        gap = np.abs(rows[:, 5] - best[0, 5]) / (0.25 + 0.06 * best[0, 5])
        # Boxes at one distance are parts of one person; at different ones they may overlap a lot.
        # Without depth, a box within another is a part of it if their tops are level, or it scores
        # much less.
        level = np.abs(rows[:, 1] - best[0, 1]) < LEVEL * (best[0, 3] - best[0, 1])
        nested = (inside > INSIDE) & (
            (gap < 1) | (np.isnan(gap) & (level | (rows[:, 4] < WEAKER * best[0, 4])))
        )
        same = nested | (shared > np.where(gap > 1.5, APART, OVERLAP))
        weights = rows[:, 4] ** 2 * (shared > 0.65) * same
        mean = weights @ rows / weights.sum()
        found.append(Detection(mean[:4], float(best[0, 4]), float(best[0, 5]), float(mean[6])))
        rows = rows[~same]
    return found
