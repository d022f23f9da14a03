"""Geometry of boxes, given as rows of x1, y1, x2, y2."""

import numpy as np

from reid_ros.camera.scene import Window


def area(boxes: np.ndarray) -> np.ndarray:
    return (boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1])


def shortest_side(box: np.ndarray) -> float:
    left, top, right, bottom = box.tolist()
    return min(right - left, bottom - top)


def clipped(boxes: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Cut to an image, without np.clip's overhead."""
    return np.minimum(np.maximum(boxes, 0), bounds)


def overlap(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The area that each of `a` shares with each of `b`."""
    low = np.maximum(a[:, None, :2], b[:, :2])
    high = np.minimum(a[:, None, 2:4], b[:, 2:4])
    sides = np.maximum(high - low, 0)
    return sides[..., 0] * sides[..., 1]


def iou(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Intersection over union, of each of `a` with each of `b`."""
    shared = overlap(a, b)
    return shared / (area(a)[:, None] + area(b) - shared + 1e-9)


def window(box: np.ndarray, size: tuple[int, int], margin: float = 0.0) -> Window:
    """The rows and columns of a box in an image of this width and height; never empty."""
    x1, y1, x2, y2 = box.tolist()
    return _span(y1 - margin, y2 + margin, size[1]), _span(x1 - margin, x2 + margin, size[0])


def _span(low: float, high: float, length: int) -> slice:
    start = min(max(round(low), 0), length - 1)
    return slice(start, max(min(round(high), length), start + 1))


def cut_out(image: np.ndarray, box: np.ndarray) -> np.ndarray:
    """The part of an image within a box."""
    return image[window(box, (image.shape[1], image.shape[0]))]
