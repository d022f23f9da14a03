"""Møgelmose 2015, tables 3 and 4.

The method in each colour space and with each model, with and without height.
"""

from collections.abc import Sequence
from math import isnan

from reid_ros.evaluation.image_sets import LabelledPass
from reid_ros.evaluation.passes import run_passes
from reid_ros.evaluation.training_sets import Learner, described
from reid_ros.settings import SPECS, Settings

MODELS = {"mean": "mean histogram", "series": "histogram series"}
Table = dict[str, dict[str, float]]


def run_variants(
    passes: Sequence[LabelledPass], settings: Settings, runs: int, seed: int
) -> dict[str, Table]:
    """If no heights were measured, the second table is empty."""
    tables: dict[str, Table] = {"variants": {}, "variants_without_height": {}}
    tolerances = {"variants": settings.match.height_tolerance or 1}
    if not all(isnan(found.height) for found in passes):
        tolerances["variants_without_height"] = 0
    for space in SPECS["appearance.color_space"].choices:
        variant = settings.updated({"appearance.color_space": space})
        examples = described(passes, Learner(variant).features)
        for table, tolerance in tolerances.items():
            for rule, model in MODELS.items():
                learner = Learner(
                    variant.updated({"match.rule": rule, "match.height_tolerance": tolerance})
                )
                tables[table][f"{space.upper()} {model}"] = run_passes(
                    examples, learner, runs, seed
                ).figures()
    return tables
