"""How much time has really passed, when stamps can jump and frames can stop."""

LEAP = 3.0  # stamps that gain this many seconds on the steady clock in one step have been set forward
QUIET = 1.0


class StreamClock:
    """Message time while frames flow, and the steady (or simulated) time that it is given while they do not."""

    def __init__(self) -> None:
        self._stamp: float | None = None
        self._steady: float | None = None
        self._interval = self._counted = 0.0

    def frame(self, stamp: float, steady: float) -> tuple[float, bool]:
        """Seconds passed that `idle` has not yet reported, and whether the stamps jumped."""
        before, since, counted = self._stamp, self._steady, self._counted
        self._stamp, self._steady, self._counted = stamp, steady, 0.0
        if before is None or since is None:
            return 0.0, False
        step, waited = stamp - before, max(steady - since, 0.0)
        jumped = step < -0.1 or step - waited > max(LEAP, 3 * self._interval)
        if not jumped:
            self._interval = min(step, waited, 2.5)
        return max((waited if jumped or step == 0 else step) - counted, 0.0), jumped

    def idle(self, steady: float) -> float:
        """Seconds passed since the last call, if the frames have stopped or not begun."""
        self._steady = steady if self._steady is None else self._steady
        waited = steady - self._steady
        if waited < max(QUIET, 2.5 * self._interval) or waited <= self._counted:
            return 0.0
        passed, self._counted = waited - self._counted, waited
        return passed
