"""Batches for the embedding: two views each of rendered people, outlined people and boxed people."""

from pathlib import Path

import cv2
import numpy as np
from scipy.spatial import KDTree

from training.augment import degraded, relit, shaded
from training.photos import backgrounds, boxed, cutouts, load_photos
from training.simulator.outfits import UPPER
from training.simulator.textures import Rng, noise, patch

WIDTH, HEIGHT = 64, 128
# Pixel labels: 0 is background and 1..4 are the body parts.
SOME_PART, UNKNOWN = 5, 6


class EmbedderData:
    def __init__(self, photos: Path, people: Path, rng: Rng) -> None:
        self.rng, self.people = rng, np.load(people, mmap_mode="r")
        labelled = load_photos(photos)
        self.backgrounds = backgrounds(labelled)
        self.outlined = [
            np.dstack([rgba[..., :3], (rgba[..., 3:] > 127) * np.uint8(SOME_PART)]) for rgba in cutouts(labelled)
        ]
        self.boxed = [np.dstack([crop, np.full(crop.shape[:2], UNKNOWN, np.uint8)]) for crop in boxed(labelled, 1.3)]
        coarse = self.people[:, :, ::8, ::8]
        top = coarse[..., 3:] == 1 + UPPER
        colors = np.log(10 + (coarse[..., :3] * top).sum((1, 2, 3)) / top.sum((1, 2, 3)))
        # People in like tops share a batch, so that training has hard cases. Brightness counts least.
        colors -= 0.7 * colors.mean(1, keepdims=True)
        self.alike = KDTree(colors).query(colors, min(150, len(colors)))[1]

    def framed(self, image: np.ndarray, cut: float) -> np.ndarray:
        """A loose box, mirrored half the time, and with chance `cut` only a part of the body."""
        rng, (height, width) = self.rng, image.shape[:2]
        left, right, top, bottom = np.array([0, 1, 0, 1]) + rng.normal([-0.04, 0.04, 0, 0], [0.08, 0.08, 0.025, 0.025])
        if rng.random() < cut:
            bottom = rng.uniform(0.42, 0.9) if rng.random() < 0.8 else rng.uniform(0.2, 0.42)
        if rng.random() < 0.5 * cut:
            top = rng.uniform(0.05, max(0.06, bottom - 0.55))
        if rng.random() < 0.3 * cut:
            left = rng.uniform(0.1, 0.5)
        if rng.random() < 0.5:
            left, right = right, left
        shear = rng.normal(0, 0.05) * width / HEIGHT
        matrix = np.array([
            [(right - left) * width / WIDTH, shear, left * width - shear * HEIGHT / 2],
            [0, (bottom - top) * height / HEIGHT, top * height],
        ])  # fmt: skip
        return cv2.warpAffine(image, matrix, (WIDTH, HEIGHT), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)

    def view(self, image: np.ndarray, cut: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Colour, a rough depth mask (1 inside, -1 outside, 0 where there is none), and the pixel labels."""
        rng, unmasked = self.rng, image[0, 0, 3] == UNKNOWN
        person = self.framed(image, cut)
        layers = [person]
        if not unmasked and rng.random() < 0.3:  # someone else, behind or in front
            other = self.people[rng.integers(len(self.people)), 0]
            shift = np.array([[1, 0, rng.choice([-1, 1]) * rng.uniform(24, 55) - 8], [0, 1, rng.uniform(-15, 60)]])
            layers.insert(rng.integers(2), cv2.warpAffine(other, shift, (WIDTH, HEIGHT), flags=cv2.INTER_NEAREST))
        color, labels = patch(rng, self.backgrounds, WIDTH, HEIGHT), np.zeros((HEIGHT, WIDTH), np.uint8)
        if rng.random() < 0.4:  # plain walls and floors
            color = cv2.addWeighted(color, 0.25, color, 0, rng.uniform(20, 190))
        for layer in layers:
            covers = np.ascontiguousarray(layer[..., 3])
            cv2.copyTo(cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB), covers, color)
            cv2.copyTo(covers * np.uint8(layer is person), covers, labels)
        if rng.random() < 0.12:  # furniture in front
            top, left = rng.integers(60, 110), rng.integers(0, 36)
            color[top:, left:], labels[top:, left:] = patch(rng, self.backgrounds, WIDTH - left, HEIGHT - top), 0
        color = cv2.GaussianBlur(color, (3, 3), 0.55)
        if rng.random() < 0.3:  # far away
            scale = rng.uniform(0.35, 0.8)
            color = cv2.resize(cv2.resize(color, None, fx=scale, fy=scale), (WIDTH, HEIGHT))
        hard = rng.random() < 0.4  # another camera, rather than another spot in the same room
        color = shaded(rng, color, 1.0 if image[..., 3].max() >= SOME_PART else 1.2)
        color = degraded(rng, relit(rng, color, 0.33 if hard else 0.17, 0.07 if hard else 0.025))
        return (
            color,
            self.rough_mask(labels) if not unmasked and rng.random() < 0.65 else np.zeros(labels.shape),
            labels,
        )

    def rough_mask(self, labels: np.ndarray) -> np.ndarray:
        rng = self.rng
        shift = np.c_[np.eye(2), rng.normal(0, (3, 1.5)) * rng.choice([0.4, 1, 2])]
        soft = cv2.blur(cv2.warpAffine((labels > 0).astype(np.float32), shift, (WIDTH, HEIGHT)), (5, 5))
        return np.sign(soft + 0.15 * noise(rng, WIDTH, HEIGHT, (8, 16))[..., 0] - rng.uniform(0.4, 0.65))

    def batch(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Rows 2k and 2k + 1 show one person."""
        rng, views = self.rng, []
        groups = [rng.choice(self.alike[seed], 8, replace=False) for seed in rng.integers(len(self.people), size=6)]
        for person in np.unique(groups):
            views += [
                self.view(self.people[person, k], 0.35) for k in rng.choice(self.people.shape[1], 2, replace=False)
            ]
        real = [self.outlined[k] for k in rng.choice(len(self.outlined), 6, replace=False)]
        real += [self.boxed[k] for k in rng.choice(len(self.boxed), 58 - len(views) // 2, replace=False)]
        views += [self.view(image, 0.25) for image in real for _ in range(2)]
        colors, masks, labels = zip(*views, strict=True)
        return np.array(colors), np.array(masks, np.float32), np.array(labels)
