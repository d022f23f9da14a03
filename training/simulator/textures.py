"""Procedural colours and patterns for cloth and for rooms, as float RGB in 0..255."""

import colorsys
from collections.abc import Sequence
from typing import TypeAlias

import cv2
import numpy as np

Rng: TypeAlias = np.random.Generator


def vivid(
    rng: Rng,
    saturation: tuple[float, float] = (0.3, 0.95),
    value: tuple[float, float] = (0.3, 0.95),
) -> np.ndarray:
    return 255 * np.array(
        colorsys.hsv_to_rgb(rng.random(), rng.uniform(*saturation), rng.uniform(*value))
    )


def near(rng: Rng, colors: Sequence[Sequence[int]], spread: float = 0.07) -> np.ndarray:
    color = np.array(colors[rng.integers(len(colors))], float)
    return (color * rng.uniform(0.7, 1.25) * rng.normal(1, spread, 3)).clip(4, 250)


def noise(rng: Rng, width: int, height: int, cells: tuple[int, int]) -> np.ndarray:
    """Smooth noise of about unit deviation, with `cells` bumps across and down."""
    grid = rng.standard_normal(cells[::-1], dtype=np.float32)
    return cv2.resize(grid, (width, height), interpolation=cv2.INTER_CUBIC)[..., None]


def pattern(
    rng: Rng, base: np.ndarray, other: np.ndarray, width: int, height: int, kind: str
) -> np.ndarray:
    y, x = np.ogrid[:height, :width]
    period = rng.uniform(4, 26)
    duty = rng.uniform(0.15, 0.6)
    across = (x / (period * 0.8)) % 1 < duty
    down = (y / period) % 1 < duty
    if kind == "stripes":
        share = 1.0 * down
    elif kind == "pinstripes":
        share = 1.0 * ((x / rng.uniform(3, 9)) % 1 < duty)
    elif kind == "plaid":
        share = 0.5 * across + 0.5 * down
    elif kind == "tiles":
        share = 1.0 * ((x % 32 < 1) | (y % 32 < 1))
    elif kind == "print":
        cells = int(rng.integers(8, 50))
        share = 1.0 * (noise(rng, width, height, (cells, 2 * cells))[..., 0] > rng.uniform(0, 1))
    elif kind == "blocks":
        share = 1.0 * ((y / rng.uniform(40, 110) + rng.random()) % 1 < 0.4)
    else:
        share = np.zeros((1, 1))
    image = np.broadcast_to(base + share[..., None] * (other - base), (height, width, 3))
    grain = rng.uniform(0, 0.07) * noise(rng, width, height, (width // 2, height // 2))
    return (image * (1 + grain + rng.uniform(0, 0.06) * noise(rng, width, height, (6, 8)))).astype(
        np.float32
    )


def patch(rng: Rng, photos: Sequence[np.ndarray], width: int, height: int) -> np.ndarray:
    """A random part of a random photograph."""
    photo = photos[rng.integers(len(photos))]
    h, w = (np.array(photo.shape[:2]) * rng.uniform(0.3, 1)).astype(int)
    top = rng.integers(photo.shape[0] - h + 1)
    left = rng.integers(photo.shape[1] - w + 1)
    return cv2.resize(photo[top : top + h, left : left + w], (width, height))
