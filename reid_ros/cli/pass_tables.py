"""Prints the results of evaluate passes as Møgelmose 2015 does."""

from statistics import fmean
from typing import Any

import click

from reid_ros.cli.options import print_table
from reid_ros.evaluation.passes import OUTCOMES
from reid_ros.papers.mogelmose.variants import MODELS


def print_counts(rows: dict[str, dict[str, Any]]) -> None:
    """In the layout of the paper's table 3."""
    print_table(
        [
            "method",
            *(name.replace("_", " ") for name in OUTCOMES),
            "% correct",
            "% wrong",
            "% decisions right",
            "% strangers misnamed",
        ],
        [
            [method, *(f"{row[name]:.2f} ({row[name + '_sd']:.2f})" for name in OUTCOMES)]
            + [
                f"{100 * value:.2f}"
                for value in (
                    row["id_precision"],
                    1 - row["id_precision"],
                    row["correct_decisions"],
                    row["strangers_misnamed"],
                )
            ]
            for method, row in rows.items()
        ],
    )


def print_pruning(
    with_height: dict[str, dict[str, Any]], without: dict[str, dict[str, Any]]
) -> None:
    """In the layout of the paper's table 4: each model, averaged over the colour spaces."""
    rows = []
    for model in MODELS.values():
        off, on = (
            100 * fmean(r["id_precision"] for k, r in table.items() if model in k)
            for table in (without, with_height)
        )
        rows.append(
            [model, *(f"{value:.2f}" for value in (off, 100 - off, on, 100 - on, on - off))]
        )
    click.echo()
    print_table(
        [
            "model",
            "% correct, no height",
            "% wrong",
            "% correct, with height",
            "% wrong",
            "difference",
        ],
        rows,
    )
