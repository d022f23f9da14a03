"""What light, lenses and compression do to a colour image."""

from dataclasses import dataclass

import cv2
import numpy as np

from training.simulator.textures import Rng, noise


@dataclass
class Grade:
    """A change of colours that is the same all over an image."""

    mix: np.ndarray
    table: np.ndarray

    @staticmethod
    def random(rng: Rng, exposure: float, cast: float, glare: bool = True) -> "Grade":
        """`exposure` and `cast` are deviations of the log gain.

        Of all channels together, and of each alone.
        """
        gain = np.exp(rng.normal(0, exposure) + rng.normal(0, cast, 3))
        levels = (
            0.45
            * (np.linspace(0, 1, 256)[:, None] / 0.45) ** np.exp(rng.normal(0, 0.6 * exposure))
            * gain
        )
        black = rng.normal(0, 18 * exposure)
        saturation = np.exp(rng.normal(-0.03, 0.6 * exposure))
        if glare:  # or dirty glass: a tinted veil over the shadows
            veil = min(rng.exponential(0.35 * exposure), 0.4) * (rng.random() < 0.5)
            levels += veil * (0.6 * np.exp(rng.normal(0, 1.5 * cast, 3)) - levels)
            black -= 6 * exposure
        mix = saturation * np.eye(3) + (1 - saturation) / 3
        return Grade(mix, (255 * levels + black).clip(0, 255).astype(np.uint8)[None])

    def __call__(self, image: np.ndarray) -> np.ndarray:
        return cv2.LUT(cv2.transform(image, self.mix), self.table)


def shaded(rng: Rng, image: np.ndarray, brightness: float) -> np.ndarray:
    """Uneven light, with a camera's contrast, and sometimes its sharpening."""
    height, width = image.shape[:2]
    light = rng.uniform(0.03, 0.25) * noise(rng, width, height, (2, 3))
    light += rng.uniform(0, 0.14) * np.tanh(
        2 * noise(rng, width, height, (int(rng.integers(4, 12)), int(rng.integers(6, 24))))
    )
    lit = cv2.multiply(image, cv2.merge([brightness * np.exp(light)] * 3), dtype=cv2.CV_8U)
    contrast = rng.uniform(0.9, 1.25)
    sharpness = rng.uniform(0, 1.5) * (rng.random() < 0.5)
    return cv2.addWeighted(
        lit, contrast + sharpness, cv2.blur(lit, (3, 3)), -sharpness, 55 * (1 - contrast)
    )


def degraded(rng: Rng, image: np.ndarray) -> np.ndarray:
    """Blur from focus or motion, and sensor noise."""
    roll = rng.random()
    if roll < 0.35:
        image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.4, 1.2))
    elif roll < 0.55:
        image = cv2.blur(image, (int(rng.choice([3, 5, 7])), 1))
    if rng.random() < 0.35:
        grain = np.empty(image.shape, np.int16)
        cv2.randn(grain.reshape(len(grain), -1), 0, rng.uniform(1, 7))
        image = cv2.add(image, grain, dtype=cv2.CV_8U)
    return image


def compressed(rng: Rng, image: np.ndarray) -> np.ndarray:
    """Through JPEG, at times."""
    if rng.random() < 0.3:
        image = cv2.imdecode(
            cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 90))])[1], 1
        )
    return image
