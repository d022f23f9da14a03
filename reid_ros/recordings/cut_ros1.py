"""Reads a ROS 1 bag that has no index, up to the cut."""

import bz2
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import lz4.frame

from reid_ros.recordings.cut_mcap import LARGEST_RECORD

MAGIC = b"#ROSBAG V2.0\n"
MESSAGE = b"\x02"
CHUNK = b"\x05"
CONNECTION = b"\x07"
DECOMPRESSORS = {b"bz2": bz2.BZ2Decompressor, b"lz4": lz4.frame.LZ4FrameDecompressor}


def is_bag(path: Path) -> bool:
    """Whether the file begins as one."""
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def _block(stream: Any) -> tuple[bytes, bool]:
    """Bytes that follow their length, and whether they are all there."""
    head = stream.read(4)
    size = int.from_bytes(head, "little")
    data = stream.read(min(size, LARGEST_RECORD))
    return data, len(head) == 4 and len(data) == size


def _fields(data: bytes) -> dict[bytes, bytes]:
    stream = BytesIO(data)
    fields = {}
    while field := _block(stream)[0]:
        name, _, value = field.partition(b"=")
        fields[name] = value
    return fields


def _records(stream: Any, in_chunk: bool = False) -> Iterator[tuple[dict[bytes, bytes], bytes]]:
    while header := _fields(_block(stream)[0]):
        data, whole = _block(stream)
        if header[b"op"] == CHUNK and not in_chunk:
            if decompressor := DECOMPRESSORS.get(header[b"compression"]):
                data = decompressor().decompress(data, LARGEST_RECORD // 8)
            yield from _records(BytesIO(data), in_chunk=True)
        elif whole:
            yield header, data


def read_cut(path: Path) -> Iterator[tuple[str, str, int, bytes]]:
    """Topic, type, receive time in nanoseconds, and data."""
    connections: dict[bytes, tuple[str, str]] = {}
    with path.open("rb") as file, suppress(KeyError, OSError, RuntimeError, UnicodeError):
        file.seek(len(MAGIC))
        for header, data in _records(file):
            if header[b"op"] == CONNECTION:
                kind = _fields(data)[b"type"].decode().replace("/", "/msg/")
                connections[header[b"conn"]] = (header[b"topic"].decode(), kind)
            elif header[b"op"] == MESSAGE:
                nanoseconds, seconds = divmod(int.from_bytes(header[b"time"], "little"), 2**32)
                yield *connections[header[b"conn"]], seconds * 10**9 + nanoseconds, data
