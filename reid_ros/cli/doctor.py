"""reid-ros doctor"""

import sys
from math import inf, isnan
from pathlib import Path
from typing import Any

import click

from reid_ros.cli.options import (
    PATH,
    json_option,
    needs_ros,
    print_json,
    print_table,
    with_settings,
)
from reid_ros.errors import InputError
from reid_ros.settings import Settings


def _read_bag(path: Path, settings: Settings, seconds: float) -> Any:
    from reid_ros.checkup import Checkup
    from reid_ros.recordings.bag import Bag
    from reid_ros.recordings.reading import first_of, open_cameras

    bag = first_of(open_cameras(path, settings))
    if not isinstance(bag, Bag):
        raise InputError(f"{path} is not a bag, so it has no topics to check")
    checkup = Checkup(bag.camera, bag.settings)
    start = inf
    for role, message, arrival in bag.by_role(checkup.stream.transforms):
        if arrival == -inf:  # an early copy of a camera_info, which must not be counted
            checkup.stream.add(role, message, arrival)
            continue
        start = min(start, arrival)
        if arrival - start > seconds:
            break
        checkup.add(role, message, arrival)
    return checkup


def _print(found: dict[str, Any]) -> None:
    print_table(
        ["topic", "encoding", "Hz", "lost", "stamps", "QoS"],
        [
            [
                flow["topic"],
                flow["encoding"],
                "-" if isnan(flow["rate"]) else f"{flow['rate']:.1f}",
                "-" if isnan(flow["loss"]) else f"{flow['loss']:.0%}",
                "set" if flow["stamped"] else "zero",
                flow["reliability"] or "-",
            ]
            for flow in found["streams"].values()
        ],
    )
    click.echo(
        f"\nColour is {found['size'] or 'unknown'}, and is paired with depth {found['pairing']}."
    )
    if found["registered"] is not None:
        state = (
            "is registered to colour"
            if found["registered"]
            else "is not registered to colour; the node will register it"
        )
        click.echo(f"Depth {state}. {found['depth_known']:.0%} of its pixels have a value.")
    if found["rotation"] is None:
        click.echo("Nobody was in view for long enough to show which way up the camera is.")
    elif found["rotation"]:
        click.echo(f"The image stands upright when it is turned {found['rotation']}° clockwise.")
    if "camera_pitch" in found:
        click.echo(
            f"The camera is {found['camera_height']:.2f} m above the floor, "
            f"tilted {found['camera_pitch']:.0f}° down."
        )
    click.echo(
        "\n"
        + ("\n".join(f"Problem: {problem}" for problem in found["problems"]) or "Nothing is wrong.")
    )
    click.echo(f"\nTo run it:\n  {found['launch']}")


@click.command()
@click.argument("bag", type=PATH, required=False)
@click.option(
    "--seconds",
    type=click.FloatRange(0.5, 600),
    default=5.0,
    show_default=True,
    help="How long to listen.",
)
@json_option
@with_settings
def doctor(bag: Path | None, seconds: float, as_json: bool, settings: Settings) -> None:
    """Check a live camera, or a bag, and say how to launch. Exits with 1 if something is wrong."""
    reliability: dict[str, str] = {}
    if bag:
        checkup = _read_bag(bag, settings, seconds)
    else:
        with needs_ros("doctor without a bag"):
            from reid_ros.ros.listening import listen
        checkup, reliability = listen(settings, seconds)
    found = checkup.findings()
    for role, flow in found["streams"].items():
        flow["reliability"] = reliability.get(role)
    (print_json if as_json else _print)(found)
    sys.exit(bool(found["problems"]))
