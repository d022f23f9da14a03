"""Keeps a command's outputs off its inputs."""

from collections.abc import Iterator
from pathlib import Path

import click

from reid_ros.errors import InputError

# Of a recording or a set of images.
PARTS = (".mcap", ".db3", ".bag", ".zstd", ".png", ".jpg", ".jpeg", ".bmp")
LISTS = ("rgb.txt", "depth.txt", "camera.yaml", "metadata.yaml")
LABELS = ("gt.txt", "frames.txt", "truth.txt")


def note_inputs(*paths: Path | str | None) -> None:
    """Files that the running command reads, besides its recording."""
    inputs = click.get_current_context().meta.setdefault("inputs", [])
    inputs += [Path(path).expanduser() for path in paths if path]


def _same(one: Path, other: Path) -> bool:
    return (
        one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()
    )


def _inputs(source: Path) -> Iterator[Path]:
    yield source
    yield from click.get_current_context().meta.get("inputs", [])
    folder = source if source.is_dir() else source.parent
    yield from (path for name in LISTS if (path := folder / name).exists())
    yield from (path for name in LABELS if (path := folder / "gt" / name).exists())


def check_outputs(source: Path, *outputs: Path | None, edits: Path | None = None) -> None:
    """Fails before any work is done, and before anything is overwritten.

    `edits` is an input that may change.
    """
    taken = [path for path in _inputs(source) if not (edits and _same(path, edits))]
    for path in filter(None, outputs):
        inside = source.resolve() in path.resolve().parents
        if any(_same(path, other) for other in taken) or (
            inside and path.exists() and path.suffix.lower() in PARTS
        ):
            raise InputError(f"will not write {path}: it is the input, or another output")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
        taken.append(path)
