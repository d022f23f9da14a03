"""Spatiograms: histograms that also keep where in the image each bin's pixels lie."""

import numpy as np

from reid_ros.papers.bhattacharyya import from_coefficient, normalised
from reid_ros.papers.color_histogram import bin_numbers
from reid_ros.papers.derbel.regional import BANDS, bands

LEAST_VARIANCE = 0.05  # of positions from -1 to 1: two crops are never aligned better than this
BLOCK = 1 << 17  # pairs × bins at a time, to stay in the cache


def spatiogram(image: np.ndarray, mask: np.ndarray, space: str, bins: int) -> np.ndarray:
    """For each bin: its share, and its sums of x, y, x² and y².

    Sums, so that spatiograms can be averaged.
    """
    numbers = bin_numbers(image, mask, space, bins)
    channels = numbers.shape[1]
    y, x = (
        np.repeat((place + 0.5) / size * 2 - 1, channels)
        for place, size in zip(np.nonzero(mask), mask.shape, strict=True)
    )
    sums = [
        np.bincount(numbers.ravel(), weights, bins * channels)
        for weights in (None, x, y, x * x, y * y)
    ]
    return np.concatenate(sums) / max(numbers.size, 1)


def _gaussians(rows: np.ndarray) -> tuple[np.ndarray, ...]:
    share, *sums = rows.reshape(len(rows), 5, -1).swapaxes(0, 1).astype(np.float32)
    x, y, xx, yy = sums / (share + np.float32(1e-12))
    across = np.maximum(xx - x * x, LEAST_VARIANCE)
    down = np.maximum(yy - y * y, LEAST_VARIANCE)
    return np.sqrt(2 * normalised(share) * np.sqrt(across * down)), x, y, across, down


def spatiogram_distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Bhattacharyya distance, in which each bin counts by the overlap of its two Gaussians."""
    first = _gaussians(a)
    (weight, x, y, across, down) = _gaussians(b)
    step = max(BLOCK // x.size, 1)
    blocks = []
    for start in range(0, len(a), step):
        w, u, v, wide, tall = (values[start : start + step, None] for values in first)
        wide = wide + across
        tall = tall + down
        overlap = np.exp(-0.25 * ((u - x) ** 2 / wide + (v - y) ** 2 / tall)) / np.sqrt(wide * tall)
        blocks.append((overlap * w * weight).sum(-1))
    return from_coefficient(np.concatenate(blocks).astype(float))


def band_spatiograms(image: np.ndarray, mask: np.ndarray, space: str, bins: int) -> np.ndarray:
    """One for each of the four bands.

    A single Gaussian a bin cannot hold a colour that is in both hair and shoes.
    """
    return np.concatenate([spatiogram(*band, space, bins) for band in bands(image, mask)])


def banded_distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The mean over the four bands."""
    return np.mean(list(map(spatiogram_distance, np.hsplit(a, BANDS), np.hsplit(b, BANDS))), 0)
