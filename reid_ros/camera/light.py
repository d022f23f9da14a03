"""The colour and brightness of a camera's light, by the grey-world assumption."""

from math import inf

import cv2
import numpy as np

from reid_ros.camera.scene import Scene

MEMORY = 60.0  # seconds: long, so that a red coat or a green wall going by changes little
LONGEST_STEP = 1.0  # seconds that one frame can stand for
GREY = 120.0  # the mean level under a neutral light
# A room that is truly red, or dark, must not be overcorrected.
STRENGTH = 0.75
MOST_GAIN = 2.5
MOST_TINT = 1.3


class LightMeter:
    """Owns the mean colour of all that the camera has lately seen."""

    def __init__(self) -> None:
        self._light = np.zeros(3)
        self._seconds = 0.0
        self._last = -inf

    def update(self, scene: Scene, now: float) -> np.ndarray:
        """That colour, with this scene counted in."""
        step = min(max(now - self._last, 1e-6), LONGEST_STEP)
        self._last = now
        self._seconds = min(self._seconds + step, MEMORY)
        self._light = self._light + (scene.mean_color - self._light) * step / self._seconds
        return self._light


def balanced(image: np.ndarray, light: np.ndarray | None) -> np.ndarray:
    """The image as it would be most of the way to a neutral light."""
    if light is None:
        return image
    levels = [max(level, 1.0) for level in light.tolist()]
    mean = sum(levels) / 3
    gain = _limited(GREY / mean, MOST_GAIN)
    gains = [gain * _limited(mean / level, MOST_TINT) for level in levels]
    return cv2.transform(image, np.diag(gains))


def _limited(ratio: float, most: float) -> float:
    return min(max(ratio**STRENGTH, 1 / most), most)
