"""How much time has really passed, when stamps can jump and frames can stop."""

from math import inf

# Seconds.
SETBACK = 0.1  # by which stamps can fall without having jumped
LEAP = 3.0  # stamps that gain this much on the steady clock in one step have been set forward
QUIET = 1.0  # without a frame, after which the steady clock takes over
SLOWEST = 2.5  # between frames, beyond which the camera has paused
INSTANT = 1e-6  # no two frames share a moment, even if their stamps do


class StreamClock:
    """Message time while frames flow, and the steady or simulated time while they do not."""

    def __init__(self) -> None:
        self._stamp: float | None = None
        self._steady: float | None = None
        self._interval = 0.0
        self._counted = 0.0

    def frame(self, stamp: float, steady: float) -> tuple[float, bool]:
        """Seconds passed that `idle` has not yet reported, and whether the stamps jumped."""
        before = self._stamp
        since = self._steady
        counted = self._counted
        self._stamp = stamp
        self._steady = steady
        self._counted = 0.0
        if before is None or since is None:
            return 0.0, False
        step = stamp - before
        waited = max(steady - since, 0.0)
        jumped = step < -SETBACK or step - waited > max(LEAP, 3 * self._interval)
        if not jumped:
            self._interval = min(step, waited, SLOWEST)
        passed = waited if jumped or step == 0 else step
        return max(passed - counted, 0.0), jumped

    def has_paused(self, steady: float) -> bool:
        """Whether the next frame is overdue."""
        return self._steady is not None and steady - self._steady >= max(
            QUIET, 2.5 * self._interval
        )

    def idle(self, steady: float) -> float:
        """Seconds passed since the last call, if the frames have stopped or not begun."""
        if self._steady is None:
            self._steady = steady
        waited = steady - self._steady
        if not self.has_paused(steady) or waited <= self._counted:
            return 0.0
        passed = waited - self._counted
        self._counted = waited
        return passed


class Timeline:
    """The pipeline's own seconds, which never jump, and where the frames fall among them."""

    def __init__(self) -> None:
        self.now = 0.0
        self.previous_frame = -inf  # when the frame before the latest came
        self.interval = 0.0  # between frames, when they last flowed
        self._frame = -inf
        self._frame_stamp = 0.0
        self._stamps = StreamClock()

    @property
    def stamp(self) -> float:
        """The present on the frames' own clock; 0 before the first."""
        return self._frame_stamp + (self.now - self._frame) if self._frame > -inf else 0.0

    def until(self, stamp: float, elapsed: float | None) -> tuple[float, bool]:
        """The seconds to a frame, and whether its stamp has jumped. `elapsed` overrules stamps."""
        by_stamps, jumped = self._stamps.frame(stamp, steady=stamp)
        if self._frame == -inf:
            return 0.0, False
        return (
            (max(by_stamps, INSTANT), jumped) if elapsed is None else (max(elapsed, INSTANT), False)
        )

    def arrive(self, stamp: float, seconds: float) -> None:
        """Moves on to that frame."""
        self.now += seconds
        if self.now - self._frame <= SLOWEST:
            self.interval = self.now - self._frame
        self.previous_frame = self._frame
        self._frame = self.now
        self._frame_stamp = stamp

    def wait(self, seconds: float) -> None:
        """Moves on without one."""
        self.now += seconds
