"""Geometry of boxes, given as rows of x1, y1, x2, y2."""

import numpy as np


def area(boxes: np.ndarray) -> np.ndarray:
    return (boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1])


def overlap(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The area that each of `a` shares with each of `b`."""
    sides = np.maximum(np.minimum(a[:, None, 2:4], b[:, 2:4]) - np.maximum(a[:, None, :2], b[:, :2]), 0)
    return sides[..., 0] * sides[..., 1]


def iou(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    shared = overlap(a, b)
    return shared / (area(a)[:, None] + area(b) - shared + 1e-9)


def window(box: np.ndarray, size: tuple[int, int], margin: float = 0.0) -> tuple[slice, slice]:
    """The rows and columns of a box in an image of this width and height; never empty."""
    x1, y1, x2, y2 = box.tolist()
    left, top = min(max(round(x1 - margin), 0), size[0] - 1), min(max(round(y1 - margin), 0), size[1] - 1)
    right, bottom = max(min(round(x2 + margin), size[0]), left + 1), max(min(round(y2 + margin), size[1]), top + 1)
    return slice(top, bottom), slice(left, right)
