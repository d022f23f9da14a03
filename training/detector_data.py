"""Batches for the detector: rendered colour and depth, either one missing at times, and photographs."""

from pathlib import Path

import cv2
import numpy as np

from training.augment import Grade, compressed, degraded
from training.photos import load_photos
from training.render_scenes import MOST
from training.simulator.textures import Rng, noise, patch

WIDTH, HEIGHT = 256, 192
PHOTO_SHARE = 0.42
Sample = tuple[np.ndarray, np.ndarray, np.ndarray]


def window(rng: Rng, shape: tuple[int, ...], scale: float, focus: np.ndarray | None = None) -> np.ndarray:
    """An affine map that scales an image, shifts it at random or towards `focus`, and mirrors half the time."""
    size = np.array([WIDTH, HEIGHT])
    scales = scale * np.array([np.exp(rng.normal(0, 0.06)), 1])
    slack = size - scales * shape[1::-1]
    shift = slack * rng.random(2)
    if focus is not None:
        shift = np.clip(size * rng.uniform(0.05, 0.95, 2) - scales * focus, np.minimum(slack, 0), np.maximum(slack, 0))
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
    size, before = clipped[:, 1] - clipped[:, 0], corners[:, 1] - corners[:, 0]
    labels = np.c_[clipped.reshape(-1, 4), labels[:, 4:]]
    labels[corners[:, 0, 1] < 0, 5] *= 0
    labels[:, 6] *= (size.prod(1) > 0.2 * before.prod(1)) & (size[:, 1] >= 14) & (size[:, 0] >= 5)
    labels = labels[size.min(1) > 1]
    return labels[np.argsort(labels[:, 1] - labels[:, 3])][: 2 * MOST]


class DetectorData:
    def __init__(self, photos: Path, scenes: Path, rng: Rng) -> None:
        self.rng, self.scenes = rng, np.load(scenes, mmap_mode="r")
        self.photos = [(photo.read(416), photo.boxes) for photo in load_photos(photos)]
        self.backgrounds = [image for image, boxes in self.photos if not len(boxes)]
        odds = np.array([1.0 if len(boxes) else 0.45 for _, boxes in self.photos])
        self.odds = np.cumsum(odds / odds.sum())

    def photo(self) -> Sample:
        rng = self.rng
        image, boxes = self.photos[np.searchsorted(self.odds, rng.random())]
        boxes = boxes * np.tile(image.shape[1::-1], 2)
        scale, focus = WIDTH / image.shape[1] * np.exp(rng.uniform(-0.35, 0.45)), None
        if len(boxes) and rng.random() < 0.6:
            box = boxes[rng.integers(len(boxes))]
            scale = np.clip(np.exp(rng.uniform(3.6, 5.6)) / (box[3] - box[1] + 1), 0.7 * scale, 2.0)
            focus = (box[:2] + box[2:]) / 2
        matrix = window(rng, image.shape, scale, focus)
        labels = np.c_[boxes, np.full((len(boxes), 2), np.nan), np.ones(len(boxes))]
        color = warp(image, matrix, cv2.INTER_LINEAR, int(rng.integers(40, 200)))
        return color, np.zeros((HEIGHT, WIDTH), np.float32), moved(labels, matrix)

    def scene(self) -> Sample:
        rng = self.rng
        scene = self.scenes[rng.integers(len(self.scenes))]
        labels, poster = scene["labels"][scene["labels"][:, 2] > 0], scene["labels"][-1, -1] < 0
        matrix = window(rng, scene["depth"].shape, WIDTH / scene["depth"].shape[1] * (1 + rng.uniform(0, 0.55) ** 2))
        color, labels = warp(scene["color"], matrix, cv2.INTER_LINEAR, 114), moved(labels, matrix)
        if rng.random() < 0.5:
            color = self._cluttered(color)
        roll = rng.random()
        if roll < 0.1 and not poster:
            labels[:, 4] = np.nan
            return color, np.zeros((HEIGHT, WIDTH), np.float32), labels
        dark = roll > 0.85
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
        """A photograph's detail laid over a rendering. Real rooms are busy in colour where their depth is plain."""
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
            depth[:top] = depth[-bottom:] = depth[:, :left] = depth[:, -right:] = 0

    def batch(self, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        colors, depths, labels = [], [], np.zeros((size, 2 * MOST, 7), np.float32)
        for index in range(size):
            color, depth, rows = self.photo() if index < PHOTO_SHARE * size else self.scene()
            colors.append(compressed(self.rng, degraded(self.rng, Grade.random(self.rng, 0.4, 0.08)(color))))
            depths.append(depth)
            labels[index, : len(rows)] = rows
        return np.array(colors), np.array(depths), labels[:, : max(1, int((labels[..., 2] > 0).sum(1).max()))]
