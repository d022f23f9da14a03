"""Scores boxes and ids against MOTChallenge labels."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from reid_ros.errors import InputError
from reid_ros.people.boxes import area, iou, overlap
from reid_ros.text_rows import read_rows

LEAST_IOU = 0.5
SMALLEST = 70  # pixels of height under which an unmatched box is not held against the result


def read_numbers(path: Path, columns: int, optional: tuple[float, ...] = ()) -> np.ndarray:
    """The first `columns` numbers of each line; the last ones, if absent, are `optional`."""
    rows = []
    for index, (number, line) in enumerate(read_rows(path)):
        cells = re.split(
            r"\s*[;\t]\s*" if re.search("[;\t]", line) else r"\s*,\s*|\s+", line.replace('"', "").rstrip(",;")
        )
        try:
            row = [float(cell.replace(",", ".")) for cell in cells[:columns]]
        except ValueError:
            if index == 0 and not any(re.match(r"[-+.]?\d", cell) for cell in cells):
                continue  # column names
            row = []
        if len(row) < columns - len(optional) or not np.isfinite(row).all():
            raise InputError(
                f"{path}, line {number}: expected {columns - len(optional)} or more numbers, not '{line[:60]}'"
            )
        rows.append(row + list(optional[len(optional) - (columns - len(row)) :]))
    return np.array(rows, float).reshape(-1, columns)


def corners(rows: np.ndarray) -> np.ndarray:
    return np.c_[rows[:, 2:4], rows[:, 2:4] + rows[:, 4:6]]


@dataclass
class Labels:
    rows: np.ndarray  # frame, id, x, y, w, h, and 1 for a person or 0 for a region to ignore
    frames: list[int]  # those that are labelled

    @staticmethod
    def folder(recording: Path) -> Path:
        return (recording if recording.is_dir() else recording.parent) / "gt"

    @staticmethod
    def beside(recording: Path) -> "Labels":
        folder = Labels.folder(recording)
        if not (folder / "gt.txt").is_file():
            raise InputError(f"{recording} has no labels: there is no {folder / 'gt.txt'}")
        rows = read_numbers(folder / "gt.txt", 7, (1.0,))
        if not len(rows):
            raise InputError(f"{folder / 'gt.txt'} has no rows")
        listed = folder / "frames.txt"
        frames = read_numbers(listed, 1)[:, 0] if listed.exists() else range(1, int(min(rows[:, 0].max(), 1e6)) + 1)
        return Labels(rows, sorted({int(frame) for frame in frames}))

    def people(self, frame: int) -> np.ndarray:
        return self.rows[(self.rows[:, 0] == frame) & (self.rows[:, 6] != 0)]


def matches(people: np.ndarray, found: np.ndarray) -> list[tuple[int, int]]:
    shared = iou(corners(people), corners(found))
    pairs = zip(*linear_sum_assignment(np.where(shared >= LEAST_IOU, shared, 0), maximize=True), strict=True)
    return [(i, j) for i, j in pairs if shared[i, j] >= LEAST_IOU]


def score_tracking(labels: Labels, result: np.ndarray) -> dict[str, float]:
    """`result` has rows of frame, id, x, y, w, h. Id -1 counts for detection, and as a miss for identity."""
    wanted = reported = named = matched = 0
    together: Counter[tuple[float, float]] = Counter()
    for frame in labels.frames:
        people, found = labels.people(frame), result[result[:, 0] == frame]
        ignored = labels.rows[(labels.rows[:, 0] == frame) & (labels.rows[:, 6] == 0)]
        excused = (found[:, 5] < SMALLEST) | (overlap(corners(ignored), corners(found)) > area(corners(found)) / 2).any(
            0
        )
        for i, j in matches(people, found):
            excused[j], matched = False, matched + 1
            if found[j, 1] >= 0:
                together[people[i, 1], found[j, 1]] += 1
        wanted, reported = wanted + len(people), reported + np.count_nonzero(~excused)
        named += np.count_nonzero(~excused & (found[:, 1] >= 0))
    true, given = ({pair[side] for pair in together} for side in (0, 1))
    table = np.array([[together[t, g] for g in given] for t in true]).reshape(len(true), len(given))
    return {
        "idf1": float(2 * table[linear_sum_assignment(table, maximize=True)].sum() / max(wanted + named, 1)),
        "recall": matched / max(wanted, 1),
        "precision": float(matched / max(reported, 1)),
        "wrong_person": float(1 - table.max(0).sum() / table.sum()) if table.size else 0.0,
        "people": len(set(labels.rows[labels.rows[:, 6] != 0, 1])),
        "ids": len(given),
    }
