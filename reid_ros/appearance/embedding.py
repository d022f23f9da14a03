"""Appearance from an ONNX model.

The bundled part-aware one, or any that maps a crop to one vector.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from reid_ros.appearance.naming import name_of
from reid_ros.appearance.views import Crop, Views, blend, cosine, unit
from reid_ros.camera.light import balanced
from reid_ros.camera.scene import shrink
from reid_ros.errors import InputError
from reid_ros.models.loader import MODELS, Model, planes

IMAGENET_MEAN = np.array([123.675, 116.28, 103.53], np.float32)
IMAGENET_DEVIATION = np.array([58.395, 57.12, 57.375], np.float32)
USUAL_SPREAD = 0.2  # of strangers' cosines, with the bundled model
MOST_GAIN = 1.25
LONGEST_VECTOR = 4096
BLINDED = 10.0  # how many times less people differ, to a model that is fed the wrong scale
NAMED_BY = 8  # reference people


def _reference_people() -> list[np.ndarray]:
    sheet = cv2.cvtColor(cv2.imread(str(MODELS / "reference_people.jpg")), cv2.COLOR_BGR2RGB)
    return np.hsplit(sheet, sheet.shape[1] // 64)


def _smooth(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Resizes through twice the size, since one step would alias fine stripes."""
    return cv2.resize(
        shrink(image, (2 * size[0], 2 * size[1])) if len(image) > size[1] else image, size
    )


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
        self.name = name_of(
            self.describe([Crop(image) for image in _reference_people()[:NAMED_BY]]).flat()
        )

    def describe(self, crops: Sequence[Crop]) -> Views:
        return Views.joined([self._described(crop) for crop in crops])

    def _described(self, crop: Crop) -> Views:
        color = planes(balanced(_smooth(crop.color, self.SIZE), crop.light))
        mask = np.zeros((1, *color.shape[2:]), np.float32)
        if crop.mask is not None:
            mask[0] = crop.mask_at(self.SIZE) * np.float32(2) - 1
        return Views(*self.model(color, mask[None]))


class WholeEmbedding(Embedding):
    """An RGB crop in and one vector out, as with OSNet and fast-reid."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._size = model.image_size(128, 256)
        batch = model.inputs[0].shape[0]
        self._batch = batch if isinstance(batch, int) else 1
        people = _reference_people()
        vectors = self._embed(people, normalise=True)
        self.name = name_of(vectors[:NAMED_BY])
        # To a model that normalises its own input, everyone who is normalised already is black.
        raw = self._embed(people[:NAMED_BY], normalise=False)
        self._normalise = not raw.var(0).sum() > BLINDED * vectors[:NAMED_BY].var(0).sum()
        if not self._normalise:
            vectors = self._embed(people, normalise=False)
        # The vectors share a large common part, which is removed.
        self._centre = vectors.mean(0)
        # The less that strangers' cosines spread, the more a given cosine says.
        centred = unit(vectors - self._centre)
        strangers = (centred @ centred.T)[np.triu_indices(len(vectors), 1)]
        self.gain = float(np.clip(USUAL_SPREAD / (strangers.std() + 1e-6), 1.0, MOST_GAIN))

    def _embed(self, images: Sequence[np.ndarray], normalise: bool) -> np.ndarray:
        blob = np.array([shrink(image, self._size) for image in images], np.float32)
        if normalise:
            blob = (blob - IMAGENET_MEAN) / IMAGENET_DEVIATION
        outputs = []
        for start in range(0, len(blob), self._batch):
            chunk = np.resize(blob[start : start + self._batch], (self._batch, *blob.shape[1:]))
            output = self.model(chunk.transpose(0, 3, 1, 2))[0]
            length = output.shape[1] if output.ndim > 1 else 0
            if output.size != self._batch * length or length > LONGEST_VECTOR:
                raise InputError(
                    f"{self.model.path} is not an embedder: its output has shape {output.shape}, "
                    "not N×D"
                )
            outputs.append(output.reshape(self._batch, -1))
        return unit(np.concatenate(outputs)[: len(blob)].astype(np.float32))

    def describe(self, crops: Sequence[Crop]) -> Views:
        images = [balanced(crop.color, crop.light) for crop in crops]
        return Views.whole(unit(self._embed(images, self._normalise) - self._centre))
