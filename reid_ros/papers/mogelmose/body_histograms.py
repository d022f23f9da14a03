"""Møgelmose 2015, section 3.2: colour histograms of the upper and the lower body."""

from collections.abc import Sequence

import cv2
import numpy as np

from reid_ros.appearance.views import Crop, Views
from reid_ros.papers.bhattacharyya import bhattacharyya
from reid_ros.papers.color_histogram import color_histogram

BINS = 20
UPPER = (0.15, 0.5)  # of the person's height, from the top
LOWER = (0.55, 0.9)


class BodyHistograms:
    """The two histograms are laid end to end in one view."""

    def __init__(self, space: str) -> None:
        self._space = space
        self.name = f"histogram:{space}"

    def describe(self, crops: Sequence[Crop]) -> Views:
        return Views.whole(np.array([self._histogram(crop) for crop in crops]))

    def _histogram(self, crop: Crop) -> np.ndarray:
        mask = crop.mask_at(crop.color.shape[1::-1])
        _, top, _, height = cv2.boundingRect(mask.view(np.uint8))
        bands = [slice(int(top + a * height), int(top + b * height) + 1) for a, b in (UPPER, LOWER)]
        return np.concatenate(
            [color_histogram(crop.color[band], mask[band], self._space, BINS) for band in bands]
        )

    @staticmethod
    def similarity(a: Views, b: Views) -> np.ndarray:
        return 1 - bhattacharyya(a.flat(), b.flat())

    mean = staticmethod(Views.average)
