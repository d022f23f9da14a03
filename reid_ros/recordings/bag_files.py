"""The raw messages in one file of a bag, whole or as a killed recorder leaves it."""

import logging
import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from rosbags import rosbag1, rosbag2

from reid_ros.errors import InputError
from reid_ros.recordings import cut_mcap, cut_ros1

log = logging.getLogger(__name__)

Raw = tuple[str, str, int, bytes]  # topic, type, receive time in nanoseconds, and data
Counts = Counter[tuple[str, str]]  # by topic and type


class IndexedFile:
    """A whole MCAP file or ROS 1 bag."""

    def __init__(self, path: Path, reader: Callable[[Path], Any]) -> None:
        self._path = path
        self._reader = reader
        self.counts = Counts()
        with self._open() as bag:
            for connection in bag.connections:
                self.counts[connection.topic, connection.msgtype] += connection.msgcount

    @contextmanager
    def _open(self) -> Iterator[Any]:
        try:
            with self._reader(self._path) as bag:
                yield bag
        except Exception as error:  # rosbags lets through the errors of the decompressors
            raise InputError(f"cannot read the bag {self._path}: {error}") from error

    def read(self, topics: Collection[str]) -> Iterator[Raw]:
        """In the order of their times."""
        with self._open() as bag:
            if wanted := [each for each in bag.connections if each.topic in topics]:
                for connection, time, data in bag.messages(wanted):
                    yield connection.topic, connection.msgtype, time, data


class CutFile:
    """A file without an index, which can only be read from its start."""

    def __init__(self, path: Path, scan: Callable[[Path], Iterator[Raw]]) -> None:
        log.warning("%s is cut short; reading it up to the cut", path)
        self._path = path
        self._scan = scan
        self.counts = Counts((topic, kind) for topic, kind, _, _ in scan(path))

    def read(self, topics: Collection[str]) -> Iterator[Raw]:
        """In the order of the file."""
        return (raw for raw in self._scan(self._path) if raw[0] in topics)


@contextmanager
def _database(path: Path) -> Iterator[sqlite3.Connection]:
    # Unless a killed recorder has left a log of its last writes, nothing is made beside the file.
    logged = path.with_name(f"{path.name}-wal").exists()
    address = path.resolve().as_uri() + ("?mode=ro" if logged else "?immutable=1")
    # The frames are read ahead, on another thread than the one that may close this.
    with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
        database.execute("PRAGMA writable_schema = ON")  # or a cut file is refused whole
        yield database


MESSAGES = (
    "SELECT name, type, timestamp, data FROM messages CROSS JOIN topics ON topics.id = topic_id"
)


def _scan_database(path: Path) -> Iterator[Raw]:
    """Row by row, since a cursor reads ahead, and would lose the last whole one."""
    with suppress(sqlite3.DatabaseError), _database(path) as database:
        number = 1
        while row := database.execute(f"{MESSAGES} WHERE messages.id = ?", (number,)).fetchone():
            yield row
            number += 1


class DatabaseFile:
    """A whole SQLite file. rosbags cannot open one whose path has # or % in it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        query = (
            "SELECT name, type, count(*) FROM messages JOIN topics ON topics.id = topic_id GROUP "
            "BY 1, 2"
        )
        with self._open() as database:
            self.counts = Counts({(name, kind): n for name, kind, n in database.execute(query)})

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with _database(self._path) as database:
                yield database
        except sqlite3.DatabaseError as error:
            raise InputError(f"cannot read the bag {self._path}: {error}") from error

    def read(self, topics: Collection[str]) -> Iterator[Raw]:
        """In the order of their times. Sorting only the ids keeps the images out of memory."""
        marks = ", ".join("?" * len(topics))
        order = (
            "SELECT messages.id FROM messages JOIN topics ON topics.id = topic_id "
            f"WHERE name IN ({marks}) ORDER BY timestamp, messages.id"
        )
        with self._open() as database:
            for number in database.execute(order, tuple(topics)):
                yield database.execute(f"{MESSAGES} WHERE messages.id = ?", number).fetchone()


def _database_is_cut(path: Path) -> bool:
    with path.open("rb") as file:
        header = file.read(32)
    page_size = int.from_bytes(header[16:18], "big")
    pages = int.from_bytes(header[28:32], "big")
    length = pages * (65536 if page_size == 1 else page_size)
    return header.startswith(b"SQLite format 3") and path.stat().st_size < length


def open_file(path: Path) -> IndexedFile | CutFile | DatabaseFile:
    """By its suffix."""
    if path.suffix == ".db3":
        return CutFile(path, _scan_database) if _database_is_cut(path) else DatabaseFile(path)
    if path.suffix != ".bag":
        cut = cut_mcap.is_cut(path)
        return CutFile(path, cut_mcap.read_cut) if cut else IndexedFile(path, rosbag2.Reader)
    try:
        return IndexedFile(path, rosbag1.Reader)
    except InputError:
        if not cut_ros1.is_bag(path):
            raise
        return CutFile(path, cut_ros1.read_cut)
