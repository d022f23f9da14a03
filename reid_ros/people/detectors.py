"""Detectors that run an ONNX model: the bundled one, and the YOLO family."""

import cv2
import numpy as np

from reid_ros.camera.scene import Scene, shrink
from reid_ros.errors import InputError
from reid_ros.models.loader import Model, planes
from reid_ros.people.boxes import cut_out
from reid_ros.people.closer_look import HINT, CloserLook
from reid_ros.people.detection import Detection, merged

# The power that brings scores from colour alone, which run lower, to the scale of those with depth.
COLOR_ONLY = 0.87


class ColorDepthDetector:
    """The model that training/train_detector.py makes."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._closer = CloserLook()

    def __call__(self, scene: Scene, threshold: float) -> list[Detection]:
        rows = self._found(scene.color, scene.depth, min(threshold, HINT))
        rows[:, :4] /= scene.scale
        if chosen := self._closer.window(scene, rows):
            box, size = chosen
            closer = self._found_within(scene, box, size, threshold)
            rows = self._closer.combine(scene, box, rows, closer)
        if scene.frame.depth is None:
            rows[:, 5] = np.nan
        return merged(rows[rows[:, 4] > threshold], scene)

    def best_score(self, scene: Scene) -> float:
        """Of anyone in the scene, at a first look."""
        return float(self._found(scene.color, scene.depth, 0.0)[:, 4].max(initial=0.0))

    def _found_within(
        self, scene: Scene, box: np.ndarray, size: tuple[int, int], threshold: float
    ) -> np.ndarray:
        color = shrink(cut_out(scene.image, box), size)
        depth = cut_out(scene.depth, box * scene.scale)
        depth = cv2.resize(depth, size, interpolation=cv2.INTER_NEAREST)
        rows = self._found(color, depth, threshold)
        rows[:, :4] *= np.tile((box[2:] - box[:2]) / size, 2)
        rows[:, :4] += np.tile(box[:2], 2)
        return rows

    def _found(self, color: np.ndarray, depth: np.ndarray, threshold: float) -> np.ndarray:
        rows = self._model(planes(color), depth[None, None])[0][0]
        power = 1.0 if cv2.countNonZero(depth) else COLOR_ONLY
        rows = rows[rows[:, 4] > threshold ** (1 / power)]
        rows[:, 4] **= power
        return rows


class YoloDetector:
    """Class 0 is a person. The family is told by the shape of its output.

    YOLOX gives cells × (box, objectness, classes), and YOLOv8 and 11 give (box, classes) × cells.
    YOLO26, and any that is exported with its NMS, gives rows of corners, score and class.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._size = model.image_size(640, 480)
        width, height = self._size
        grids = [(s, range(width // s), range(height // s)) for s in (8, 16, 32)]
        self._cells = np.array([(x, y, s) for s, xs, ys in grids for y in ys for x in xs])
        output = model(np.full((1, 3, height, width), 0.5))[0]
        _, first, second = output.shape if output.ndim == 3 else (0, 0, 0)
        self._raw_bgr = first == len(self._cells) and second > 5
        if self._raw_bgr:
            # YOLOX can be exported with its boxes in pixels, or as offsets from their cells.
            offsets = np.median(output[0, :, 0]) < width / 8
            self._read = self._yolox_offsets if offsets else _yolox_pixels
        elif second == len(self._cells) and first > 4:
            self._read = _yolov8
        elif second == 6:
            self._read = _yolo26
        else:
            raise InputError(
                f"{model.path} is not a YOLOX, YOLOv8/11 or YOLO26 detector: "
                f"its output has shape {output.shape}"
            )

    def __call__(self, scene: Scene, threshold: float) -> list[Detection]:
        scale = float(min(self._size / scene.bounds[:2]))
        small = cv2.resize(scene.image, None, fx=scale, fy=scale)
        canvas = np.full((self._size[1], self._size[0], 3), 114, np.uint8)
        canvas[: small.shape[0], : small.shape[1]] = small
        blob = planes(canvas[..., ::-1]) if self._raw_bgr else planes(canvas) / np.float32(255)
        rows = self._read(self._model(blob)[0][0])
        rows = rows[rows[:, 4] > threshold].astype(float)
        rows[:, :4] /= scale
        return merged(np.c_[rows, np.full((len(rows), 2), np.nan)], scene)

    def _yolox_offsets(self, output: np.ndarray) -> np.ndarray:
        strides = self._cells[:, 2:]
        centres = (output[:, :2] + self._cells[:, :2]) * strides
        sizes = np.exp(output[:, 2:4]) * strides
        return _corners(centres, sizes, output[:, 4] * output[:, 5])


def _yolox_pixels(output: np.ndarray) -> np.ndarray:
    return _corners(output[:, :2], output[:, 2:4], output[:, 4] * output[:, 5])


def _yolov8(output: np.ndarray) -> np.ndarray:
    return _corners(output[:2].T, output[2:4].T, output[4])


def _yolo26(output: np.ndarray) -> np.ndarray:
    return output[output[:, 5] == 0, :5]


def _corners(centres: np.ndarray, sizes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return np.c_[centres - sizes / 2, centres + sizes / 2, scores]
