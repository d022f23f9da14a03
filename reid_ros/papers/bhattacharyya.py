"""The distance between histograms that both papers use."""

import numpy as np


def normalised(histograms: np.ndarray) -> np.ndarray:
    """Each sums to 1, or stays all zero."""
    return histograms / np.maximum(histograms.sum(-1, keepdims=True), 1e-30)


def coefficient(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Of each row of `a` with each row of `b`. Leading axes are batches."""
    return np.sqrt(normalised(a.astype(float))) @ np.sqrt(normalised(b.astype(float))).swapaxes(
        -1, -2
    )


def from_coefficient(value: np.ndarray) -> np.ndarray:
    """The distance, which is 0 where the coefficient is 1."""
    # Rounding must not set identical histograms apart.
    return np.sqrt(np.where(value < 1 - 1e-12, 1 - value, 0))


def bhattacharyya(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Møgelmose 2015, equation 6: 0 for a perfect match, 1 for nothing in common."""
    return from_coefficient(coefficient(a, b))
