"""Colour spaces, and one histogram for each channel."""

import cv2
import numpy as np

# Conversion from RGB, and the channels that are kept.
SPACES: dict[str, tuple[int | None, list[int]]] = {
    "rgb": (None, [0, 1, 2]),
    "hsv": (cv2.COLOR_RGB2HSV_FULL, [0, 1, 2]),
    "ycbcr": (cv2.COLOR_RGB2YCrCb, [0, 2, 1]),
    "hs": (cv2.COLOR_RGB2HSV_FULL, [0, 1]),
    "xz": (cv2.COLOR_RGB2XYZ, [0, 2]),
}


def bin_numbers(image: np.ndarray, mask: np.ndarray, space: str, bins: int) -> np.ndarray:
    """For each masked pixel and channel, its bin in the channels' histograms laid end to end."""
    conversion, channels = SPACES[space]
    converted = image if conversion is None else cv2.cvtColor(image, conversion)
    pixels = converted.reshape(-1, 3).compress(mask.ravel(), 0)[:, channels]
    return (pixels.astype(np.intp) * bins >> 8) + bins * np.arange(len(channels))


def color_histogram(image: np.ndarray, mask: np.ndarray, space: str, bins: int) -> np.ndarray:
    """The share of the masked pixels in each bin."""
    numbers = bin_numbers(image, mask, space, bins)
    return np.bincount(numbers.ravel(), minlength=bins * numbers.shape[1]) / max(len(numbers), 1)
