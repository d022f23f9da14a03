import struct
import zlib
from contextlib import suppress
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reid_ros.errors import InputError
from reid_ros.streams.decode import COLOR_ENCODINGS, DEPTH_ENCODINGS, decode_color, decode_depth
from test.bags import compressed, image, png
from test.scenes import Stage, clip

RNG = np.random.default_rng(0)
RGB = RNG.integers(0, 256, (24, 32, 3), np.uint8)
DEPTH = RNG.integers(400, 9000, (24, 32), np.uint16) * (RNG.random((24, 32)) > 0.3)
HEADER = bytes(12)


def raw(encoding):
    kind, channels, _ = COLOR_ENCODINGS[encoding]
    return RNG.integers(0, np.iinfo(kind).max + 1, (24, 32, channels), kind)


def rvl(depth):
    """An encoder written straight from the format's description."""
    values, numbers, at, previous = depth.ravel().tolist(), [], 0, 0
    while at < len(values):
        start = next((k for k in range(at, len(values)) if values[k]), len(values))
        end = next((k for k in range(start, len(values)) if not values[k]), len(values))
        numbers += [start - at, end - start]
        for value in values[start:end]:
            numbers.append(
                2 * (value - previous) if value >= previous else 2 * (previous - value) - 1
            )
            previous = value
        at = end
    digits = "".join(
        f"{int(digit) + 8 * (k > 0):x}"
        for number in numbers
        for k, digit in reversed(list(enumerate(f"{number:o}")))
    )
    words = [int(digits[k : k + 8].ljust(8, "0"), 16) for k in range(0, len(digits), 8)]
    return struct.pack(f"<{2 + len(words)}I", *depth.shape[::-1], *words)


@pytest.mark.parametrize(
    "encoding", sorted(COLOR_ENCODINGS.keys() - {"8UC1", "8UC4", "nv12", "nv21"})
)
@pytest.mark.parametrize("big_endian", [False, True])
def test_colour_is_read_as_cv_bridge_reads_it(bridge, encoding, big_endian):
    pixels = raw(encoding)
    ours = decode_color(image(pixels, encoding, big_endian=big_endian))
    # Newer names for a layout that cv_bridge has always had, and one that OpenCV programs mean as
    # BGR.
    if encoding in ("yuyv", "yuv422_yuy2"):
        pixels = pixels[..., ::-1]
    known = {"uyvy": "yuv422", "yuyv": "yuv422", "yuv422_yuy2": "yuv422", "8UC3": "bgr8"}.get(
        encoding, encoding
    )
    theirs = bridge.imgmsg_to_cv2(image(pixels, known, big_endian=big_endian), "rgb8")
    assert np.abs(ours.astype(int) - theirs).max() <= 1


@pytest.mark.parametrize("encoding", DEPTH_ENCODINGS)
@pytest.mark.parametrize("big_endian", [False, True])
def test_depth_is_read_as_cv_bridge_reads_it(bridge, encoding, big_endian):
    scale = 1000 if encoding == "32FC1" else 1
    message = image(
        (DEPTH / scale).astype(DEPTH_ENCODINGS[encoding]), encoding, big_endian=big_endian
    )
    assert np.array_equal(decode_depth(message), np.round(bridge.imgmsg_to_cv2(message) * scale))
    assert np.array_equal(decode_depth(message), DEPTH)


@pytest.mark.parametrize("suffix", ["jpg", "png", "tiff"])
def test_compressed_colour_is_read_as_cv_bridge_reads_it(bridge, suffix):
    message = compressed(
        cv2.imencode(f".{suffix}", RGB)[1].tobytes(), f"rgb8; {suffix} compressed bgr8"
    )
    assert np.array_equal(decode_color(message), bridge.compressed_imgmsg_to_cv2(message, "rgb8"))


@given(st.integers(0, 9), st.booleans())
def test_padding_and_byte_order_change_nothing(padding, big_endian):
    assert np.array_equal(
        decode_color(image(RGB, "rgb8", padding=padding, big_endian=big_endian)), RGB
    )
    assert np.array_equal(
        decode_depth(image(DEPTH, "16UC1", padding=padding, big_endian=big_endian)), DEPTH
    )


def test_invalid_float_depth_becomes_zero():
    metres = np.resize(np.array([np.nan, np.inf, -np.inf, -1, 70, 1.5], np.float32), (24, 30))
    assert decode_depth(image(metres, "32FC1"))[0, :6].tolist() == [0, 0, 0, 0, 0, 1500]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("16UC1; compressedDepth", HEADER + png(DEPTH)),
        ("16UC1; compressedDepth png", HEADER + png(DEPTH)),
        ("16UC1; compressedDepth rvl", HEADER + rvl(DEPTH)),
        ("16UC1; png compressed ", png(DEPTH)),
    ],
    ids=["bare", "png", "rvl", "compressed"],
)
def test_each_spelling_of_compressed_depth(name, data):
    assert np.array_equal(decode_depth(compressed(data, name)), DEPTH)
    with pytest.raises(InputError):
        decode_depth(compressed(data[: len(data) // 2], name))


def test_compressed_float_depth_is_inverse_depth():
    values = np.resize(np.array([0, 4000, 1500], np.uint16), (24, 30))
    message = compressed(
        struct.pack("<iff", 0, 10_000, -1000) + png(values), "32FC1; compressedDepth png"
    )
    assert decode_depth(message)[0, :3].tolist() == [0, 2000, 4000]


def test_the_same_scene_in_other_encodings_gives_the_same_people():
    def bayer(rgb):
        mosaic = rgb[..., 1].copy()
        mosaic[::2, ::2], mosaic[1::2, 1::2] = rgb[::2, ::2, 0], rgb[1::2, 1::2, 2]
        return mosaic

    def uyvy(rgb):
        y, v, u = cv2.split(
            cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb) * np.float32(0.87) + np.float32(16)
        )
        return np.dstack([np.dstack([u[:, ::2], v[:, ::2]]).reshape(y.shape), y]).astype(np.uint8)

    stage = Stage()
    assert stage.play(clip("red")[::2] + clip("yellow")[::2], rate=4) == [1, 2]
    for encoding, convert, depth_encoding in [
        ("bgra8", lambda rgb: cv2.cvtColor(rgb, cv2.COLOR_RGB2BGRA), "mono16"),
        ("bayer_rggb8", bayer, "32FC1"),
        ("yuv422", uyvy, "16UC1"),
    ]:
        stage.pause(2)
        frames = [
            replace(
                frame,
                color=decode_color(image(convert(frame.color), encoding, padding=4)),
                depth=decode_depth(
                    image(
                        frame.depth / np.float32(1000)
                        if depth_encoding == "32FC1"
                        else frame.depth,
                        depth_encoding,
                    )
                ),
            )
            for frame in clip("red")[::2] + clip("yellow")[::2]
        ]
        assert stage.play(frames, rate=4) == [1, 2], encoding


def test_faults_are_named():
    jpeg = cv2.imencode(".jpg", RGB)[1].tobytes()
    for decode, message, cause in [
        (decode_color, image(RGB, "rgb9"), "unknown colour encoding 'rgb9'"),
        (decode_depth, image(RGB, "rgb8"), "unknown depth encoding"),
        (
            decode_color,
            replace(image(RGB, "rgb8"), data=np.zeros(9, np.uint8)),
            "cannot have 9 bytes",
        ),
        (decode_color, replace(image(RGB, "rgb8"), width=10**5), "outside the limits"),
        (decode_color, compressed(jpeg[:-200], "jpeg"), "cut short"),
        (decode_depth, compressed(jpeg, "16UC1; jpeg compressed"), "lost its values"),
    ]:
        with pytest.raises(InputError, match=cause):
            decode(message)


def test_a_small_file_that_claims_a_huge_image_is_refused_before_it_is_decoded(monkeypatch):
    data = bytearray(png(DEPTH))
    data[16:24] = struct.pack(">II", 8000, 8000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    monkeypatch.delattr(cv2, "imdecode")
    with pytest.raises(InputError, match="8000×8000 is outside the limits"):
        decode_color(compressed(bytes(data), "png"))


@given(st.sampled_from(["png", "rvl"]), st.integers(0, 1500), st.binary(min_size=1, max_size=8))
def test_damage_gives_an_image_or_a_clear_error(codec, place, junk):
    data = bytearray(HEADER + {"png": png, "rvl": rvl}[codec](DEPTH))
    data[place : place + len(junk)] = junk
    with suppress(InputError):
        assert (
            decode_depth(compressed(bytes(data), f"16UC1; compressedDepth {codec}")).dtype
            == np.uint16
        )


@pytest.mark.parametrize("encoding", ["nv12", "nv21"])
@pytest.mark.parametrize("counts_colour_rows", [False, True])
def test_planar_colour(encoding, counts_colour_rows):
    rgb = np.full((32, 48, 3), (200, 90, 40), np.uint8)
    planes = cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420)
    chroma = planes[32:].reshape(2, -1)[:: 1 if encoding == "nv12" else -1].T
    message = image(np.vstack([planes[:32], chroma.reshape(16, 48)]), encoding)
    message.height = 48 if counts_colour_rows else 32
    assert np.abs(decode_color(message).astype(int) - rgb).max() <= 3


@pytest.mark.parametrize(("encoding", "gain"), [("8UC1", 1), ("mono16", 257), ("mono16", 16)])
def test_grey_of_any_depth(encoding, gain):
    grey = np.tile(np.arange(256, dtype=np.uint8 if gain == 1 else np.uint16), (16, 1))
    assert np.abs(decode_color(image(grey * gain, encoding))[..., 1].astype(int) - grey).max() <= 1


def test_depth_in_quarter_millimetres():
    assert (decode_depth(image(np.full((16, 16), 8000, np.uint16), "16UC1"), 0.00025) == 2000).all()
