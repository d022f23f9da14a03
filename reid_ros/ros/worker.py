"""A thread that always works on the newest item, so that latency stays bounded."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class NewestWorker(Generic[T]):
    """`dropped` counts the items that a newer one replaced."""

    def __init__(self, work: Callable[[T], None]) -> None:
        self.dropped = 0
        self._work = work
        self._open = True
        self._item: T | None = None
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="reid", daemon=True)
        self._thread.start()

    def offer(self, item: T) -> None:
        """Never waits."""
        with self._changed:
            self.dropped += self._item is not None
            self._item = item
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._open = False
            self._changed.notify()
        self._thread.join()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._item is not None or not self._open)
                item = self._item
                self._item = None
            if item is None or not self._open:
                return
            self._work(item)
