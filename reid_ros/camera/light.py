"""The colour and brightness of a camera's light, by the grey-world assumption."""

import cv2
import numpy as np

from reid_ros.camera.scene import Scene

MEMORY = 60.0  # seconds: long, so that a red coat or a green wall going by changes little
LONGEST_STEP = 1.0
GREY = 120.0
STRENGTH, MOST_GAIN, MOST_TINT = 0.75, 2.5, 1.3


class LightMeter:
    def __init__(self) -> None:
        self._light, self._seconds, self._last = np.zeros(3), 0.0, -np.inf

    def update(self, scene: Scene, now: float) -> np.ndarray:
        """The mean colour of all that the camera has lately seen."""
        step, self._last = min(max(now - self._last, 1e-6), LONGEST_STEP), now
        self._seconds = min(self._seconds + step, MEMORY)
        self._light = self._light + (np.array(cv2.mean(scene.color)[:3]) - self._light) * step / self._seconds
        return self._light


def balanced(image: np.ndarray, light: np.ndarray | None) -> np.ndarray:
    """Most of the way to a neutral light. A room that is truly red, or dark, must not be overcorrected."""
    if light is None:
        return image
    light = np.maximum(light, 1)
    gain = np.clip((GREY / light.mean()) ** STRENGTH, 1 / MOST_GAIN, MOST_GAIN)
    return cv2.transform(image, np.diag(gain * np.clip((light.mean() / light) ** STRENGTH, 1 / MOST_TINT, MOST_TINT)))
