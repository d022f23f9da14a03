"""Batches for the embedding.

Two views each of rendered people, outlined people and boxed people.
"""

from pathlib import Path

import cv2
import numpy as np
from scipy.spatial import KDTree

from training.augment import Grade, compressed, degraded, shaded
from training.pedestrians import pedestrians
from training.photos import backgrounds, boxed, cutouts, load_photos
from training.simulator.outfits import LOWER, UPPER
from training.simulator.textures import Rng, noise, patch
from training.street import street_tracks

WIDTH = 64
HEIGHT = 128
# Pixel labels: 0 is background and 1..4 are the body parts.
SOME_PART = 5
UNKNOWN = 6
PAIRS = 62
SAME_SIDE = 0.15


def look_alikes(tops: np.ndarray, legs: np.ndarray) -> np.ndarray:
    """For each person, those in the nearest colours.

    They share a batch, so that colour alone is not enough.
    """
    colors = np.log(20 + np.stack([tops, legs], 1)) * [[1], [0.5]]
    # Brightness counts least.
    colors = (colors - 0.6 * colors.mean(2, keepdims=True)).reshape(len(colors), -1)
    return KDTree(colors).query(colors, min(100, len(colors)))[1]


def _unlabelled(image: np.ndarray) -> np.ndarray:
    return np.dstack([image, np.full(image.shape[:2], UNKNOWN, np.uint8)])


class EmbedderData:
    def __init__(self, photos: Path, people: Path, rng: Rng) -> None:
        self.rng = rng
        self.people = np.load(people, mmap_mode="r")
        labelled = load_photos(photos)
        self.backgrounds = backgrounds(labelled)
        self.outlined = [
            np.dstack([rgba[..., :3], (rgba[..., 3:] > 127) * np.uint8(SOME_PART)])
            for rgba in cutouts(labelled)
        ]
        tracked = pedestrians(photos) + street_tracks(photos)
        self.boxed = [
            [_unlabelled(view) for view in views]
            for views in tracked + [[c] for c in boxed(labelled, 1.6)]
        ]
        self.several = [index for index, views in enumerate(self.boxed) if len(views) > 1]
        self.tracked = len(tracked)
        crops = np.array([views[0][..., :3] for views in self.boxed])
        y, x = np.ogrid[-1 : 1 : HEIGHT * 1j, -1 : 1 : WIDTH * 1j]
        self.core = (
            4 * (np.interp(y, [-1, -0.6, 0.1, 1], [0.45, 0.95, 0.95, 0.8]) - np.abs(x))
        ).astype(np.float32)
        self.core = self.core.clip(-0.2, 1.2)
        coarse = self.people[:, :, ::8, ::8]
        parts = [coarse[..., 3:] == 1 + part for part in (UPPER, LOWER)]
        self.alike = look_alikes(
            *((coarse[..., :3] * part).sum((1, 2, 3)) / part.sum((1, 2, 3)) for part in parts)
        )
        self.alike_boxed = look_alikes(
            crops[:, 35:70, 25:55].mean((1, 2)), crops[:, 90:120, 25:55].mean((1, 2))
        )

    def framed(self, image: np.ndarray, cut: float) -> np.ndarray:
        """A loose box, mirrored half the time, and with chance `cut` only a part of the body."""
        rng = self.rng
        (height, width) = image.shape[:2]
        left, right, top, bottom = np.array([0, 1, 0, 1]) + rng.normal(
            [-0.04, 0.04, 0, 0], [0.08, 0.08, 0.025, 0.025]
        )
        if rng.random() < cut:
            bottom = rng.uniform(0.42, 0.9) if rng.random() < 0.8 else rng.uniform(0.2, 0.42)
        if rng.random() < 0.5 * cut:
            top = rng.uniform(0.05, max(0.06, bottom - 0.55))
        elif bottom > 0.8 and rng.random() < 0.2 * cut:  # legs alone
            top = rng.uniform(0.35, 0.55)
        if rng.random() < 0.3 * cut:
            left = rng.uniform(0.1, 0.5)
        if rng.random() < 0.5:
            left, right = right, left
        shear = rng.normal(0, 0.05) * width / HEIGHT
        matrix = np.array([
            [(right - left) * width / WIDTH, shear, left * width - shear * HEIGHT / 2],
            [0, (bottom - top) * height / HEIGHT, top * height],
        ])  # fmt: skip
        return cv2.warpAffine(
            image, matrix, (WIDTH, HEIGHT), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        )

    def turned(self, image: np.ndarray) -> np.ndarray:
        """A photograph has one view.

        This bends it as if the person had turned and moved a little.
        """
        rng = self.rng
        (y, x) = np.indices((HEIGHT, WIDTH), np.float32)
        x += (
            rng.normal(0, 6) * np.sin(np.pi * x / (WIDTH - 1))
            + 3 * noise(rng, WIDTH, HEIGHT, (3, 6))[..., 0]
        )
        y += 2 * noise(rng, WIDTH, HEIGHT, (3, 5))[..., 0]
        return cv2.remap(image, x, y, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)

    def view(
        self, image: np.ndarray, cut: float, camera: Grade
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Colour, a rough mask (1 inside, -1 outside, 0 if there is none), and pixel labels."""
        rng = self.rng
        unmasked = image[0, 0, 3] == UNKNOWN
        photographed = image[..., 3].max() >= SOME_PART
        person = self.framed(image, cut)
        if photographed:
            person = self.turned(person)
        layers = [person]
        if not unmasked and rng.random() < 0.3:  # someone else, behind or in front
            other = self.people[rng.integers(len(self.people)), 0]
            shift = np.array(
                [
                    [1, 0, rng.choice([-1, 1]) * rng.uniform(24, 55) - 8],
                    [0, 1, rng.uniform(-15, 60)],
                ]
            )
            layers.insert(
                rng.integers(2),
                cv2.warpAffine(other, shift, (WIDTH, HEIGHT), flags=cv2.INTER_NEAREST),
            )
        color = patch(rng, self.backgrounds, WIDTH, HEIGHT)
        labels = np.zeros((HEIGHT, WIDTH), np.uint8)
        if rng.random() < 0.4:  # plain walls and floors
            color = cv2.addWeighted(color, 0.25, color, 0, rng.uniform(20, 190))
        for layer in layers:
            covers = np.ascontiguousarray(layer[..., 3])
            cv2.copyTo(cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB), covers, color)
            cv2.copyTo(covers * np.uint8(layer is person), covers, labels)
        if unmasked:  # so that the background does not tell which two belong together
            keep = (self.core + 0.12 * noise(rng, WIDTH, HEIGHT, (3, 6))[..., 0]).clip(0, 1)
            color = cv2.blendLinear(
                color, patch(rng, self.backgrounds, WIDTH, HEIGHT), keep, 1 - keep
            )
        if rng.random() < 0.12:  # furniture in front
            top = rng.integers(60, 110)
            left = rng.integers(0, 36)
            color[top:, left:] = patch(rng, self.backgrounds, WIDTH - left, HEIGHT - top)
            labels[top:, left:] = 0
        color = cv2.GaussianBlur(color, (3, 3), 0.55)
        if rng.random() < 0.35:  # far away
            scale = rng.uniform(0.3, 0.8)
            color = cv2.resize(cv2.resize(color, None, fx=scale, fy=scale), (WIDTH, HEIGHT))
        color = shaded(rng, color, 1.0 if photographed else 1.2)
        light = (
            Grade.random(rng, 0.3, 0.07) if rng.random() < 0.25 else Grade.random(rng, 0.15, 0.02)
        )
        color = compressed(rng, degraded(rng, camera(light(color))))
        return (
            color,
            self.rough_mask(labels)
            if not unmasked and rng.random() < 0.65
            else np.zeros(labels.shape),
            labels,
        )

    def rough_mask(self, labels: np.ndarray) -> np.ndarray:
        rng = self.rng
        shift = np.c_[np.eye(2), rng.normal(0, (3, 1.5)) * rng.choice([0.4, 1, 2])]
        soft = cv2.blur(
            cv2.warpAffine((labels > 0).astype(np.float32), shift, (WIDTH, HEIGHT)), (5, 5)
        )
        return np.sign(
            soft + 0.15 * noise(rng, WIDTH, HEIGHT, (8, 16))[..., 0] - rng.uniform(0.4, 0.65)
        )

    def _groups(self, alike: np.ndarray, count: int) -> np.ndarray:
        return np.unique(
            [self.rng.choice(near, 8, replace=False) for near in self.rng.choice(alike, count)]
        )

    def batch(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Rows 2k and 2k + 1 show one person.

        The even rows are from one camera, and the odd rows from another.
        """
        rng = self.rng
        views = []
        sides = self.people.shape[1]
        # Mostly two rooms' lights; at times one room's, in which fine differences of colour still
        # count.
        strength = rng.choice([0.5, 1, 1.4])
        cameras = [Grade.random(rng, 0.3 * strength, 0.07 * strength) for _ in range(2)]
        for person in self._groups(self.alike, 4):
            first = rng.integers(sides)
            second = (
                first ^ 1 if rng.random() < SAME_SIDE else (first + rng.integers(2, sides)) % sides
            )
            views += [
                self.view(self.people[person, k], 0.3, c)
                for k, c in zip((first, second), cameras, strict=True)
            ]
        alike = np.r_[
            self._groups(self.alike_boxed[: self.tracked], 2), self._groups(self.alike_boxed, 1)
        ]
        real = [self.boxed[k] for k in np.unique(np.r_[alike, rng.choice(self.several, 4)])]
        spare = PAIRS - len(views) // 2 - len(real)
        real += [[self.outlined[k]] for k in rng.choice(len(self.outlined), spare, replace=False)]
        for images in real:
            order = np.resize(rng.permutation(len(images)), 2)
            views += [
                self.view(images[k], 0.25, camera) for k, camera in zip(order, cameras, strict=True)
            ]
        colors, masks, labels = zip(*views, strict=True)
        return np.array(colors), np.array(masks, np.float32), np.array(labels)
