"""Derbel 2013, section 2.1: the four-band regional descriptor.

The paper's "Bhattacharyya distance" is the coefficient, 1 for a perfect match: see its table 1.
"""

import numpy as np

from reid_ros.papers.bhattacharyya import coefficient, normalised
from reid_ros.papers.color_histogram import bin_numbers, color_histogram

BANDS = 4
INTER_WEIGHT = 0.5
INTRA_WEIGHT = 0.5


def bands(image: np.ndarray, mask: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Four horizontal strips of an image and its mask."""
    return list(zip(np.array_split(image, BANDS), np.array_split(mask, BANDS), strict=True))


def band_histograms(image: np.ndarray, mask: np.ndarray, space: str, bins: int) -> np.ndarray:
    """Of the quantised colours: `bins` levels in each channel, so bins³ colours."""
    colors = [
        (bin_numbers(*band, space, bins) % bins) @ [bins**2, bins, 1] for band in bands(image, mask)
    ]
    return np.concatenate(
        [np.bincount(band, minlength=bins**3) / max(len(band), 1) for band in colors]
    )


def band_channel_histograms(
    image: np.ndarray, mask: np.ndarray, space: str, bins: int
) -> np.ndarray:
    """Of each channel alone, with `bins` levels."""
    return np.concatenate([color_histogram(*band, space, bins) for band in bands(image, mask)])


def intra(people: np.ndarray) -> np.ndarray:
    """For each person, the six comparisons of their own bands. `people` is people × 4 × bins."""
    rows, columns = np.triu_indices(BANDS, 1)
    return normalised(coefficient(people, people)[..., rows, columns])


def inter(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """For each two people, the four comparisons of like bands."""
    return normalised(np.moveaxis(coefficient(a.swapaxes(0, 1), b.swapaxes(0, 1)), 0, -1))


def regional_distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """One less the similarity of equation 1.

    With no colour in common the inter vector is 0/0, and counts as worst.
    """
    a = a.reshape(len(a), BANDS, -1)
    b = b.reshape(len(b), BANDS, -1)
    between = inter(a, b)
    spread = np.where(between.any(-1), between.std(-1), 1.0)
    return INTER_WEIGHT * spread + INTRA_WEIGHT * (intra(a)[:, None] - intra(b)).std(-1)
