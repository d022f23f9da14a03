"""Reads an MCAP file as a killed recorder leaves it, up to the cut.

Libraries refuse it, or drop the last chunk.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import lz4.frame
import zstandard

MAGIC = b"\x89MCAP0\r\n"
SCHEMA = 3
CHANNEL = 4
MESSAGE = 5
CHUNK = 6
RECORD = struct.Struct("<BQ")
MESSAGE_HEAD = struct.Struct("<HIQQ")
LARGEST_RECORD = 1 << 28


def _text(body: bytes, at: int) -> tuple[str, int]:
    end = at + 4 + int.from_bytes(body[at : at + 4], "little")
    return body[at + 4 : end].decode(errors="replace"), end


def _unpacked(chunk: bytes) -> bytes:
    compression, at = _text(chunk, 28)
    data = chunk[at + 8 :]
    if compression == "zstd":
        return zstandard.ZstdDecompressor().stream_reader(data).read(LARGEST_RECORD)
    return (
        lz4.frame.LZ4FrameDecompressor().decompress(data, LARGEST_RECORD // 8)
        if compression == "lz4"
        else data
    )


def _records(stream: Any, in_chunk: bool = False) -> Iterator[tuple[int, bytes]]:
    while len(head := stream.read(RECORD.size)) == RECORD.size:
        kind, size = RECORD.unpack(head)
        if not kind or size > LARGEST_RECORD:
            return
        body = stream.read(size)
        if kind == CHUNK and not in_chunk:
            yield from _records(BytesIO(_unpacked(body)), in_chunk=True)
        elif len(body) == size:
            yield kind, body


def is_cut(path: Path) -> bool:
    """Whether it begins as MCAP, and does not end so."""
    with path.open("rb") as file:
        start = file.read(len(MAGIC))
        file.seek(max(path.stat().st_size - len(MAGIC), 1))
        return start == MAGIC and file.read() != MAGIC


def read_cut(path: Path) -> Iterator[tuple[str, str, int, bytes]]:
    """Topic, type, receive time in nanoseconds, and data."""
    types: dict[bytes, str] = {}
    channels: dict[bytes, tuple[str, str]] = {}
    with path.open("rb") as file, suppress(zstandard.ZstdError, RuntimeError, struct.error):
        file.seek(len(MAGIC))
        for kind, body in _records(file):
            if kind == SCHEMA:
                types[body[:2]] = _text(body, 2)[0]
            elif kind == CHANNEL:
                channels[body[:2]] = _text(body, 4)[0], types.get(body[2:4], "")
            elif kind == MESSAGE and body[:2] in channels:
                yield (
                    *channels[body[:2]],
                    MESSAGE_HEAD.unpack_from(body)[2],
                    body[MESSAGE_HEAD.size :],
                )
