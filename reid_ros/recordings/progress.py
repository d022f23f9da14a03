"""Progress bars, on stderr."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
# Seconds, so that short work and early errors show no bar; Ubuntu 22.04's tqdm has no `delay`.
QUIET_START = 0.3


def progress(items: Iterable[T], total: int, unit: str) -> Iterator[T]:
    """In a log file, the bar is redrawn rarely."""
    remaining = iter(items)
    start = time.monotonic()
    for done, item in enumerate(remaining, 1):
        yield item
        if time.monotonic() - start > QUIET_START:
            interval = 0.1 if sys.stderr.isatty() else 5
            yield from tqdm(
                remaining,
                total=total or None,
                initial=done,
                unit=unit,
                leave=False,
                mininterval=interval,
            )
