"""Texture descriptors: co-occurrence matrices, and Gabor and Schmid filter banks."""

from functools import cache

import cv2
import numpy as np

# The banks of Gray and Tao's ELF, with which Derbel 2013 is compared.
SCHMID = (
    (2, 1),
    (4, 1),
    (4, 2),
    (6, 1),
    (6, 2),
    (6, 3),
    (8, 1),
    (8, 2),
    (8, 3),
    (10, 1),
    (10, 2),
    (10, 3),
    (10, 4),
)
GABOR = [
    (angle, wavelength, aspect)
    for angle in (0, np.pi / 2)
    for wavelength in (4, 8)
    for aspect in (0.3, 0.4)
]
STRONGEST = 48.0  # grey levels of response in the last bin


def cooccurrence(image: np.ndarray, mask: np.ndarray, bins: int) -> np.ndarray:
    """How often two grey levels are neighbours, in four directions."""
    from skimage.feature import graycomatrix  # slow to import

    levels = np.where(
        mask, cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(np.uint16) * bins >> 8, bins
    )
    counts = graycomatrix(levels, [1], np.arange(4) * np.pi / 4, bins + 1, symmetric=True)[
        :bins, :bins
    ].sum((2, 3))
    return counts.ravel() / max(counts.sum(), 1)


def schmid_kernel(sigma: float, tau: float) -> np.ndarray:
    radius = np.hypot(*np.mgrid[-15:16, -15:16])
    return np.cos(np.pi * tau * radius / sigma) * np.exp(-(radius**2) / (2 * sigma**2))


@cache
def filter_bank(name: str) -> list[np.ndarray]:
    gabor = [cv2.getGaborKernel((15, 15), 2, *shape, 0) for shape in GABOR]
    kernels = [
        k - k.mean()
        for k in (gabor if name == "gabor" else [schmid_kernel(*shape) for shape in SCHMID])
    ]
    return [(kernel / np.abs(kernel).sum()).astype(np.float32) for kernel in kernels]


def filter_histograms(image: np.ndarray, mask: np.ndarray, bank: str, bins: int) -> np.ndarray:
    """A histogram of each filter's response, on a square-root scale."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    kernels = filter_bank(bank)
    responses = np.array([cv2.filter2D(grey, cv2.CV_32F, kernel)[mask] for kernel in kernels])
    numbers = (np.sqrt(np.abs(responses) / STRONGEST) * bins).astype(int).clip(max=bins - 1)
    counts = np.bincount(
        (numbers + bins * np.arange(len(kernels))[:, None]).ravel(), minlength=bins * len(kernels)
    )
    return counts / max(numbers.size, 1)
