"""reid-ros evaluate passes"""

from pathlib import Path
from statistics import fmean
from typing import Any

import click

from reid_ros.cli.options import (
    PATH,
    check_outputs,
    json_option,
    plot_option,
    print_json,
    print_table,
    seed_option,
    with_settings,
)
from reid_ros.errors import InputError
from reid_ros.settings import Settings

COUNTS = ("correct_new", "wrong_new", "correct_id", "wrong_id", "ignored")
MODELS = {"mean": "mean histogram", "series": "histogram series"}


def print_counts(rows: dict[str, dict[str, Any]]) -> None:
    """In the layout of the paper's table 3."""
    print_table(
        ["method", *(name.replace("_", " ") for name in COUNTS), "% correct", "% wrong", "% decisions right"],
        [
            [method, *(f"{row[name]:.2f} ({row[name + '_sd']:.2f})" for name in COUNTS)]
            + [
                f"{100 * value:.2f}"
                for value in (row["id_precision"], 1 - row["id_precision"], row["correct_decisions"])
            ]
            for method, row in rows.items()
        ],
    )


def print_pruning(with_height: dict[str, dict[str, Any]], without: dict[str, dict[str, Any]]) -> None:
    """In the layout of the paper's table 4: each model, averaged over the colour spaces."""
    rows = []
    for model in MODELS.values():
        off, on = (
            100 * fmean(r["id_precision"] for k, r in table.items() if model in k) for table in (without, with_height)
        )
        rows.append([model, *(f"{value:.2f}" for value in (off, 100 - off, on, 100 - on, on - off))])
    click.echo()
    print_table(["model", "% correct, no height", "% wrong", "% correct, with height", "% wrong", "difference"], rows)


@click.command()
@click.argument("data", type=PATH)
@click.option("--runs", type=click.IntRange(1, 10_000), default=100, show_default=True)
@click.option("--compare", is_flag=True, help="Add the 2015 paper's six variants, with and without height.")
@seed_option
@plot_option
@json_option
@with_settings
def passes(
    data: Path, runs: int, compare: bool, seed: int, plot: Path | None, as_json: bool, settings: Settings
) -> None:
    """New-or-known decisions, with passes arriving in random order.

    DATA is a labelled recording, or PERSON/CAMERA/*.jpg with optional *.mask.png.
    """
    from reid_ros.evaluation.datasets import load_passes
    from reid_ros.evaluation.passes import run_passes
    from reid_ros.evaluation.training_sets import Learner, described

    if compare and settings.appearance.model != "histogram":
        raise InputError("--compare varies the 2015 paper's method: add --params config/mogelmose.yaml")
    check_outputs(data, plot)
    learner = Learner(settings)
    labelled = load_passes(data, settings)
    outcome = run_passes(described(labelled, learner.features), learner, runs, seed)
    tables: dict[str, dict[str, Any]] = {"variants": {}, "variants_without_height": {}} if compare else {}
    tolerances = [settings.match.height_tolerance or 1, 0][: 1 + any(p.height == p.height for p in labelled)]
    for space in ("rgb", "hs", "xz") if compare else ():
        variant = settings.updated({"appearance.color_space": space})
        examples = described(labelled, Learner(variant).features)
        for table, tolerance in zip(tables.values(), tolerances, strict=False):
            for rule, model in MODELS.items():
                learner = Learner(variant.updated({"match.rule": rule, "match.height_tolerance": tolerance}))
                table[f"{space.upper()} {model}"] = run_passes(examples, learner, runs, seed).figures()
    if as_json:
        print_json(outcome.figures() | {"reliability": outcome.reliability()} | tables)
    else:
        print_counts(
            tables.get("variants") or {f"{settings.appearance.model}, {settings.match.rule}": outcome.figures()}
        )
        if tables.get("variants_without_height"):
            print_pruning(*tables.values())
    if plot:
        from reid_ros.evaluation.plots import plot_passes

        plot_passes(outcome, plot)
