"""Descriptions of a person, split by body part so that only the parts that two views share are compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np


@dataclass
class Views:
    parts: np.ndarray  # views × parts × size
    weights: np.ndarray  # views × parts: 0 for a part that is not seen; a whole body has unit length

    def __len__(self) -> int:
        return len(self.parts)

    def __getitem__(self, index: Any) -> "Views":
        index = [index] if isinstance(index, int | np.integer) else index
        return Views(self.parts[index], self.weights[index])

    @staticmethod
    def joined(many: Sequence["Views"]) -> "Views":
        return Views(np.concatenate([views.parts for views in many]), np.concatenate([views.weights for views in many]))

    def flat(self) -> np.ndarray:
        return (self.parts * self.weights[..., None]).reshape(len(self), -1)


@dataclass
class Crop:
    color: np.ndarray  # RGB
    mask: np.ndarray | None = None  # True on the person; of any size, covering the same area


class Descriptor(Protocol):
    name: str  # galleries can be shared only between descriptors of one name

    def describe(self, crops: Sequence[Crop]) -> Views: ...

    def similarity(self, a: Views, b: Views) -> np.ndarray:
        """Of each of `a` with each of `b`; 1 is identical."""


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.sqrt(np.einsum("...d,...d->...", vectors, vectors))[..., None] + 1e-9)


def cosine(a: Views, b: Views) -> np.ndarray:
    """The weighted mean cosine over shared parts. With next to nothing shared it falls to 0."""
    return a.flat() @ b.flat().T / (a.weights @ b.weights.T + 0.01)
