"""Results out: MOTChallenge text and JSON lines."""

import json
import re
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import asdict
from math import isnan
from pathlib import Path
from typing import Any, Protocol

from reid_ros.following import TargetState
from reid_ros.outputs.plain import plain
from reid_ros.session import Result

RANDOM = ("uuid", "merged_uuid")  # left out, since the same input should give the same file


class Writer(Protocol):
    """Takes each result of a replay in turn."""

    def write(self, result: Result) -> None: ...

    def close(self) -> None: ...


def path_for(path: Path, camera: str) -> Path:
    """One camera's file: people.txt becomes people.entrance.txt."""
    name = re.sub(r"[^\w-]", "_", camera)
    return path.with_name(f"{path.stem}.{name}{path.suffix}")


class PerCamera:
    """For a format that holds one camera."""

    def __init__(self, kind: Callable[[Path], Writer], cameras: list[str], path: Path) -> None:
        with ExitStack() as stack:
            self._writers = {
                camera: stack.enter_context(closing(kind(path_for(path, camera))))
                for camera in cameras
            }
            self._stack = stack.pop_all()

    def write(self, result: Result) -> None:
        self._writers[result.camera].write(result)

    def close(self) -> None:
        self._stack.close()


class MotWriter:
    """A line for each person in each frame."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("w", encoding="utf-8")

    def write(self, result: Result) -> None:
        number = result.capture.number if result.capture else 0
        for person in result.people:
            box = ",".join(f"{value:.1f}" for value in person.box)
            confidence = 0.0 if isnan(person.confidence) else person.confidence
            self._file.write(f"{number},{person.person_id or -1},{box},{confidence:.3f},-1,-1,-1\n")

    def close(self) -> None:
        self._file.close()


def _fields(record: Any) -> dict[str, Any]:
    return asdict(record, dict_factory=lambda items: {k: v for k, v in items if k not in RANDOM})


class JsonLinesWriter:
    """A line a frame. What happens between frames, or at the end, joins the line before."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("w", encoding="utf-8")
        self._line: dict[str, Any] = {}

    def write(self, result: Result) -> None:
        if capture := result.capture:
            self._flush()
            self._line = {
                "frame": capture.number,
                "stamp": capture.frame.stamp,
                "camera": result.camera,
            }
            if result.target.state != TargetState.NONE:
                self._line["target"] = _fields(result.target)
        for key in ("people", "decisions", "events", "visits"):
            self._line.setdefault(key, []).extend(map(_fields, getattr(result, key)))

    def _flush(self) -> None:
        if self._line:
            self._file.write(json.dumps(plain(self._line)) + "\n")

    def close(self) -> None:
        self._flush()
        self._file.close()
