"""Keeps the visits log up to date, at once or on a thread of its own."""

import threading
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from reid_ros.errors import InputError
from reid_ros.gallery.events import Event, Merges
from reid_ros.outputs.visit_file import VisitFile
from reid_ros.session import Result
from reid_ros.visits import Visit

MOST_MERGES = 1000  # that are remembered, for visits that are reported after them
MOST_WAITING = 100_000  # changes, while the file cannot be written
RETRY = 2.0  # seconds


class VisitLog:
    """Owns the changes that have yet to reach the file."""

    def __init__(self, path: Path) -> None:
        self._file = VisitFile(path)
        self._merges = Merges()
        self._waiting: deque[Visit | Event] = deque()

    def write(self, result: Result) -> None:
        self.add(result.visits, result.events)

    def add(self, visits: Sequence[Visit], events: Sequence[Event]) -> None:
        """Logs visits, and follows those events that are merges."""
        merges = [event for event in events if event.merged_uuid]
        if merges:
            self._merges.note(merges)
            self._merges.keep_latest(MOST_MERGES)
        if (visits or merges) and len(self._waiting) < MOST_WAITING:
            self._waiting.extend([*merges, *map(self._merges.applied, visits)])
            self._changed()

    def _changed(self) -> None:
        self._flush()

    def _flush(self) -> None:
        while self._waiting:
            change = self._waiting[0]
            if isinstance(change, Event):
                self._file.merge(change)
            else:
                self._file.append([change])
            self._waiting.popleft()

    def close(self) -> None:
        self._flush()


class BackgroundVisitLog(VisitLog):
    """Frames never wait for the disk. What cannot be written is tried again, and is the `fault`."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.fault = ""
        self._open = True
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._run, name="visits", daemon=True)
        self._thread.start()

    def _changed(self) -> None:
        self._wake.set()

    def _run(self) -> None:
        last = False
        while not last:
            self._wake.wait(RETRY if self.fault else None)
            self._wake.clear()
            last = not self._open
            try:
                self._flush()
                self.fault = ""
            except InputError as error:
                self.fault = str(error)

    def close(self) -> None:
        self._open = False
        self._wake.set()
        self._thread.join()
