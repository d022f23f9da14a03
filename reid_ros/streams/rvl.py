"""The run-length, variable-length depth code (Wilson 2017) that compressedDepth can use."""

import struct

import numpy as np

from reid_ros.camera.frame import check_size
from reid_ros.errors import InputError

SIZE = struct.Struct("<II")
DAMAGED = "the RVL depth image is cut short or damaged"


def _numbers(data: memoryview) -> np.ndarray:
    """Each is a chain of nibbles, low bits first.

    Three of value, and a top bit that says more follow.
    """
    octets = np.frombuffer(data, "<u4", len(data) // 4).byteswap().view(np.uint8)
    nibbles = np.stack([octets >> 4, octets & 15], 1).ravel()
    ends = np.flatnonzero(nibbles < 8)
    lengths = np.diff(ends, prepend=-1)
    numbers = nibbles[ends].astype(np.int64)
    for back in range(1, min(lengths.max(initial=0), 11)):
        longer = np.flatnonzero(lengths > back)
        numbers[longer] = numbers[longer] << 3 | nibbles[ends[longer] - back] & 7
    return numbers


def decode_rvl(data: memoryview) -> np.ndarray:
    """The 16-bit image."""
    if len(data) < SIZE.size:
        raise InputError(DAMAGED)
    width, height = SIZE.unpack_from(data)
    check_size(width, height)
    pixels = width * height
    numbers = _numbers(data[SIZE.size : SIZE.size + 4 * pixels + 8])
    # The stream repeats: a count of holes, a count of values, and that many zigzag differences.
    heads = []
    at = 0
    filled = 0
    while filled < pixels and at + 1 < len(numbers) and (run := int(numbers[at] + numbers[at + 1])):
        heads += [at, at + 1]
        at = at + 2 + int(numbers[at + 1])
        filled = filled + run
    if filled != pixels or at > len(numbers):
        raise InputError(DAMAGED)
    steps = np.delete(numbers[:at], heads)
    image = np.zeros(pixels, np.uint16)
    image[np.repeat(np.arange(len(heads)) % 2 == 1, numbers[heads])] = np.cumsum(
        steps >> 1 ^ -(steps & 1)
    )
    return image.reshape(height, width)
