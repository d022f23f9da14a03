"""Turns Image and CompressedImage messages, live or from a bag, into RGB and millimetres."""

import io
import struct
from typing import Any

import cv2
import numpy as np
from PIL import Image

from reid_ros.camera.frame import check_size
from reid_ros.errors import InputError
from reid_ros.streams.rvl import decode_rvl

# Encoding: sample type, channels, conversion to RGB. OpenCV names a Bayer pattern by its second
# row.
COLOR_ENCODINGS: dict[str, tuple[str, int, int | None]] = {
    "rgb8": ("u1", 3, None),
    "bgr8": ("u1", 3, cv2.COLOR_BGR2RGB),
    "rgba8": ("u1", 4, cv2.COLOR_RGBA2RGB),
    "bgra8": ("u1", 4, cv2.COLOR_BGRA2RGB),
    "rgb16": ("u2", 3, None),
    "bgr16": ("u2", 3, cv2.COLOR_BGR2RGB),
    "8UC3": ("u1", 3, cv2.COLOR_BGR2RGB),
    "mono8": ("u1", 1, cv2.COLOR_GRAY2RGB),
    "8UC1": ("u1", 1, cv2.COLOR_GRAY2RGB),
    "8UC4": ("u1", 4, cv2.COLOR_BGRA2RGB),
    "mono16": ("u2", 1, cv2.COLOR_GRAY2RGB),
    "nv12": ("u1", 1, cv2.COLOR_YUV2RGB_NV12),
    "nv21": ("u1", 1, cv2.COLOR_YUV2RGB_NV21),
    "bayer_rggb8": ("u1", 1, cv2.COLOR_BayerBG2RGB),
    "bayer_bggr8": ("u1", 1, cv2.COLOR_BayerRG2RGB),
    "bayer_gbrg8": ("u1", 1, cv2.COLOR_BayerGR2RGB),
    "bayer_grbg8": ("u1", 1, cv2.COLOR_BayerGB2RGB),
    "yuv422": ("u1", 2, cv2.COLOR_YUV2RGB_UYVY),
    "uyvy": ("u1", 2, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422_yuy2": ("u1", 2, cv2.COLOR_YUV2RGB_YUY2),
    "yuyv": ("u1", 2, cv2.COLOR_YUV2RGB_YUY2),
}
PLANAR = ("nv12", "nv21")  # with half as many rows of colour after the rows of brightness
DEPTH_ENCODINGS = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}
DEPTH_HEADER = struct.Struct("<iff")


def seconds(stamp: Any) -> float:
    """Of a ROS time."""
    return stamp.sec + stamp.nanosec / 1e9


def encoding_of(message: Any) -> str:
    """An image's own; empty for a compressed one that does not say."""
    if hasattr(message, "encoding"):
        return message.encoding
    encoding, semicolon, _ = message.format.partition(";")
    return encoding.strip() if semicolon or encoding.startswith("bayer") else ""


def decode_color(message: Any) -> np.ndarray:
    """H×W×3 uint8, RGB."""
    if not hasattr(message, "encoding"):
        if (encoding := encoding_of(message)).startswith("bayer") and encoding in COLOR_ENCODINGS:
            return cv2.cvtColor(
                decompress(message.data, cv2.IMREAD_GRAYSCALE), COLOR_ENCODINGS[encoding][2]
            )
        return color_from_file(message.data)
    if message.encoding not in COLOR_ENCODINGS:
        raise InputError(
            f"unknown colour encoding '{message.encoding[:40]}'; known: "
            f"{', '.join(COLOR_ENCODINGS)}"
        )
    kind, channels, conversion = COLOR_ENCODINGS[message.encoding]
    planar = message.encoding in PLANAR
    rows = message.height
    # Some drivers count the rows of colour in the height, and some their bytes in the step.
    step = message.width if planar and 2 * message.step == 3 * message.width else message.step
    if planar and 2 * len(message.data) >= 3 * step * rows:
        rows += rows // 2
    image = _pixels(message, kind, channels, rows, step)
    if ((planar or channels == 2) and message.width % 2) or (planar and rows % 3):
        raise InputError(f"a {message.encoding} image cannot be {message.width}×{message.height}")
    if kind == "u2":
        # A grey camera of 10 or 12 bits leaves the top ones unused.
        bits = max(int(image.max()).bit_length(), 8) if channels == 1 else 16
        image = cv2.convertScaleAbs(image, alpha=255 / (2**bits - 1))
    return image if conversion is None else cv2.cvtColor(image, conversion)


def decode_depth(message: Any, unit: float = 0.0) -> np.ndarray:
    """Millimetres. `unit` is the metres in one step of 16-bit depth, or 0 for the message's own."""
    if not hasattr(message, "encoding"):
        return _compressed_depth(message.format, memoryview(message.data), unit)
    if message.encoding not in DEPTH_ENCODINGS:
        raise InputError(
            f"unknown depth encoding '{message.encoding[:40]}'; known: {', '.join(DEPTH_ENCODINGS)}"
        )
    depth = _pixels(message, DEPTH_ENCODINGS[message.encoding], 1, message.height, message.step)
    return _millimetres(depth[..., 0], unit or getattr(message, "depth_units", 0.0))


def color_from_file(data: Any) -> np.ndarray:
    """RGB, from the bytes of an image file."""
    return cv2.cvtColor(decompress(data, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB)


def depth_from_file(data: Any, unit: float = 0.0) -> np.ndarray:
    """Millimetres, from the bytes of an image file."""
    image = decompress(data, cv2.IMREAD_UNCHANGED)
    if image.ndim != 2 or image.dtype not in (np.uint16, np.float32):
        raise InputError(
            "depth was compressed to 8 bits, as JPEG does, and has lost its values; "
            "use compressedDepth"
        )
    return _millimetres(image, unit)


def decompress(data: Any, flags: int) -> np.ndarray:
    """A JPEG, PNG or TIFF.

    Its header is checked first, since a small file can claim a huge image.
    """
    try:
        with Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "TIFF", "BMP", "PPM")) as header:
            size = header.size
            whole = header.format != "JPEG" or _jpeg_ends(bytes(data))
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError("the image is not a JPEG, PNG or TIFF of a usable size") from error
    check_size(*size)
    image = cv2.imdecode(np.frombuffer(data, np.uint8), flags) if whole else None
    if image is None:
        raise InputError("the compressed image is cut short or damaged")
    return image


def _jpeg_ends(data: bytes) -> bool:
    """Whether an end marker follows the last scan.

    Some OpenCV versions fill a cut JPEG with grey.
    """
    return data.rfind(b"\xff\xd9") > data.rfind(b"\xff\xda")


def _pixels(message: Any, kind: str, channels: int, height: int, step: int) -> np.ndarray:
    width = message.width
    check_size(width, message.height)
    sample = np.dtype((">" if message.is_bigendian else "<") + kind)
    row = width * channels * sample.itemsize
    if step < row or len(message.data) < step * height:
        raise InputError(
            f"a {width}×{height} {message.encoding} image cannot have {len(message.data)} bytes "
            f"in rows of {step}"
        )
    strides = (step, channels * sample.itemsize, sample.itemsize)
    return np.ascontiguousarray(
        np.ndarray((height, width, channels), sample, message.data, strides=strides), kind
    )


def _millimetres(depth: np.ndarray, unit: float = 0.0) -> np.ndarray:
    if depth.dtype == np.uint16:
        in_millimetres = not unit > 0 or abs(unit - 0.001) < 1e-7
        return depth if in_millimetres else cv2.multiply(depth, 1000 * unit)
    with np.errstate(invalid="ignore"):
        return (np.where((depth > 0) & (depth < 65.5), depth, 0) * 1000 + 0.5).astype(np.uint16)


def _compressed_depth(name: str, data: memoryview, unit: float) -> np.ndarray:
    if "compressedDepth" not in name:
        return depth_from_file(data, unit)
    if len(data) <= DEPTH_HEADER.size:
        raise InputError("the compressedDepth image is cut short")
    payload = data[DEPTH_HEADER.size :]
    values = decode_rvl(payload) if name.strip().endswith("rvl") else depth_from_file(payload)
    if not name.startswith("32FC1"):
        return _millimetres(values, unit)
    _, a, b = DEPTH_HEADER.unpack_from(data)
    with np.errstate(all="ignore"):
        return _millimetres(np.where(values > 0, a / (values.astype(np.float32) - b), 0))
