"""reid-ros evaluate visits"""

from pathlib import Path

import click

from reid_ros.cli.options import (
    PATH,
    json_option,
    plot_option,
    print_json,
    print_table,
    seed_option,
    with_settings,
)
from reid_ros.cli.paths import check_outputs
from reid_ros.settings import Settings


@click.command()
@click.argument("data", type=PATH)
@click.option(
    "--runs", type=click.IntRange(1, 10_000), default=20, show_default=True, help="Of each scene."
)
@seed_option
@plot_option
@json_option
@with_settings
def visits(
    data: Path, runs: int, seed: int, plot: Path | None, as_json: bool, settings: Settings
) -> None:
    """Returns recognised and visits misnamed, in a home, an office and a lobby.

    DATA is a labelled recording, or PERSON/CAMERA/*.jpg with optional *.mask.png.
    """
    from reid_ros.evaluation.datasets import load_passes
    from reid_ros.evaluation.image_sets import share_light
    from reid_ros.evaluation.training_sets import described
    from reid_ros.evaluation.visits import run_visits
    from reid_ros.methods import make_descriptor

    check_outputs(data, plot)
    descriptor = make_descriptor(settings)
    labelled = load_passes(data, settings)
    share_light(labelled)
    table = run_visits(described(labelled, descriptor), settings, descriptor, runs, seed)
    if as_json:
        print_json(table)
    else:
        columns = [name.replace("_", " ") for name in next(iter(table.values()))]
        print_table(["scene", *columns], [[name, *row.values()] for name, row in table.items()])
    if plot:
        from reid_ros.evaluation.plots import plot_visits

        plot_visits(table, plot)
