"""Finds people by histograms of oriented gradients."""

import cv2
import numpy as np

from reid_ros.camera.scene import Scene
from reid_ros.people.detection import Detection, merged

HOG_ROWS = 480
HOG_MARGIN = (0.17, 0.09)  # of the window's width and height, around the person


class HogDetector:
    """Møgelmose 2015, section 3.1: Dalal and Triggs's detector, as OpenCV ships it."""

    def __init__(self) -> None:
        self._hog = cv2.HOGDescriptor()
        self._hog.setSVMDetector(cv2.HOGDescriptor_getDefaultPeopleDetector())

    def __call__(self, scene: Scene, threshold: float) -> list[Detection]:
        scale = min(1.0, HOG_ROWS / len(scene.image))
        image = cv2.resize(scene.image, None, fx=scale, fy=scale)
        if image.shape[0] < self._hog.winSize[1] or image.shape[1] < self._hog.winSize[0]:
            return []
        windows, margins = self._hog.detectMultiScale(
            image, winStride=(8, 8), padding=(16, 16), scale=1.08
        )
        windows = np.reshape(windows, (-1, 4)) / scale
        scores = 1 / (1 + np.exp(-2 * np.ravel(margins)))
        inset = windows[:, 2:] * HOG_MARGIN
        boxes = np.c_[windows[:, :2] + inset, windows[:, :2] + windows[:, 2:] - inset]
        return merged(
            np.c_[boxes, scores, np.full((len(boxes), 2), np.nan)][scores > threshold], scene
        )
