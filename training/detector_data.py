"""Batches for the detector.

Rendered colour and depth, either one missing at times, and photographs.
"""

from pathlib import Path

import cv2
import numpy as np

from training.augment import Grade, compressed, degraded
from training.garments import coat_rack, load_wardrobe
from training.photos import cutouts, load_photos
from training.render_scenes import MOST
from training.simulator.textures import Rng, noise, patch
from training.street import street_photos

WIDTH = 256
HEIGHT = 192
PHOTO_SHARE = 0.5
Sample = tuple[np.ndarray, np.ndarray, np.ndarray]


def window(
    rng: Rng, shape: tuple[int, ...], scale: float, focus: np.ndarray | None = None
) -> np.ndarray:
    """A map that scales an image, shifts it at random or to `focus`, and may mirror it."""
    size = np.array([WIDTH, HEIGHT])
    scales = scale * np.array([np.exp(rng.normal(0, 0.06)), 1])
    slack = size - scales * shape[1::-1]
    shift = slack * rng.random(2)
    if focus is not None:
        shift = np.clip(
            size * rng.uniform(0.05, 0.95, 2) - scales * focus,
            np.minimum(slack, 0),
            np.maximum(slack, 0),
        )
    matrix = np.c_[np.diag(scales), shift]
    if rng.random() < 0.5:
        matrix[0] = np.array([0, 0, WIDTH]) - matrix[0]
    return matrix


def warp(image: np.ndarray, matrix: np.ndarray, flags: int, fill: int) -> np.ndarray:
    # Boxes count pixel edges, and OpenCV counts pixel centres.
    centred = np.c_[matrix[:, :2], matrix[:, 2] + matrix[:, :2] @ [0.5, 0.5] - 0.5]
    return cv2.warpAffine(image, centred, (WIDTH, HEIGHT), flags=flags, borderValue=(fill,) * 3)


def moved(labels: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Labels after the warp. People who are now slivers or specks are kept, with weight 0."""
    corners = np.sort(labels[:, :4].reshape(-1, 2, 2) @ matrix[:, :2].T + matrix[:, 2], 1)
    clipped = corners.clip(0, (WIDTH, HEIGHT))
    size = clipped[:, 1] - clipped[:, 0]
    before = corners[:, 1] - corners[:, 0]
    labels = np.c_[clipped.reshape(-1, 4), labels[:, 4:]]
    labels[corners[:, 0, 1] < 0, 5] *= 0
    labels[:, 6] *= (size.prod(1) > 0.2 * before.prod(1)) & (size[:, 1] >= 14) & (size[:, 0] >= 5)
    labels = labels[size.min(1) > 1]
    return labels[np.argsort(labels[:, 1] - labels[:, 3])][: 2 * MOST]


class DetectorData:
    def __init__(self, photos: Path, scenes: Path, rng: Rng) -> None:
        self.rng = rng
        self.scenes = np.load(scenes, mmap_mode="r")
        labelled = load_photos(photos)
        self.photos = [(photo.read(416), photo.boxes) for photo in labelled] + street_photos(photos)
        self.wardrobe = load_wardrobe(photos)
        self.cutouts = cutouts(labelled)
        self.backgrounds = [image for image, boxes in self.photos if not len(boxes)]
        # Whole people on their feet, and groups of them, are what a robot meets; portraits are most
        # of the photographs.
        standing = [
            np.count_nonzero(b[:, 3] - b[:, 1] > 2.2 * (b[:, 2] - b[:, 0])) for _, b in self.photos
        ]
        odds = np.array(
            [0.7 if len(boxes) else 0.45 for _, boxes in self.photos]
        ) + 0.4 * np.minimum(standing, 4)
        self.odds = np.cumsum(odds / odds.sum())

    def _framed(self, smallest: float, largest: float) -> tuple[np.ndarray, np.ndarray]:
        """A photograph and its labels, mostly scaled so that someone has a height in this range."""
        rng = self.rng
        image, boxes = self.photos[np.searchsorted(self.odds, rng.random())]
        boxes = boxes * np.tile(image.shape[1::-1], 2)
        scale = WIDTH / image.shape[1] * np.exp(rng.uniform(-0.35, 0.45))
        focus = None
        if len(boxes) and rng.random() < 0.7:
            box = boxes[rng.integers(len(boxes))]
            wanted = np.exp(rng.uniform(np.log(smallest), np.log(largest)))
            scale = np.clip(wanted / (box[3] - box[1] + 1), 0.6 * scale, 2.4)
            focus = (box[:2] + box[2:]) / 2
        matrix = window(rng, image.shape, scale, focus)
        if (
            focus is not None
            and box[3] - box[1] > max(2 * (box[2] - box[0]), 110 / scale)
            and rng.random() < 0.4
        ):
            # No head, or legs alone.
            matrix[1, 2] = -scale * np.interp(rng.uniform(0.2, 0.65), (0, 1), box[1::2])
        labels = np.c_[boxes, np.full((len(boxes), 2), np.nan), np.ones(len(boxes))]
        return warp(image, matrix, cv2.INTER_LINEAR, int(rng.integers(40, 200))), moved(
            labels, matrix
        )

    def _add(
        self, color: np.ndarray, labels: np.ndarray, cutout: np.ndarray, left: float, tall: float
    ) -> np.ndarray:
        """Draws an RGBA image in front.

        People whom it mostly hides no longer count. Gives its box.
        """
        scale = tall / len(cutout)
        top = self.rng.uniform(-0.1, 1) * (HEIGHT - 0.8 * tall)
        small = cv2.resize(cutout, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        layer = cv2.warpAffine(
            small, np.array([[1.0, 0, round(left)], [0, 1, round(top)]]), (WIDTH, HEIGHT)
        )
        share = layer[..., 3] * np.float32(1 / 255)
        color[:] = cv2.blendLinear(np.ascontiguousarray(layer[..., :3]), color, share, 1 - share)
        for label in labels:
            x1, y1, x2, y2 = label[:4].astype(int)
            label[6] *= share[y1 : y2 + 1, x1 : x2 + 1].mean() < 0.55
        x, y, w, h = cv2.boundingRect((layer[..., 3] > 127).view(np.uint8))
        return np.array([x, y, x + w, y + h])

    def photo(self) -> Sample:
        rng = self.rng
        color, labels = self._framed(24, 90) if rng.random() < 0.4 else self._framed(60, 380)
        if rng.random() < 0.25:
            self._add(
                color,
                labels,
                coat_rack(rng, self.wardrobe),
                rng.uniform(-20, WIDTH - 50),
                rng.uniform(60, 230),
            )
        if len(labels) and rng.random() < 0.25:  # someone of a like size passes in front
            x1, y1, x2, y2 = labels[0, :4]
            cutout = self.cutouts[rng.integers(len(self.cutouts))]
            tall = max((y2 - y1) * rng.uniform(0.8, 1.3), 28)
            box = self._add(color, labels, cutout, x1 + (x2 - x1) * rng.uniform(-0.9, 0.9), tall)
            if (box[2:] - box[:2]).min() > 4:
                labels = np.r_[[[*box, np.nan, np.nan, 1]], labels][: 2 * MOST]
        return color, np.zeros((HEIGHT, WIDTH), np.float32), labels

    def scene(self) -> Sample:
        rng = self.rng
        scene = self.scenes[rng.integers(len(self.scenes))]
        labels = scene["labels"][scene["labels"][:, 2] > 0]
        poster = scene["labels"][-1, -1] < 0
        matrix = window(
            rng,
            scene["depth"].shape,
            WIDTH / scene["depth"].shape[1] * (1 + rng.uniform(0, 0.55) ** 2),
        )
        color = warp(scene["color"], matrix, cv2.INTER_LINEAR, 114)
        labels = moved(labels, matrix)
        if rng.random() < 0.5:
            color = self._cluttered(color)
        roll = rng.random()
        if roll < 0.22 and not poster:
            labels[:, 4] = np.nan
            return color, np.zeros((HEIGHT, WIDTH), np.float32), labels
        dark = roll > 0.88
        if dark:
            color = (color * rng.choice([0, rng.uniform(0.02, 0.3)])).astype(np.uint8)
        elif rng.random() < 0.5:  # out of register
            matrix[:, 2] += rng.normal(0, (4, 2)).clip(-9, 9)
        stretch = np.exp(rng.normal(0, 0.08))
        depth = warp(scene["depth"], matrix, cv2.INTER_NEAREST, 0) * np.float32(stretch / 1000)
        labels[:, 4] *= stretch
        self._lose_depth(depth)
        for label in labels:
            x1, y1, x2, y2 = label[:4].astype(int)
            if np.mean(np.abs(depth[y1 : y2 + 1, x1 : x2 + 1] - label[4]) < 0.5) < 0.1:
                label[4], label[6] = np.nan, label[6] * (not dark)
        return color, depth, labels

    def _cluttered(self, color: np.ndarray) -> np.ndarray:
        """A photograph's detail laid over a rendering.

        Real rooms are busy in colour where their depth is plain.
        """
        photo = patch(self.rng, self.backgrounds, WIDTH, HEIGHT)
        detail = cv2.subtract(photo, cv2.blur(photo, (41, 41)), dtype=cv2.CV_16S)
        return cv2.addWeighted(color, 1, detail, self.rng.uniform(0.15, 0.8), 0, dtype=cv2.CV_8U)

    def _lose_depth(self, depth: np.ndarray) -> None:
        """Black or shiny patches, and the border that the depth camera does not see."""
        rng = self.rng
        if rng.random() < 0.5:
            cells = int(rng.integers(8, 40))
            depth[noise(rng, WIDTH, HEIGHT, (cells, cells))[..., 0] > rng.uniform(1.1, 2.4)] = 0
        if rng.random() < 0.6:
            top, bottom, left, right = rng.integers(1, (20, 10, 24, 24))
            depth[:top] = 0
            depth[-bottom:] = 0
            depth[:, :left] = 0
            depth[:, -right:] = 0

    def batch(self, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        colors = []
        depths = []
        labels = np.zeros((size, 2 * MOST, 7), np.float32)
        for index in range(size):
            color, depth, rows = self.photo() if index < PHOTO_SHARE * size else self.scene()
            colors.append(
                compressed(self.rng, degraded(self.rng, Grade.random(self.rng, 0.4, 0.08)(color)))
            )
            depths.append(depth)
            labels[index, : len(rows)] = rows
        return (
            np.array(colors),
            np.array(depths),
            labels[:, : max(1, int((labels[..., 2] > 0).sum(1).max()))],
        )
