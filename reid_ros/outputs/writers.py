"""Results out: MOTChallenge text and JSON lines."""

import json
from dataclasses import asdict
from math import isnan
from pathlib import Path
from typing import Any, Protocol

from reid_ros.outputs.plain import plain
from reid_ros.session import Result


class Writer(Protocol):
    def write(self, result: Result) -> None: ...

    def close(self) -> None: ...


class TextWriter:
    def __init__(self, path: Path) -> None:
        self._file = path.open("w", encoding="utf-8")

    def close(self) -> None:
        self._file.close()


class MotWriter(TextWriter):
    def write(self, result: Result) -> None:
        number = result.capture.number if result.capture else 0
        for person in result.people:
            box = ",".join(f"{value:.1f}" for value in person.box)
            confidence = 0.0 if isnan(person.confidence) else person.confidence
            self._file.write(f"{number},{person.person_id or -1},{box},{confidence:.3f},-1,-1,-1\n")


class JsonLinesWriter(TextWriter):
    """A line a frame. What happens as the recording ends joins the last frame's line."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._line: dict[str, Any] = {}

    def write(self, result: Result) -> None:
        if result.capture:
            self._flush()
            self._line = {"frame": result.capture.number, "stamp": result.capture.frame.stamp}
        for key in ("people", "decisions", "events"):
            # A uuid is random, and the same input should give the same file.
            rows = [{k: v for k, v in asdict(row).items() if k != "uuid"} for row in getattr(result, key)]
            self._line.setdefault(key, []).extend(rows)

    def _flush(self) -> None:
        if self._line:
            self._file.write(json.dumps(plain(self._line)) + "\n")

    def close(self) -> None:
        self._flush()
        super().close()
