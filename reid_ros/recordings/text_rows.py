"""Reads the lines of a list or label file."""

import json
import re
from pathlib import Path

from reid_ros.errors import InputError

# Where a spreadsheet has failed to work a cell out, as in #N/A, the row is data and no comment.
COMMENT = re.compile(r"#(?!([A-Z/0]+[!?]?|#+)([,;\t]\s*[-\d]))")


def read_text(path: Path) -> str:
    """UTF-8 or UTF-16, with or without a byte order mark."""
    try:
        content = path.read_bytes()
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error


def read_rows(path: Path) -> list[tuple[int, str]]:
    """Numbered lines, without blank ones and # comments."""
    lines = enumerate(map(str.strip, read_text(path).splitlines()), 1)
    return [(n, line) for n, line in lines if line.strip(",;\t ") and not COMMENT.match(line)]
