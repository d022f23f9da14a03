"""Reads the lines of a list or label file."""

from pathlib import Path

from reid_ros.errors import InputError


def read_rows(path: Path) -> list[tuple[int, str]]:
    """Numbered lines, without blank ones and # comments."""
    try:
        lines = [line.strip() for line in path.read_text(encoding="utf-8-sig").splitlines()]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    return [(number, line) for number, line in enumerate(lines, 1) if line.strip(",;\t ") and not line.startswith("#")]
