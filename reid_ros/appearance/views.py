"""Descriptions of a person by body part, so that only the parts in common are compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import cv2
import numpy as np


@dataclass
class Views:
    """Some views of people."""

    parts: np.ndarray  # views × parts × size
    # Views × parts: 0 for a part that is not seen; a whole body has unit length.
    weights: np.ndarray

    def __len__(self) -> int:
        return len(self.parts)

    def __getitem__(self, index: Any) -> "Views":
        index = [index] if isinstance(index, int | np.integer) else index
        return Views(self.parts[index], self.weights[index])

    @staticmethod
    def joined(many: Sequence["Views"]) -> "Views":
        """One after another."""
        if len(many) == 1:
            return many[0]
        parts = np.concatenate([views.parts for views in many])
        return Views(parts, np.concatenate([views.weights for views in many]))

    @staticmethod
    def whole(vectors: np.ndarray) -> "Views":
        """For descriptors that know of no parts."""
        return Views(vectors[:, None].astype(np.float32), np.ones((len(vectors), 1), np.float32))

    def average(self) -> "Views":
        """Møgelmose 2015, equation 4: each bin's mean."""
        return Views(self.parts.mean(0, keepdims=True), self.weights.mean(0, keepdims=True))

    def flat(self) -> np.ndarray:
        """One row a view, in which each part is scaled by its weight."""
        return (self.parts * self.weights[..., None]).reshape(len(self), -1)


@dataclass
class Crop:
    """A person's box, cut out of an image."""

    color: np.ndarray  # RGB
    mask: np.ndarray | None = None  # True on the person; of any size, covering the same area
    light: np.ndarray | None = None  # the mean colour of all that the camera sees

    def mirrored(self) -> "Crop":
        """With left and right swapped."""
        mask = None if self.mask is None else self.mask[:, ::-1]
        return Crop(cv2.flip(self.color, 1), mask, self.light)

    def mask_at(self, size: tuple[int, ...]) -> np.ndarray:
        """The mask at this width and height, or else an ellipse where a person usually is."""
        if self.mask is None or not self.mask.any():
            y, x = np.ogrid[-1 : 1 : size[1] * 1j, -1 : 1 : size[0] * 1j]
            return (x / 0.65) ** 2 + y**2 <= 1
        return cv2.resize(self.mask * np.uint8(255), size) > 127


class Descriptor(Protocol):
    """Turns crops into views, and compares them."""

    name: str  # galleries can be shared only between descriptors of one name

    def describe(self, crops: Sequence[Crop]) -> Views: ...

    def similarity(self, a: Views, b: Views) -> np.ndarray:
        """Of each of `a` with each of `b`; 1 is identical."""

    def mean(self, views: Views) -> Views:
        """One view that stands for them all."""


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each of the last axis's vectors, scaled to length 1."""
    return vectors / (np.sqrt(np.einsum("...d,...d->...", vectors, vectors))[..., None] + 1e-9)


def blend(views: Views, masses: np.ndarray | None = None) -> Views:
    """One view, in which each part is the mean direction of the views that show it."""
    shares = views.weights if masses is None else views.weights * masses[:, None]
    weights = (shares * views.weights).sum(0) / (shares.sum(0) + 1e-6)
    return Views(unit(np.einsum("vp,vpd->pd", shares, views.parts))[None], weights[None])


def cosine(a: Views, b: Views) -> np.ndarray:
    """The weighted mean cosine over shared parts. With next to nothing shared it falls to 0."""
    return a.flat() @ b.flat().T / (a.weights @ b.weights.T + 0.01)
