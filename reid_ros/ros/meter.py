"""Counts what the camera node does, for its diagnostics."""

import time
from collections import Counter

import numpy as np

FAULT_LASTS = 5.0  # seconds


class Meter:
    def __init__(self) -> None:
        self.processed = self.skipped = 0
        self._latencies: list[float] = []
        self._fault, self._fault_time = "", -np.inf
        self._counts, self._read = Counter[str](), time.monotonic()

    def done(self, since: float) -> None:
        self.processed += 1
        self._latencies.append(time.monotonic() - since)

    def skip(self, reason: str) -> None:
        self.skipped += 1
        self._fault, self._fault_time = f"skipping frames: {reason}", time.monotonic()

    @property
    def fault(self) -> str:
        return self._fault if time.monotonic() - self._fault_time < FAULT_LASTS else ""

    def read(self, received: dict[str, int]) -> dict[str, object]:
        """Rates and latency since the last reading, and totals."""
        now, counts = time.monotonic(), Counter({**received, "processed": self.processed})
        values: dict[str, object] = {
            f"{k} rate (Hz)": (counts[k] - self._counts[k]) / (now - self._read) for k in counts
        }
        latencies, self._latencies, self._counts, self._read = self._latencies, [], counts, now
        values["latency (ms)"] = 1e3 * float(np.mean(latencies or [np.nan]))
        values["worst latency (ms)"] = 1e3 * max(latencies, default=np.nan)
        return values | {"frames processed": self.processed, "frames skipped": self.skipped}
