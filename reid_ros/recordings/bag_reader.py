"""The messages in a ROS 1 or ROS 2 bag: a folder or a bare file, packed or not."""

import logging
import re
import shutil
import struct
import tempfile
import weakref
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import zstandard
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_typestore

from reid_ros.errors import InputError
from reid_ros.recordings.bag_files import open_file
from reid_ros.recordings.cut_mcap import LARGEST_RECORD
from reid_ros.streams.topics import IMAGE, VIEWER_STREAM

log = logging.getLogger(__name__)
# Early releases of rosbags let through whatever a malformed message raises.
DAMAGE = (SerdeError, AssertionError, ValueError, struct.error, zstandard.ZstdError)
TRANSFORMS = "tf2_msgs/msg/TFMessage"


def _in_order(files: list[Path]) -> list[Path]:
    return sorted(files, key=lambda file: [int(number) for number in re.findall(r"\d+", file.stem)])


def _unpacked(packed: Path, folder: Path) -> Path:
    try:
        with packed.open("rb") as source, (folder / packed.stem).open("wb") as target:
            zstandard.ZstdDecompressor().copy_stream(source, target)
    except zstandard.ZstdError as error:
        raise InputError(f"cannot read the bag {packed}: {error}") from error
    return folder / packed.stem


class BagReader:
    """It goes by the files that there are, since a killed recorder writes no metadata.yaml."""

    def __init__(self, path: Path) -> None:
        self._ros1 = path.is_file() and path.suffix == ".bag"
        self._types = get_typestore(Stores.ROS1_NOETIC if self._ros1 else Stores.ROS2_HUMBLE)
        self._files = [open_file(file) for file in self._storage(path)]
        self.topics: dict[str, str] = {}
        self.counts: Counter[str] = Counter()
        for file in self._files:
            for (topic, kind), count in (+file.counts).items():
                self.topics[topic] = TRANSFORMS if kind == "tf/msg/tfMessage" else kind
                self.counts[topic] += count

    def _storage(self, path: Path) -> list[Path]:
        inside = list(path.iterdir()) if path.is_dir() else [path]
        files = [file for file in inside if file.suffix in (".mcap", ".db3", ".bag")]
        if packed := [f for f in inside if f.suffix == ".zstd" and f.with_suffix("") not in files]:
            folder = Path(tempfile.mkdtemp(prefix="reid_ros_"))
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            files += [_unpacked(file, folder) for file in packed]
        filled = [file for file in files if file.stat().st_size]
        if not filled:
            raise InputError(f"cannot read the bag {path}: it holds no data")
        for file in set(files) - set(filled):
            log.warning("%s is empty, so the bag is cut short", file.name)
        return _in_order(filled)

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, float, Any]]:
        """Topic, receive time and message."""
        for file in self._files:
            for topic, _, time, data in file.read(topics):
                try:
                    message = self._message(topic, data)
                except DAMAGE:
                    log.warning("skipped a damaged message on %s", topic)
                    continue
                yield topic, time / 1e9, message

    def first(self, topic: str) -> Any:
        """None if the topic has no whole message."""
        return next((message for _, _, message in self.messages([topic])), None)

    def _message(self, topic: str, data: bytes) -> Any:
        kind = self.topics[topic]
        if self._ros1:
            return self._ros1_message(topic, kind, data)
        if data[:4] == zstandard.FRAME_HEADER:  # the bag is compressed message by message
            data = zstandard.ZstdDecompressor().decompress(data, LARGEST_RECORD)
        return self._types.deserialize_cdr(data, kind)

    def _ros1_message(self, topic: str, kind: str, data: bytes) -> Any:
        try:
            return self._types.deserialize_ros1(data, kind)
        except DAMAGE:
            if kind != IMAGE or not VIEWER_STREAM.search(topic):
                raise
        # Newer releases of RealSense Viewer add the metres in a unit of depth to every image.
        image: Any = self._types.deserialize_ros1(data[:-4], kind)
        (image.depth_units,) = struct.unpack("<f", data[-4:])
        return image
