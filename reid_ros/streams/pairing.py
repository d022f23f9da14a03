"""Pairs colour with depth.

By stamp where the stamps allow it, and otherwise by publication or arrival.
"""

from collections import deque
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import Any

FIRST_WAIT = 1.0  # for the first depth image, before colour goes on alone
CLOSE = 0.02  # seconds: the least tolerance for a pair
FAR = 0.1  # and for depth that is borrowed from a neighbouring frame
OTHER_CLOCK = 0.5  # streams whose delays differ by more are stamped by different clocks


@dataclass
class Arrival:
    """One image, not yet decoded."""

    stamp: float  # 0 if the driver sets none
    time: float
    payload: Any
    # When it was published, if the transport says: unlike arrival, it is not delayed by repairs.
    sent: float = 0.0
    number: int = 0
    paired: bool = False

    def moment(self, by_stamp: bool) -> float:
        """The time that it is paired by."""
        return self.stamp if by_stamp else self.sent or self.time


Pair = tuple[Arrival, Arrival | None]


class Pairing:
    """Gives out each colour image once, in order, when its depth is there or will not come."""

    def __init__(self, expect_depth: bool = True) -> None:
        self._expect_depth = expect_depth
        self._waiting: deque[Arrival] = deque()
        self._depths: deque[Arrival] = deque(maxlen=16)
        self._recent: deque[Arrival] = deque(maxlen=9)
        self._started: float | None = None
        self._count = 0

    def add_color(self, image: Arrival) -> list[Pair]:
        self._count += 1
        image.number = self._count
        self._waiting.append(image)
        self._recent.append(replace(image, payload=None))
        if self._started is None:
            self._started = image.time
        return self.due(image.time)

    def add_depth(self, image: Arrival) -> list[Pair]:
        self._depths.append(image)
        return self.due(image.time)

    def due(self, now: float) -> list[Pair]:
        """The pairs that are ready at `now`; infinity flushes them all."""
        pairs = []
        while self._waiting and (pair := self._settle(self._waiting[0], now)):
            pairs.append(pair)
            self._waiting.popleft()
        return pairs

    def _settle(self, color: Arrival, now: float) -> Pair | None:
        if not self._depths:
            waited = now - (self._started or 0.0) > FIRST_WAIT or len(self._waiting) > 64
            return (color, None) if waited or not self._expect_depth else None
        newest = self._depths[-1]
        latest = self._recent[-1]
        offset = latest.stamp - latest.moment(False) - newest.stamp + newest.moment(False)
        by_stamp = bool(color.stamp and newest.stamp) and abs(offset) < OTHER_CLOCK

        def lead(depth: Arrival) -> float:
            return depth.moment(by_stamp) - color.moment(by_stamp)

        period = median(
            [b.moment(by_stamp) - a.moment(by_stamp) for a, b in pairwise(self._recent)] or [0.0]
        )
        tolerance = max(0.6 * period, CLOSE)
        free = [depth for depth in self._depths if by_stamp or not depth.paired]
        best = min(reversed(free), key=lambda depth: abs(lead(depth)), default=None)
        if best and abs(lead(best)) <= tolerance:
            best.paired = True
            return color, best
        # Depth has stopped only if colour went on without it; after a pause in both, it is worth
        # waiting for.
        silent = self._recent[max(len(self._recent) - 2, 0)].time - newest.time > max(
            OTHER_CLOCK, 3 * period
        )
        if lead(newest) <= 0 and not silent and now - color.time <= max(OTHER_CLOCK, period):
            return None
        near = [
            depth for depth in reversed(self._depths) if abs(lead(depth)) <= max(tolerance, FAR)
        ]
        return color, min(
            near, key=lambda depth: (depth.paired and not by_stamp, abs(lead(depth))), default=None
        )
