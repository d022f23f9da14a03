"""reid-ros evaluate passes"""

from pathlib import Path

import click

from reid_ros.cli.options import (
    PATH,
    json_option,
    plot_option,
    print_json,
    seed_option,
    with_settings,
)
from reid_ros.cli.paths import check_outputs
from reid_ros.errors import InputError
from reid_ros.settings import Settings


@click.command()
@click.argument("data", type=PATH)
@click.option("--runs", type=click.IntRange(1, 10_000), default=100, show_default=True)
@click.option(
    "--compare", is_flag=True, help="Add the 2015 paper's six variants, with and without height."
)
@seed_option
@plot_option
@json_option
@with_settings
def passes(
    data: Path,
    runs: int,
    compare: bool,
    seed: int,
    plot: Path | None,
    as_json: bool,
    settings: Settings,
) -> None:
    """New-or-known decisions, with passes arriving in random order.

    DATA is a labelled recording, or PERSON/CAMERA/*.jpg with optional *.mask.png.
    """
    from reid_ros.cli.pass_tables import print_counts, print_pruning
    from reid_ros.evaluation.datasets import load_passes
    from reid_ros.evaluation.passes import run_passes
    from reid_ros.evaluation.training_sets import Learner, described
    from reid_ros.methods import uses_histograms
    from reid_ros.papers.mogelmose.variants import run_variants

    if compare and not uses_histograms(settings):
        raise InputError(
            "--compare varies the 2015 paper's method: add --params config/mogelmose.yaml"
        )
    check_outputs(data, plot)
    learner = Learner(settings)
    labelled = load_passes(data, settings)
    outcome = run_passes(described(labelled, learner.features), learner, runs, seed)
    tables = run_variants(labelled, settings, runs, seed) if compare else {}
    if as_json:
        print_json(outcome.figures() | {"reliability": outcome.reliability()} | tables)
    else:
        print_counts(
            tables.get("variants")
            or {f"{settings.appearance.model}, {settings.match.rule}": outcome.figures()}
        )
        if tables.get("variants_without_height"):
            print_pruning(*tables.values())
    if plot:
        from reid_ros.evaluation.plots import plot_passes

        plot_passes(outcome, plot)
