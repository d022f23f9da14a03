"""reid-ros gallery"""

import csv
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from reid_ros.cli.options import PATH, json_option, print_json, print_table, with_settings
from reid_ros.errors import InputError
from reid_ros.outputs.plain import as_text
from reid_ros.settings import Settings


def _path(file: Path | None, settings: Settings) -> Path:
    if not (file or settings.gallery.path):
        raise InputError("give the gallery's FILE, or settings with a gallery.path")
    return (file or Path(settings.gallery.path)).expanduser()


def _people(path: Path) -> list[dict[str, Any]]:
    from reid_ros.gallery.listing import list_file

    return list_file(path)


def _change(path: Path, change: Callable[[Any], None]) -> None:
    from reid_ros.gallery.stored import StoredGallery

    with closing(StoredGallery(path, None)) as stored:
        change(stored)
    if stored.fault:
        raise InputError(stored.fault)


def _cell(value: object) -> object:
    """A spreadsheet must not take a name for a formula."""
    if isinstance(value, list):
        value = "; ".join(value)
    return as_text(value) if isinstance(value, str) else "" if value != value else value


@click.group()
def gallery() -> None:
    """Look at or change a stored gallery. To change a running node's, use its services."""


@gallery.command("list")
@click.argument("file", type=PATH, required=False)
@json_option
@with_settings
def list_people(file: Path | None, as_json: bool, settings: Settings) -> None:
    """Everyone in the file who has not expired."""
    people = _people(_path(file, settings))
    if as_json:
        print_json({"people": people})
    else:
        shown = ("person_id", "name", "kept", "height", "first_seen", "last_seen")
        print_table(shown, [[person[key] for key in shown] for person in people])


@gallery.command()
@click.argument("file", type=PATH, required=False)
@json_option
@with_settings
def export(file: Path | None, as_json: bool, settings: Settings) -> None:
    """Print everyone as CSV, without their appearance."""
    people = _people(_path(file, settings))
    if as_json:
        print_json({"people": people})
    else:
        from reid_ros.gallery.listing import COLUMNS

        csv.writer(sys.stdout).writerows(
            [COLUMNS, *(map(_cell, person.values()) for person in people)]
        )


@gallery.command()
@click.argument("file", type=PATH)
@click.argument("person_id", metavar="ID", type=int)
@click.argument("text", metavar="NAME")
@click.option(
    "--keep/--no-keep", default=None, help="Whether they never expire.  [default: as it was]"
)
@with_settings
def name(file: Path, person_id: int, text: str, keep: bool | None, settings: Settings) -> None:
    """Give someone a name."""
    _change(file, lambda stored: stored.rename(person_id, text, keep))


@gallery.command()
@click.argument("file", type=PATH)
@click.argument("person_ids", metavar="[ID]...", type=int, nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="Forget everyone.")
@with_settings
def forget(file: Path, person_ids: tuple[int, ...], everyone: bool, settings: Settings) -> None:
    """Erase people from the file."""
    if bool(person_ids) == everyone:
        raise InputError("give either ids or --all")
    _change(file, lambda stored: stored.forget(person_ids or None))


@gallery.command()
@click.argument("file", type=PATH)
@click.argument("seconds")
@with_settings
def expiry(file: Path, seconds: str, settings: Settings) -> None:
    """Set how long the file remembers people who are not kept."""
    limit = settings.updated({"gallery.expiry": seconds}).gallery.expiry
    _change(file, lambda stored: stored.set_limits(limit, None))
