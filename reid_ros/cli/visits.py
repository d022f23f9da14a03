"""reid-ros visits"""

from pathlib import Path
from typing import Any

import click

from reid_ros.cli.options import PATH, json_option, plot_option, print_json, print_table
from reid_ros.cli.paths import check_outputs
from reid_ros.errors import InputError

COUNTS = ("visits", "visitors", "returns")


@click.command()
@click.argument("file", type=PATH)
@click.option("--from", "start", metavar="CAMERA", help="Time the way from this camera…")
@click.option("--to", "end", metavar="CAMERA", help="…to this one.")
@plot_option
@json_option
def visits(
    file: Path, start: str | None, end: str | None, plot: Path | None, as_json: bool
) -> None:
    """Count the visitors in a visits log, and time them."""
    from reid_ros.outputs import visit_figures as figures
    from reid_ros.outputs.visit_file import read_visits

    if (start is None) != (end is None):
        raise InputError("--from and --to go together")
    check_outputs(file, plot)
    rows = read_visits(file)
    found = figures.counted(rows)
    found |= {"cameras": figures.by_camera(rows), "hours": figures.by_hour(rows)}
    times = []
    if start is not None and end is not None:
        times = figures.transit_times(rows, start, end)
        found["transit"] = {"from": start, "to": end, "count": len(times), **figures.spread(times)}
    if plot:
        from reid_ros.evaluation.plots import plot_log

        plot_log(found, times, plot)
    (print_json if as_json else _print)(found)


def _seconds(value: float) -> str:
    return "-" if value != value else f"{value:.1f}"


def _print(found: dict[str, Any]) -> None:
    for key, rows in (("hour", found["hours"]), ("camera", found["cameras"])):
        print_table(
            [key, *COUNTS, "median dwell (s)", "mean", "90%"],
            [
                [row[key], *(row[name] for name in COUNTS), *map(_seconds, row["dwell"].values())]
                for row in rows
            ],
        )
        click.echo()
    if transit := found.get("transit"):
        times = [_seconds(transit[name]) for name in ("median", "mean", "p90")]
        print_table(
            ["from", "to", "journeys", "median time (s)", "mean", "90%"],
            [[transit["from"], transit["to"], transit["count"], *times]],
        )
        click.echo()
    click.echo(", ".join(f"{found[name]} {name}" for name in COUNTS))
