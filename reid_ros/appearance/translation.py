"""Carries stored views from an earlier bundled embedder to the present one.

training/fit_maps.py makes the maps.
"""

import hashlib
from collections.abc import Callable
from functools import partial

import numpy as np

from reid_ros.appearance.embedding import Embedding
from reid_ros.appearance.naming import same_model
from reid_ros.appearance.views import Descriptor, Views, unit
from reid_ros.models.loader import MODELS

MAPS = MODELS / "earlier_embedders.npz"


def name_in_format_1(content: bytes) -> str:
    """Format 1 named a model by its file's bytes."""
    return "onnx:" + hashlib.sha256(content).hexdigest()[:16]


def carried(views: Views, matrices: np.ndarray, scales: np.ndarray) -> Views:
    """Each part has a matrix, whose last row is an offset, and a scale for its weight."""
    parts = np.einsum("vpd,pde->vpe", views.parts, matrices[:, :-1]) + matrices[:, -1]
    return Views(unit(parts), views.weights * scales)


def translator(descriptor: Descriptor, made_with: str) -> Callable[[Views], Views] | None:
    """What makes views comparable with `descriptor`'s, if anything does."""
    if not isinstance(descriptor, Embedding):
        return None
    if same_model(made_with, descriptor.name) or made_with == name_in_format_1(
        descriptor.model.path.read_bytes()
    ):
        return lambda views: views
    with np.load(MAPS) as maps:
        if same_model(str(maps["target"]), descriptor.name):
            for source, matrices, scales in zip(
                maps["sources"], maps["matrices"], maps["scales"], strict=True
            ):
                if same_model(str(source), made_with):
                    return partial(carried, matrices=matrices, scales=scales)
    return None
