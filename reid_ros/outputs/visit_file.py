"""The visits log as a file: a CSV that can be appended to, and read back however it was saved."""

import csv
import fcntl
import io
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from math import isfinite, isnan
from pathlib import Path
from typing import BinaryIO

from reid_ros.errors import InputError
from reid_ros.gallery.events import Event
from reid_ros.outputs.plain import as_text, from_text
from reid_ros.recordings.text_rows import read_text
from reid_ros.visits import Visit

log = logging.getLogger(__name__)
COLUMNS = (
    "time",
    "person_id",
    "uuid",
    "camera",
    "entered",
    "left",
    "duration",
    "confidence",
    "returning",
)
NEEDED = ("uuid", "camera", "entered", "left")
LATEST = 2.5e11  # seconds: dates end with the year 9999
YES = "yes"
NO = "no"


def _delimiter(header: str) -> str:
    """A spreadsheet saves with its locale's."""
    return max(",;\t", key=header.count)


def _names(cells: Iterable[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _line(cells: Iterable[object], delimiter: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerow(cells)
    return text.getvalue().encode()


def _cells(line: bytes, delimiter: str) -> list[str]:
    return next(csv.reader([line.decode("utf-8-sig", "replace")], delimiter=delimiter), [])


def _row(visit: Visit) -> list[object]:
    local = datetime.fromtimestamp(min(max(visit.entered, 0), LATEST))
    return [
        local.isoformat(" ", "seconds"),
        visit.person_id,
        visit.uuid,
        as_text(" ".join(visit.camera.splitlines())),
        *(f"{seconds:.3f}" for seconds in (visit.entered, visit.left, visit.duration)),
        "" if isnan(visit.confidence) else f"{visit.confidence:.3f}",
        YES if visit.returning else NO,
    ]


class VisitFile:
    """It is opened for each change, so that it can be moved aside at any time."""

    def __init__(self, path: Path) -> None:
        self._path = path.expanduser().resolve()
        self.append([])

    @contextmanager
    def _locked(self) -> Iterator[tuple[BinaryIO, str]]:
        """The file and its delimiter. Several nodes may share it."""
        try:
            while True:
                descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
                with os.fdopen(descriptor, "r+b", buffering=0) as file:
                    fcntl.flock(file, fcntl.LOCK_EX)
                    if os.fstat(descriptor).st_nlink:  # or another node has replaced it meanwhile
                        yield file, self._ready(file)
                        return
        except OSError as error:
            raise InputError(
                f"cannot write the visits to {self._path}: {error.strerror}"
            ) from error

    def _ready(self, file: BinaryIO) -> str:
        """Makes sure that it is a log, and that it ends with a whole row."""
        header = file.read(1000).partition(b"\n")[0]
        if not header:
            # The mark tells Excel that it is UTF-8.
            _write(file, b"\xef\xbb\xbf" + _line(COLUMNS, ","))
            return ","
        delimiter = _delimiter(header.decode(errors="replace"))
        if _names(_cells(header, delimiter))[: len(COLUMNS)] != list(COLUMNS):
            raise InputError(
                f"will not append to {self._path}: it is not a UTF-8 visits log with the columns "
                + ", ".join(COLUMNS)
            )
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 1000, 0))
        if last := file.read().rpartition(b"\n")[2]:
            cells = _names(_cells(last, delimiter))
            if len(cells) >= len(COLUMNS) and cells[len(COLUMNS) - 1] in (YES, NO, COLUMNS[-1]):
                _write(file, b"\r\n")
            else:
                file.truncate(size - len(last))  # the power failed in the middle of it
        return delimiter

    def append(self, visits: Iterable[Visit]) -> None:
        """They are on the disk when this returns."""
        with self._locked() as (file, delimiter):
            _write(file, b"".join(_line(_row(visit), delimiter) for visit in visits))

    def merge(self, event: Event) -> None:
        """Gives one person's rows to another. The file is replaced in one step."""
        with self._locked() as (file, delimiter):
            file.seek(0)
            content = file.read()
            uuids = (event.uuid.encode(), event.merged_uuid.encode())
            if uuids[0] not in content:
                return
            lines = content.splitlines(keepends=True)
            theirs = [n for n, line in enumerate(lines) if uuids[0] in line or uuids[1] in line]
            for number in theirs:
                row = dict(enumerate(_cells(lines[number], delimiter)))
                row[COLUMNS.index("person_id")] = str(event.merged_into)
                row[COLUMNS.index("uuid")] = event.merged_uuid
                if number != theirs[0]:
                    row[COLUMNS.index("returning")] = YES
                lines[number] = _line(row.values(), delimiter)
            self._replace(b"".join(lines))

    def _replace(self, content: bytes) -> None:
        draft = self._path.with_name(f".{self._path.name}.part")
        try:
            with draft.open("wb", buffering=0) as file:
                draft.chmod(self._path.stat().st_mode)
                _write(file, content)
            draft.replace(self._path)
        finally:
            draft.unlink(missing_ok=True)


def _write(file: BinaryIO, content: bytes) -> None:
    """All of it, or on a full disk none of it."""
    size = file.seek(0, os.SEEK_END)
    try:
        while content:
            content = content[file.write(content) :]
        os.fsync(file.fileno())
    except OSError:
        file.truncate(size)
        raise


def read_visits(path: Path) -> list[tuple[str, str, float, float]]:
    """Each visit's uuid, camera, and the seconds at which it began and ended."""
    text = read_text(path)
    lines = text.splitlines(keepends=True)
    # Someone may have put a title above the header.
    title = next((n for n, line in enumerate(lines[:20]) if "uuid" in line.lower()), 0)
    rows = csv.reader(lines[title:], delimiter=_delimiter("".join(lines[title : title + 1])))
    visits = []
    try:
        names = _names(next(rows, []))
        if absent := [name for name in NEEDED if name not in names]:
            raise InputError(f"{path} is not a visits log: it has no column '{absent[0]}'")
        places = [names.index(name) for name in NEEDED]
        for cells in rows:
            # Logs that were joined end to end have their header more than once.
            if any(map(str.strip, cells)) and "uuid" not in cells:
                visits.append(_visit([cells[place].strip() for place in places]))
    except InputError:
        raise
    except (IndexError, ValueError, csv.Error) as error:
        if text.endswith("\n") or title + rows.line_num < len(lines):
            raise InputError(
                f"{path}, line {title + rows.line_num}: expected a uuid, a camera, "
                "and seconds in 'entered' and 'left'"
            ) from error
        log.warning("the last line of %s is cut short, and is left out", path)
    return visits


def _visit(cells: list[str]) -> tuple[str, str, float, float]:
    uuid, camera, *times = cells
    entered, left = (float(time.replace(",", ".")) for time in times)
    # A spreadsheet that shows 1.7E+09 also saves that, and has lost the time.
    rounded = any("e" in time.lower() for time in times)
    if rounded or not (uuid and isfinite(entered) and 0 <= entered <= left <= LATEST):
        raise ValueError
    return uuid.lower(), from_text(camera), entered, left
