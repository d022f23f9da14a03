"""Detectors that run an ONNX model: the bundled one, and the YOLO family."""

from functools import lru_cache, partial

import cv2
import numpy as np

from reid_ros.camera.scene import ROWS, Scene, shrink
from reid_ros.errors import InputError
from reid_ros.models.loader import Model
from reid_ros.people.boxes import window
from reid_ros.people.closer_look import HINT, CloserLook
from reid_ros.people.detection import Detection, merged

COLOR_ONLY = 0.87  # the power that brings scores from colour alone, which run lower, to the scale of those with depth


class ColorDepthDetector:
    """The model that training/train_detector.py makes."""

    def __init__(self, model: Model) -> None:
        self._sized = lru_cache(1)(partial(Model, str(model.path), model.runtime))
        self._sized(width=ROWS * 4 // 3, height=ROWS)
        self._any_size = model
        self._closer = CloserLook()

    def __call__(self, scene: Scene, threshold: float) -> list[Detection]:
        model = self._sized(width=scene.size[0], height=scene.size[1])
        rows = _found(model, scene.color, scene.depth, min(threshold, HINT))
        rows[:, :4] /= scene.scale
        if chosen := self._closer.window(scene, rows):
            box, size = chosen
            color = shrink(scene.frame.color[window(box, scene.frame.color.shape[1::-1])], size)
            depth = cv2.resize(
                scene.depth[window(box * scene.scale, scene.size)], size, interpolation=cv2.INTER_NEAREST
            )
            closer = _found(self._any_size, color, depth, threshold)
            closer[:, :4] = closer[:, :4] * np.tile((box[2:] - box[:2]) / size, 2) + np.tile(box[:2], 2)
            rows = self._closer.combine(scene, box, rows, closer)
        if scene.frame.depth is None:
            rows[:, 5] = np.nan
        return merged(rows[rows[:, 4] > threshold], scene)


def _found(model: Model, color: np.ndarray, depth: np.ndarray, threshold: float) -> np.ndarray:
    rows = model(np.array([cv2.split(color)], np.float32), depth[None, None])[0][0]
    if not depth.any():
        rows[:, 4] = rows[:, 4].clip(0) ** COLOR_ONLY
    return rows[rows[:, 4] > threshold]


class YoloDetector:
    """YOLOX gives cells × (box, objectness, classes); YOLOv8 and 11 give (box, classes) × cells. Class 0: person."""

    def __init__(self, model: Model) -> None:
        self._model, self._size = model, model.image_size(640, 480)
        width, height = self._size
        self._cells = np.array([(x, y, s) for s in (8, 16, 32) for y in range(height // s) for x in range(width // s)])
        output = model(np.full((1, 3, height, width), 0.5))[0]
        self._yolox = output.ndim == 3 and output.shape[1] == len(self._cells) and output.shape[2] > 5
        if not self._yolox and not (output.ndim == 3 and output.shape[2] == len(self._cells) and output.shape[1] > 4):
            raise InputError(f"{model.path} is not a YOLOX or YOLOv8/11 detector: its output has shape {output.shape}")
        # YOLOX can be exported with its boxes in pixels or as offsets from their cells.
        self._offsets = self._yolox and np.median(output[0, :, 0]) < width / 8

    def __call__(self, scene: Scene, threshold: float) -> list[Detection]:
        scale = float(min(self._size / scene.bounds[:2]))
        small = cv2.resize(scene.frame.color, None, fx=scale, fy=scale)
        canvas = np.full((self._size[1], self._size[0], 3), 114, np.uint8)
        canvas[: small.shape[0], : small.shape[1]] = small
        output = self._model(cv2.dnn.blobFromImage(canvas, 1 if self._yolox else 1 / 255, swapRB=self._yolox))[0][0]
        scores = output[:, 4] * output[:, 5] if self._yolox else output[4]
        keep = scores > threshold
        boxes, cells = (output if self._yolox else output.T)[keep, :4].astype(float), self._cells[keep]
        if self._offsets:
            boxes = np.c_[boxes[:, :2] + cells[:, :2], np.exp(boxes[:, 2:])] * cells[:, 2:]
        corners = np.c_[boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, :2] + boxes[:, 2:] / 2] / scale
        return merged(np.c_[corners, scores[keep], np.full((len(boxes), 2), np.nan)], scene)
