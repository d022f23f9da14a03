"""Scores boxes and ids against MOTChallenge labels."""

from collections import Counter

import numpy as np
from scipy.optimize import linear_sum_assignment

from reid_ros.evaluation.labels import Labels, corners
from reid_ros.people.boxes import area, iou, overlap

LEAST_IOU = 0.5
SMALLEST = 70  # pixels of height under which an unmatched box is not held against the result


def matches(people: np.ndarray, found: np.ndarray) -> list[tuple[int, int]]:
    """Pairs of a label and a result whose boxes overlap enough."""
    shared = iou(corners(people), corners(found))
    pairs = zip(
        *linear_sum_assignment(np.where(shared >= LEAST_IOU, shared, 0), maximize=True), strict=True
    )
    return [(i, j) for i, j in pairs if shared[i, j] >= LEAST_IOU]


def score_tracking(labels: Labels, result: np.ndarray) -> dict[str, float]:
    """`result` has rows of frame, id, x, y, w, h.

    Id -1 counts for detection, and as a miss for identity.
    """
    wanted = 0
    reported = 0
    named = 0
    matched = 0
    together: Counter[tuple[float, float]] = Counter()
    flips = 0
    before: dict[float, float] = {}  # the last id of each person who has stayed in view
    for frame in labels.frames:
        people = labels.people(frame)
        found = result[result[:, 0] == frame]
        ignored = labels.rows[(labels.rows[:, 0] == frame) & (labels.rows[:, 6] == 0)]
        boxes = corners(found)
        excused = (found[:, 5] < SMALLEST) | (
            overlap(corners(ignored), boxes) > area(boxes) / 2
        ).any(0)
        before = {person: before[person] for person in people[:, 1] if person in before}
        for i, j in matches(people, found):
            excused[j] = False
            matched = matched + 1
            if found[j, 1] >= 0:
                together[people[i, 1], found[j, 1]] += 1
                flips += bool(before.get(people[i, 1], found[j, 1]) != found[j, 1])
                before[people[i, 1]] = found[j, 1]
        wanted = wanted + len(people)
        reported = reported + np.count_nonzero(~excused)
        named += np.count_nonzero(~excused & (found[:, 1] >= 0))
    true, given = ({pair[side] for pair in together} for side in (0, 1))
    table = np.array([[together[t, g] for g in given] for t in true]).reshape(len(true), len(given))
    return {
        "idf1": float(
            2 * table[linear_sum_assignment(table, maximize=True)].sum() / max(wanted + named, 1)
        ),
        "recall": matched / max(wanted, 1),
        "precision": float(matched / max(reported, 1)),
        "wrong_person": float(1 - table.max(0).sum() / table.sum()) if table.size else 0.0,
        "people": len(set(labels.rows[labels.rows[:, 6] != 0, 1])),
        "ids": len(given),
        "enrolled": len(set(result[result[:, 1] >= 0, 1])),
        "flips": flips,
    }
