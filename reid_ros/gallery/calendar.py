"""How long a stored gallery has been switched off, by a wall clock that may be wrong.

A gallery's own clock runs only while it is open. Each time that it opens, and whenever the wall
clock is set, it notes the offset between the wall clock and its total running time. That offset
grows by exactly the time spent switched off, so a reading out of that order shows a clock that was
wrong. Nothing is ever added up, and so nothing has to be taken back when the clock is put right.
"""

import time
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

EARLIEST = 1.7e9  # November 2023: a wall clock before this has not been set
STEP = 2.0  # seconds by which the offset must move to count as the clock being set
# Seconds of running in which a clock can still be put right, before anyone is erased on its word.
GRACE = 600.0
HISTORY = 20  # readings that are kept although nobody was seen during them


@dataclass
class Reading:
    """What the wall clock said at one moment."""

    start: float  # of the run in which it was taken, on the gallery's clock
    offset: float | None  # None if the wall clock was not set
    until: float  # the total running time at which it last held


class Calendar:
    """Owns the readings."""

    def __init__(self, readings: Iterable[Reading] = ()) -> None:
        self.readings = list(readings)
        self._origin = time.monotonic() - max(
            (reading.until for reading in self.readings), default=0.0
        )
        self._start = 0.0
        self._tables: dict[float, tuple[list[float], list[float]]] = {}
        self._present = 0.0
        self._trusted = 0.0

    def open(self, now: float) -> None:
        """Takes the first reading of a run."""
        self._start = now
        self.read()

    def read(self) -> bool:
        """Looks at the wall clock, and says whether it has been set since the last look."""
        ran = time.monotonic() - self._origin
        wall = time.time()
        offset = wall - ran if wall > EARLIEST else None
        last = self.readings[-1] if self.readings else None
        moved = not (
            last and last.start == self._start and abs((last.offset or 0) - (offset or 0)) < STEP
        )
        if moved:
            self.readings.append(Reading(self._start, offset, ran))
            self._tables = {}
        self.readings[-1].until = ran
        self._present = next((each.offset for each in reversed(self.readings) if each.offset), 0.0)
        self._trusted = min(
            each.offset or 0.0 for each in self.readings if each.until > ran - GRACE
        )
        return moved

    def off_since(self, moment: float) -> float:
        """Seconds switched off since a moment on the gallery's clock, by the wall clock now."""
        return self._off(moment, self._present)

    def surely_off_since(self, moment: float) -> float:
        """The same, by the least that the wall clock has claimed lately."""
        return min(self._off(moment, self._trusted), self.off_since(moment))

    def _off(self, moment: float, present: float) -> float:
        if present not in self._tables:
            self._tables[present] = self._table(present)
        starts, offsets = self._tables[present]
        return present - offsets[max(bisect_right(starts, moment) - 1, 0)]

    def _table(self, present: float) -> tuple[list[float], list[float]]:
        """Each run's start and offset.

        A run whose clock was wrong takes the next run's, which errs towards keeping.
        """
        highest = 0.0
        sound: dict[float, float | None] = dict.fromkeys(reading.start for reading in self.readings)
        for reading in self.readings:
            if reading.offset and highest - STEP <= reading.offset <= present + STEP:
                highest = min(max(highest, reading.offset), present)
                sound[reading.start] = highest
        offsets = [present]
        for offset in reversed(sound.values()):
            offsets.append(offset or offsets[-1])
        return list(sound), offsets[:0:-1]

    def prune(self, moments: Iterable[float]) -> None:
        """Drops old readings that none of these moments depends on."""
        starts = [reading.start for reading in self.readings]
        needed = {starts[max(bisect_right(starts, moment) - 1, 0)] for moment in moments}
        old = [reading for reading in self.readings[:-HISTORY] if reading.start in needed]
        self.readings = old + self.readings[-HISTORY:]
        self._tables = {}
