"""Appearance from an ONNX model: the bundled part-aware one, or any that maps a crop to one vector."""

from collections.abc import Sequence

import cv2
import numpy as np

from reid_ros.appearance.naming import name_of
from reid_ros.appearance.views import Crop, Views, blend, cosine, unit
from reid_ros.camera.light import balanced
from reid_ros.camera.scene import shrink
from reid_ros.errors import InputError
from reid_ros.models.loader import MODELS, Model

IMAGENET_MEAN = np.array([123.675, 116.28, 103.53], np.float32)
IMAGENET_DEVIATION = np.array([58.395, 57.12, 57.375], np.float32)
USUAL_SPREAD, MOST_GAIN = 0.2, 1.25
NAMED_BY = 8  # reference people


def _reference_people() -> list[np.ndarray]:
    sheet = cv2.cvtColor(cv2.imread(str(MODELS / "reference_people.jpg")), cv2.COLOR_BGR2RGB)
    return np.hsplit(sheet, sheet.shape[1] // 64)


def _smooth(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Resizes through twice the size, which averages fine stripes where one step would alias them."""
    return cv2.resize(shrink(image, (2 * size[0], 2 * size[1])) if len(image) > size[1] else image, size)


class Embedding:
    """Views that are unit vectors, and so can be blended and compared by their cosines."""

    mean = staticmethod(blend)

    def __init__(self, model: Model) -> None:
        self.model = model
        self.gain = 1.0  # brings its cosines to the bundled one's scale, for the tracker

    def similarity(self, a: Views, b: Views) -> np.ndarray:
        return self.gain * cosine(a, b)


class PartEmbedding(Embedding):
    """The model that training/train_embedder.py makes."""

    SIZE = (64, 128)

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._one = Model(str(model.path), model.runtime, people=1)  # quicker than any batch of an open size
        self.name = name_of(self.describe([Crop(image) for image in _reference_people()[:NAMED_BY]]).flat())

    def describe(self, crops: Sequence[Crop]) -> Views:
        colors = np.array([cv2.split(balanced(_smooth(crop.color, self.SIZE), crop.light)) for crop in crops])
        masks = np.zeros_like(colors[:, :1], np.float32)
        for mask, crop in zip(masks, crops, strict=True):
            if crop.mask is not None:
                mask[0] = crop.mask_at(self.SIZE) * np.float32(2) - 1
        return Views.joined(
            [Views(*self._one(color[None], mask[None])) for color, mask in zip(colors, masks, strict=True)]
        )


class WholeEmbedding(Embedding):
    """OSNet style: an ImageNet-normalised RGB crop in, one vector out."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._size = model.image_size(128, 256)
        self._batch = size if isinstance(size := model.inputs[0].shape[0], int) else 0
        # Raw vectors share a large common part, which is measured on a sheet of simulated people and removed.
        vectors = self._embed(_reference_people())
        self.name = name_of(vectors[:NAMED_BY])
        self._centre = vectors.mean(0)
        # The less that strangers' cosines spread, the more a given cosine says.
        strangers = (unit(vectors - self._centre) @ unit(vectors - self._centre).T)[np.triu_indices(len(vectors), 1)]
        self.gain = float(np.clip(USUAL_SPREAD / (strangers.std() + 1e-6), 1.0, MOST_GAIN))

    def _embed(self, images: Sequence[np.ndarray]) -> np.ndarray:
        blob = (np.array([shrink(image, self._size) for image in images]) - IMAGENET_MEAN) / IMAGENET_DEVIATION
        batch, outputs = self._batch or 1, []
        for start in range(0, len(blob), batch):
            chunk = np.resize(blob[start : start + batch], (batch, *blob.shape[1:]))
            output = self.model(chunk.transpose(0, 3, 1, 2))[0]
            if output.ndim < 2 or output.size != batch * output.shape[1] or output.shape[1] > 4096:
                raise InputError(f"{self.model.path} is not an embedder: its output has shape {output.shape}, not N×D")
            outputs.append(output.reshape(batch, -1))
        return unit(np.concatenate(outputs)[: len(blob)].astype(np.float32))

    def describe(self, crops: Sequence[Crop]) -> Views:
        return Views.whole(unit(self._embed([balanced(crop.color, crop.light) for crop in crops]) - self._centre))
