"""Options and output that the commands share."""

import functools
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from reid_ros.cli.paths import note_inputs
from reid_ros.errors import InputError
from reid_ros.outputs.plain import plain
from reid_ros.settings import Settings

PATH = click.Path(path_type=Path)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object and nothing else."
)
plot_option = click.option(
    "--plot", type=PATH, metavar="FILE", help="Write a figure: .png, .svg or .pdf."
)
seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, help="For the random orders and splits."
)


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --params and --set, and hands the command `settings`."""

    @click.option("--params", type=PATH, metavar="YAML", help="Settings file, as for the node.")
    @click.option(
        "--set",
        "changes",
        multiple=True,
        metavar="KEY=VALUE",
        help="Change one setting; can be repeated.",
    )
    @click.option(
        "--node", metavar="NAME", help="Whose section of that file to use, such as /front/reid."
    )
    @functools.wraps(command)
    def wrapper(
        params: Path | None, node: str | None, changes: tuple[str, ...], **arguments: Any
    ) -> None:
        overrides = {}
        for change in changes:
            key, equals, value = change.replace(":=", "=", 1).partition("=")
            if not equals:
                raise InputError(f"--set takes KEY=VALUE, not '{change[:80]}'")
            overrides[key.strip()] = value
        settings = Settings.load(params, overrides, node)
        click.get_current_context().meta.update(node=node, overrides=overrides)
        note_inputs(
            params, settings.detector.model, settings.appearance.model, settings.gallery.path
        )
        command(settings=settings, **arguments)

    return wrapper


def printable(text: str) -> str:
    """Names stay text: a control character in one must not reach the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from tabulate import tabulate

    def cell(value: object) -> str:
        return (
            ("-" if value != value else f"{value:.3f}")
            if isinstance(value, float)
            else printable(str(value))
        )

    click.echo(
        tabulate([[cell(value) for value in row] for row in rows], headers, disable_numparse=True)
    )


def print_json(values: Mapping[str, object]) -> None:
    click.echo(json.dumps(plain(values)))


@contextmanager
def needs_ros(command: str) -> Iterator[None]:
    """Around imports of ROS, so that its absence gets a clear error."""
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"{command} needs ROS 2: source your workspace, or use './dev run' ({error})"
        ) from error
