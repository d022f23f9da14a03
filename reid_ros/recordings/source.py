"""What every kind of recording offers."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path

from reid_ros.errors import InputError
from reid_ros.streams.stream import Capture
from reid_ros.streams.topics import Camera

log = logging.getLogger(__name__)
MOST_WARNINGS = 5


class Recording(ABC):
    """Streams captures.

    A frame that cannot be decoded is skipped and counted; if none can be, that is an error.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.camera: Camera | None = None  # for a bag
        self.length = 0
        self.skipped = 0

    @abstractmethod
    def undecoded(self) -> Iterator[Callable[[], Capture]]:
        """One call for each colour image, which decodes it."""

    def __iter__(self) -> Iterator[Capture]:
        good = 0
        faults = []
        self.skipped = 0
        for number, decode in enumerate(self.undecoded(), 1):
            try:
                capture = decode()
            except InputError as error:
                self.skipped += 1
                if self.skipped <= MOST_WARNINGS:
                    faults.append((number, error))
                continue
            # Warnings wait for a good frame, so that a recording with none gets one line.
            while faults:
                log.warning("skipped frame %d: %s", *faults.pop(0))
            good += 1
            yield capture
        if not good:
            raise InputError(
                f"{self.path} has no usable frames" + (f": {faults[0][1]}" if faults else "")
            )
        for fault in faults:
            log.warning("skipped frame %d: %s", *fault)
