"""Counts what the camera node does, for its diagnostics."""

import time
from collections import Counter

import numpy as np

FAULT_LASTS = 5.0  # seconds


class Meter:
    """The worker counts, and the diagnostics read."""

    def __init__(self) -> None:
        self.processed = 0
        self.skipped = 0
        self._latencies: list[float] = []
        self._fault = ""
        self._fault_time = -np.inf
        self._counts = Counter[str]()
        self._read = time.monotonic()

    def done(self, since: float) -> None:
        """For a frame that was ready at `since`."""
        self.processed += 1
        self._latencies.append(time.monotonic() - since)

    def skip(self, reason: str) -> None:
        self.skipped += 1
        self._fault = f"skipping frames: {reason}"
        self._fault_time = time.monotonic()

    @property
    def fault(self) -> str:
        """Why a frame was lately skipped, if one was."""
        return self._fault if time.monotonic() - self._fault_time < FAULT_LASTS else ""

    def read(self, received: dict[str, int]) -> dict[str, object]:
        """Rates and latency since the last reading, and totals."""
        now = time.monotonic()
        counts = Counter({**received, "processed": self.processed})
        values: dict[str, object] = {
            f"{k} rate (Hz)": (counts[k] - self._counts[k]) / (now - self._read) for k in counts
        }
        latencies = self._latencies
        self._latencies = []
        self._counts = counts
        self._read = now
        values["latency (ms)"] = 1e3 * float(np.mean(latencies or [np.nan]))
        values["worst latency (ms)"] = 1e3 * max(latencies, default=np.nan)
        return values | {"frames processed": self.processed, "frames skipped": self.skipped}
