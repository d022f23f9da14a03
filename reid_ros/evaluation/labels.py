"""Reads MOTChallenge labels."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reid_ros.errors import InputError
from reid_ros.recordings.text_rows import read_rows


def read_numbers(path: Path, columns: int, optional: tuple[float, ...] = ()) -> np.ndarray:
    """The first `columns` numbers of each line; the last ones, if absent, are `optional`."""
    rows = []
    for index, (number, line) in enumerate(read_rows(path)):
        cells = re.split(
            r"\s*[;\t]\s*" if re.search("[;\t]", line) else r"\s*,\s*|\s+",
            line.replace('"', "").rstrip(",;"),
        )
        try:
            row = [float(cell.replace(",", ".")) for cell in cells[:columns]]
        except ValueError:
            if index == 0 and not any(re.match(r"[-+.]?\d", cell) for cell in cells):
                continue  # column names
            row = []
        if len(row) < columns - len(optional) or not np.isfinite(row).all():
            raise InputError(
                f"{path}, line {number}: expected {columns - len(optional)} or more numbers, "
                f"not '{line[:60]}'"
            )
        rows.append(row + list(optional[len(optional) - (columns - len(row)) :]))
    return np.array(rows, float).reshape(-1, columns)


def corners(rows: np.ndarray) -> np.ndarray:
    """The boxes of MOT rows, as x1, y1, x2, y2."""
    return np.c_[rows[:, 2:4], rows[:, 2:4] + rows[:, 4:6]]


@dataclass
class Labels:
    """A recording's ground truth."""

    rows: np.ndarray  # frame, id, x, y, w, h, and 1 for a person or 0 for a region to ignore
    frames: list[int]  # those that are labelled

    @staticmethod
    def folder(recording: Path) -> Path:
        return (recording if recording.is_dir() else recording.parent) / "gt"

    @staticmethod
    def beside(recording: Path) -> "Labels":
        """Reads gt/gt.txt, and gt/frames.txt if there is one."""
        folder = Labels.folder(recording)
        if not (folder / "gt.txt").is_file():
            raise InputError(f"{recording} has no labels: there is no {folder / 'gt.txt'}")
        rows = read_numbers(folder / "gt.txt", 7, (1.0,))
        if not len(rows):
            raise InputError(f"{folder / 'gt.txt'} has no rows")
        listed = folder / "frames.txt"
        frames = (
            read_numbers(listed, 1)[:, 0]
            if listed.exists()
            else range(1, int(min(rows[:, 0].max(), 1e6)) + 1)
        )
        return Labels(rows, sorted({int(frame) for frame in frames}))

    def people(self, frame: int) -> np.ndarray:
        """One frame's rows, without the regions to ignore."""
        return self.rows[(self.rows[:, 0] == frame) & (self.rows[:, 6] != 0)]
