"""Progress bars, on stderr."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], total: int, unit: str) -> Iterable[T]:
    """In a log file, the bar appears only on a longer run, and is redrawn rarely."""
    live = sys.stderr.isatty()
    return tqdm(
        items, total=total or None, unit=unit, leave=False, delay=0.2 if live else 1, mininterval=0.1 if live else 5
    )
