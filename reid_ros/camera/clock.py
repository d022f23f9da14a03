"""How much time has really passed, when stamps can jump and frames can stop."""

LEAP = 3.0  # stamps that gain this many seconds on the steady clock in one step have been set forward
QUIET = 1.0


class StreamClock:
    """Message time while frames flow, and the steady (or simulated) time that it is given while they do not."""

    def __init__(self) -> None:
        self._stamp: float | None = None
        self._steady = self._interval = self._counted = 0.0

    def frame(self, stamp: float, steady: float) -> tuple[float, bool]:
        """Seconds passed that `idle` has not yet reported, and whether the stamps jumped."""
        if self._stamp is None:
            self._stamp, self._steady, self._counted = stamp, steady, 0.0
            return 0.0, False
        step, waited = stamp - self._stamp, max(steady - self._steady, 0.0)
        jumped = step < -0.1 or step - waited > max(LEAP, 3 * self._interval)
        passed = (waited if jumped or step == 0 else step) - self._counted
        self._stamp, self._steady, self._counted = stamp, steady, 0.0
        if not jumped:
            self._interval = min(step, waited, 2.5)
        return max(passed, 0.0), jumped

    def idle(self, steady: float) -> float:
        """Seconds passed since the last call, if the frames have stopped."""
        waited = steady - self._steady
        if self._stamp is not None and waited < max(QUIET, 2.5 * self._interval):
            return 0.0
        passed, self._counted = waited - self._counted, max(waited, self._counted)
        return max(passed, 0.0)
