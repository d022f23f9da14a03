"""Photographs of clothes, cut from their backgrounds.

Cloth for simulated people, and coats that are not people.
"""

import csv
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from training.simulator.outfits import Outfit, wear
from training.simulator.textures import Rng, noise

TOPS = ("T-Shirt", "Longsleeve", "Shirt", "Outwear", "Polo", "Blazer", "Hoodie", "Dress", "Blouse")
LEGS = ("Pants", "Shorts", "Skirt")
SIZE = (96, 128)


@dataclass
class Wardrobe:
    """RGBA images of garments, upright and cropped to their outlines."""

    tops: list[np.ndarray]
    legs: list[np.ndarray]

    def dress(self, rng: Rng, outfit: Outfit) -> None:
        legs = self.legs[rng.integers(len(self.legs))] if rng.random() < 0.5 else None
        wear(rng, outfit, self.tops[rng.integers(len(self.tops))], legs)


def _cut_out(path: Path) -> np.ndarray | None:
    """The garment in the middle of a photograph, or None if it does not stand out clearly."""
    image = cv2.resize(
        cv2.imread(str(path), cv2.IMREAD_REDUCED_COLOR_2), SIZE, interpolation=cv2.INTER_AREA
    )
    small = cv2.resize(image, (36, 48), interpolation=cv2.INTER_AREA)
    marks = np.full(small.shape[:2], cv2.GC_BGD, np.uint8)
    marks[1:-1, 1:-1] = cv2.GC_PR_BGD
    marks[8:-8, 8:-8] = cv2.GC_PR_FGD
    marks[14:22, 14:22] = cv2.GC_FGD
    cv2.grabCut(small, marks, None, None, None, 2, cv2.GC_INIT_WITH_MASK)
    mask = cv2.resize((marks & 1) * np.uint8(255), SIZE) > 170
    if not 0.25 < mask.mean() < 0.75:
        return None
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    return np.dstack([image[..., ::-1], mask * np.uint8(255)])[y : y + height, x : x + width]


def load_wardrobe(root: Path) -> Wardrobe:
    """Cutting takes a minute, so the result is kept beside the photographs."""
    folder = root / "clothes"
    cut = folder / "cut"
    if not cut.exists():
        cut.mkdir()
        for row in csv.DictReader((folder / "images.csv").read_text().splitlines()):
            path = folder / "images" / f"{row['image']}.jpg"
            if row["label"] in TOPS + LEGS and (garment := _cut_out(path)) is not None:
                kind = "top" if row["label"] in TOPS else "legs"
                cv2.imwrite(str(cut / f"{kind}_{path.stem}.png"), garment)

    def read(kind: str) -> list[np.ndarray]:
        return [
            cv2.imread(str(path), cv2.IMREAD_UNCHANGED) for path in sorted(cut.glob(f"{kind}_*"))
        ]

    return Wardrobe(tops=read("top"), legs=read("legs"))


def _hang(
    rng: Rng, canvas: np.ndarray, garment: np.ndarray, top: float, length: float, half: float
) -> None:
    """Draws a garment that gathers towards a hook and falls in folds."""
    rows, columns = garment.shape[:2]
    folds = np.exp(rng.uniform(0.1, 0.4) * noise(rng, columns, rows, (int(rng.integers(4, 12)), 3)))
    garment = np.dstack(
        [(garment[..., :3] * folds * rng.uniform(0.1, 1)).clip(0, 255), garment[..., 3]]
    )
    collar = half * rng.uniform(0.25, 1)
    middle = canvas.shape[1] / 2 + rng.normal(0, 7)
    hem = middle + rng.normal(0, 7)
    corners = [
        (middle - collar, top),
        (middle + collar, top),
        (hem + half, top + length),
        (hem - half, top + length),
    ]
    whole = [(0, 0), (columns, 0), (columns, rows), (0, rows)]
    matrix = cv2.getPerspectiveTransform(np.array(whole, np.float32), np.array(corners, np.float32))
    layer = cv2.warpPerspective(garment.astype(np.uint8), matrix, canvas.shape[1::-1])
    cv2.copyTo(layer, (layer[..., 3] > 200).view(np.uint8), canvas)


def coat_rack(rng: Rng, wardrobe: Wardrobe) -> np.ndarray:
    """An RGBA image of clothes hung in a bunch, often with a hat on top and a bag below."""
    canvas = np.zeros((192, 96, 4), np.uint8)
    if rng.random() < 0.65:
        color = (*(rng.uniform(10, 200) * rng.normal(1, 0.1, 3)).clip(0, 255).tolist(), 255)
        cv2.line(canvas, (48, 2), (48, 180), color, int(rng.integers(2, 5)))
        for foot in (28, 48, 68):
            cv2.line(canvas, (48, int(rng.integers(160, 182))), (foot, 190), color, 2)
    places = [
        (rng.uniform(8, 35), rng.uniform(70, 135), rng.uniform(15, 32))
        for _ in range(rng.integers(1, 6))
    ]
    places += [
        (rng.uniform(0, 12), rng.uniform(18, 40), rng.uniform(8, 15))
        for _ in range(rng.integers(3))
    ]
    places += [
        (rng.uniform(145, 165), rng.uniform(20, 35), rng.uniform(12, 25))
        for _ in range(rng.integers(2))
    ]
    for place in places:
        _hang(rng, canvas, wardrobe.tops[rng.integers(len(wardrobe.tops))], *place)
    # A cut edge would give it away.
    outline = cv2.erode(cv2.medianBlur(canvas[..., 3], 5), np.ones((2, 2)))
    canvas[..., 3] = np.minimum(cv2.blur(outline, (2, 2)), canvas[..., 3])
    return canvas
