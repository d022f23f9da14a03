"""Shape descriptors: HOG, and Zernike and Hu moments.

All are non-negative, as the Bhattacharyya distance needs.
"""

from functools import cache

import cv2
import numpy as np
from scipy.special import eval_jacobi

ZERNIKE_ORDER = 8


def _grey(image: np.ndarray, mask: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) * mask


def hog(image: np.ndarray, mask: np.ndarray, cells: int) -> np.ndarray:
    """Nine orientations in each cell of a square grid."""
    size = image.shape[1::-1]
    side = round(cells**0.5)
    cell = (size[0] // side, size[1] // side)
    return cv2.HOGDescriptor(size, cell, cell, cell, 9).compute(_grey(image, mask)).ravel()


def hu_moments(image: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Magnitudes, each by the root that brings it to the degree of the first."""
    moments = cv2.HuMoments(cv2.moments(_grey(image, mask).astype(np.float32) / 255)).ravel()
    return np.abs(moments) ** (1 / np.array([1, 2, 2, 2, 4, 3, 4]))


@cache
def _zernike_basis(height: int, width: int) -> np.ndarray:
    y, x = np.meshgrid(*((np.arange(n) + 0.5) / n * 2 - 1 for n in (height, width)), indexing="ij")
    radius = np.hypot(x, y).ravel()
    angle = np.arctan2(y, x).ravel()
    basis = [
        (n + 1)
        * radius**m
        * eval_jacobi((n - m) // 2, 0, m, 2 * radius**2 - 1)
        * np.exp(-1j * m * angle)
        for n in range(ZERNIKE_ORDER + 1)
        for m in range(n % 2, n + 1, 2)
    ]
    return np.array(basis) * (radius <= 1) / np.count_nonzero(radius <= 1)


def zernike_moments(image: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Magnitudes up to order 8, with the image stretched over the unit disc's square."""
    return np.abs(_zernike_basis(*mask.shape) @ (_grey(image, mask).ravel() / 255))
