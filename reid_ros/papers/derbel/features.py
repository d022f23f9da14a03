"""Derbel 2013, section 3.2.

Every single descriptor by name, and the normalisation that comes first.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from reid_ros.appearance.views import Crop
from reid_ros.papers.bhattacharyya import bhattacharyya
from reid_ros.papers.color_histogram import color_histogram
from reid_ros.papers.derbel import shape, texture
from reid_ros.papers.derbel.regional import (
    band_channel_histograms,
    band_histograms,
    regional_distance,
)
from reid_ros.papers.derbel.spatiogram import (
    band_spatiograms,
    banded_distance,
    spatiogram,
    spatiogram_distance,
)

SIZE = (48, 128)
GREY = 110.0
BINS = (8, 16, 32)
JOINT_BINS = (4, 8, 12)
Image = tuple[np.ndarray, np.ndarray]  # normalised colour, and mask


@dataclass(frozen=True)
class Feature:
    """How one descriptor is made, and how two are compared."""

    extract: Callable[[np.ndarray, np.ndarray], np.ndarray]
    distance: Callable[[np.ndarray, np.ndarray], np.ndarray] = bhattacharyya

    def of(self, images: Sequence[Image]) -> np.ndarray:
        return np.array([self.extract(*image) for image in images], np.float32)


def grey_world(image: np.ndarray, light: np.ndarray | None = None) -> np.ndarray:
    """Scales each channel so that `light`, or else the image's own mean, becomes grey."""
    return cv2.transform(
        image, np.diag(GREY / np.maximum(cv2.mean(image)[:3] if light is None else light, 1))
    )


def prepared(crops: Sequence[Crop]) -> list[Image]:
    """At the paper's size and under a grey light, with their masks."""
    return [
        (
            grey_world(cv2.resize(crop.color, SIZE, interpolation=cv2.INTER_AREA), crop.light),
            crop.mask_at(SIZE),
        )
        for crop in crops
    ]


def kind_of(name: str) -> str:
    """Its name without the colour space and the bins."""
    return name.partition("_")[0]


COLOR_KINDS = {
    "histogram": (color_histogram, bhattacharyya),
    "spatiogram": (band_spatiograms, banded_distance),
    "regional": (band_histograms, regional_distance),
}
LITERAL_KINDS = {
    "literalregional": (band_channel_histograms, regional_distance, (16, 32)),
    "literalspatiogram": (spatiogram, spatiogram_distance, BINS),
}
FEATURES: dict[str, Feature] = {
    **{
        f"{kind}_{space}_{bins}": Feature(partial(extract, space=space, bins=bins), distance)
        for kind, (extract, distance) in COLOR_KINDS.items()
        for space in ("rgb", "hsv", "ycbcr")
        for bins in (JOINT_BINS if kind == "regional" else BINS)
    },
    # As the paper has them: bins in each channel alone, and one spatiogram of the whole person.
    **{
        f"{kind}_{space}_{bins}": Feature(partial(extract, space=space, bins=bins), distance)
        for kind, (extract, distance, sizes) in LITERAL_KINDS.items()
        for space in ("rgb", "hsv", "ycbcr")
        for bins in sizes
    },
    **{f"cooccurrence_{bins}": Feature(partial(texture.cooccurrence, bins=bins)) for bins in BINS},
    **{
        f"{bank}_{bins}": Feature(partial(texture.filter_histograms, bank=bank, bins=bins))
        for bank in ("gabor", "schmid")
        for bins in BINS
    },
    **{f"hog_{cells}": Feature(partial(shape.hog, cells=cells)) for cells in (4, 16, 64)},
    "zernike": Feature(shape.zernike_moments),
    "hu": Feature(shape.hu_moments),
}
