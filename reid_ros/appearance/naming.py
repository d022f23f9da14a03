"""Names an embedder by what it computes, so that a repacked file keeps its galleries."""

import hashlib

import numpy as np

PREFIX = "embedding:"
BITS = 208  # as many as fit a camera network's 64 characters
MOST_DIFFERENT = 0.08  # of the bits: what a cosine of about 0.97 between two models' outputs gives


def name_of(outputs: np.ndarray) -> str:
    """The signs of fixed random projections of a model's outputs for the reference people."""
    flat = (outputs - outputs.mean(0)).ravel()
    signs = np.unpackbits(
        np.frombuffer(hashlib.shake_128(b"reid_ros").digest(BITS * flat.size // 8), np.uint8)
    )
    return PREFIX + np.packbits(signs.reshape(BITS, -1) @ flat > flat.sum() / 2).tobytes().hex()


def same_model(one: str, other: str) -> bool:
    """Whether two names are of one model, give or take rounding."""
    if not (one.startswith(PREFIX) and other.startswith(PREFIX)):
        return one == other
    try:
        different = int(one.removeprefix(PREFIX), 16) ^ int(other.removeprefix(PREFIX), 16)
    except ValueError:
        return False
    return different.bit_count() <= MOST_DIFFERENT * BITS
