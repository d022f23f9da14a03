"""The messages in a ROS 1 or ROS 2 bag: a folder or a bare file, whole or cut short."""

import logging
import re
import shutil
import tempfile
import weakref
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import zstandard
from rosbags import rosbag1, rosbag2
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_typestore

from reid_ros.errors import InputError
from reid_ros.recordings.cut_mcap import is_cut, read_cut

log = logging.getLogger(__name__)


def storage_files(path: Path) -> list[Path]:
    files = [file for file in path.iterdir() if file.suffix in (".mcap", ".db3")] if path.is_dir() else [path]
    return in_order(files)


def in_order(files: list[Path]) -> list[Path]:
    return sorted(files, key=lambda file: [int(number) for number in re.findall(r"\d+", file.stem)])


def _unpacked(packed: Path, folder: Path) -> Path:
    try:
        with packed.open("rb") as source, (folder / packed.stem).open("wb") as target:
            zstandard.ZstdDecompressor().copy_stream(source, target)
    except zstandard.ZstdError as error:
        raise InputError(f"cannot read the bag {packed}: {error}") from error
    return folder / packed.stem


class BagReader:
    def __init__(self, path: Path) -> None:
        self.path, self._ros1 = path, path.is_file() and path.suffix == ".bag"
        self._types = get_typestore(Stores.ROS1_NOETIC if self._ros1 else Stores.ROS2_HUMBLE)
        self.topics: dict[str, str] = {}
        self.counts: Counter[str] = Counter()
        if packed := [file for file in path.glob("*.zstd") if not file.with_suffix("").exists()]:
            # rosbags would unpack them again each time that the bag is opened.
            folder = Path(tempfile.mkdtemp(prefix="reid_ros_"))
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            files = in_order(storage_files(path) + [_unpacked(file, folder) for file in packed])
        else:
            files = storage_files(path)
        self._cut = {file for file in files if is_cut(file)}
        # A killed recorder writes no metadata.yaml either.
        self._parts = [path] if (path / "metadata.yaml").is_file() and not (self._cut or packed) else files
        for part in self._parts:
            if part in self._cut:
                log.warning("%s is cut short; reading it up to the cut", part)
                found = [(topic, kind, 1) for topic, kind, _, _ in read_cut(part)]
            else:
                with self._open(part) as reader:
                    found = [(c.topic, c.msgtype, c.msgcount) for c in reader.connections if c.msgcount]
            for topic, kind, count in found:
                self.topics[topic] = kind
                self.counts[topic] += count

    @contextmanager
    def _open(self, part: Path) -> Iterator[Any]:
        try:
            with (rosbag1 if self._ros1 else rosbag2).Reader(part) as reader:
                yield reader
        except Exception as error:  # rosbags lets through the errors of SQLite and the decompressors
            raise InputError(f"cannot read the bag {part}: {error}") from error

    def _raw(self, topics: Collection[str]) -> Iterator[tuple[str, int, bytes]]:
        for part in self._parts:
            if part in self._cut:
                yield from ((topic, time, data) for topic, _, time, data in read_cut(part) if topic in topics)
                continue
            with self._open(part) as reader:
                if wanted := [connection for connection in reader.connections if connection.topic in topics]:
                    yield from ((connection.topic, time, data) for connection, time, data in reader.messages(wanted))

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, float, Any]]:
        """Topic, receive time and message."""
        deserialize = self._types.deserialize_ros1 if self._ros1 else self._types.deserialize_cdr
        for topic, time, data in self._raw(topics):
            try:
                message = deserialize(data, self.topics[topic])
            except SerdeError:
                log.warning("skipped a damaged message on %s", topic)
                continue
            yield topic, time / 1e9, message

    def first(self, topic: str) -> Any:
        return next((message for _, _, message in self.messages([topic])), None)
