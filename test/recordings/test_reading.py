import logging
import struct

import cv2
import numpy as np
import pytest
import zstandard

from benchmarks.scenes import DEMO
from reid_ros.camera.frame import beside
from reid_ros.errors import InputError
from reid_ros.evaluation.labels import read_numbers
from reid_ros.recordings.reading import open_recording
from reid_ros.settings import Settings
from test.bags import ROS1, ROS2, image, info, kinect_messages, transform, write_bag, write_tum
from test.scenes import clip


def read(path, **camera):
    return list(
        open_recording(
            path, Settings.load(None, {f"camera.{k}": v for k, v in camera.items()}).camera
        )
    )


@pytest.mark.parametrize(
    ("kind", "bare"),
    [("mcap", ""), ("mcap", "*.mcap"), ("sqlite3", ""), ("sqlite3", "*.db3"), ("ros1", "")],
)
def test_every_kind_of_bag_gives_the_same_frames(tmp_path, kind, bare):
    frames, ros1 = clip("red")[:4], kind == "ros1"
    path = write_bag(
        tmp_path / ("a.bag" if ros1 else "a"),
        kinect_messages(frames, ROS1 if ros1 else ROS2, "/odd/name"),
        kind,
    )
    captures = read(next(path.glob(bare)) if bare else path)
    assert [capture.number for capture in captures] == [1, 2, 3, 4]
    for capture, frame in zip(captures, frames, strict=True):
        assert np.array_equal(capture.frame.color, frame.color) and np.array_equal(
            capture.frame.depth, frame.depth
        )
        assert (capture.frame.stamp, capture.frame.depth_intrinsics) == (
            frame.stamp,
            frame.depth_intrinsics,
        )


def test_one_of_two_cameras_is_read_with_its_own_depth(tmp_path):
    both = [
        *kinect_messages(clip("red")[:2], prefix="/left"),
        *kinect_messages(clip("yellow")[10:12], prefix="/right"),
    ]
    path = write_bag(tmp_path / "a", both)
    assert np.array_equal(
        read(path, color_topic="/right/image_raw")[0].frame.depth, clip("yellow")[10].depth
    )
    assert read(path, depth_topic="none")[0].frame.depth is None
    with pytest.raises(InputError, match=r"no images on /middle.*/left/image_raw"):
        read(path, color_topic="/middle")


@pytest.mark.parametrize("zstd", [False, True])
def test_a_bag_cut_short_gives_everything_up_to_the_cut(tmp_path, caplog, zstd):
    path = write_bag(tmp_path / "a", kinect_messages(clip("red")[:10]), zstd=zstd)
    (path / "metadata.yaml").unlink()
    data = (path / "a.mcap").read_bytes()
    (path / "a.mcap").write_bytes(data[: len(data) * 65 // 100])
    with caplog.at_level(logging.WARNING):
        assert len(read(path)) == 6 and "cut short" in caplog.text


@pytest.mark.parametrize("kind", ["sqlite3", "ros1"])
def test_other_bags_that_are_cut_short_are_read_up_to_the_cut_and_left_as_they_are(
    tmp_path, caplog, kind
):
    store, name = (ROS1, "a.bag") if kind == "ros1" else (ROS2, "a")
    path = write_bag(tmp_path / name, kinect_messages(clip("red")[:6], store), kind)
    file = path if path.is_file() else next(path.glob("*.db3"))
    cut = file.read_bytes()[: file.stat().st_size * 6 // 10]
    file.write_bytes(cut)
    captures = read(path)
    assert len(captures) == 3 and np.array_equal(captures[2].frame.color, clip("red")[2].color)
    assert "cut short" in caplog.text and file.read_bytes() == cut


@pytest.mark.parametrize("kind", ["mcap", "sqlite3"])
def test_odd_paths_empty_last_files_and_packing_without_metadata(tmp_path, kind):
    path = write_bag(tmp_path / "a", kinect_messages(clip("red")[:3]), kind).rename(
        tmp_path / "run #2 at 50%41?"
    )
    (file,) = (each for each in path.iterdir() if each.suffix != ".yaml")
    file.with_stem("a_1").touch()
    assert len(read(path)) == 3
    (path / "metadata.yaml").unlink()
    (path / f"{file.name}.zstd").write_bytes(zstandard.compress(file.read_bytes()))
    file.unlink()
    assert len(read(path)) == len(read(path / f"{file.name}.zstd")) == 3


@pytest.mark.parametrize("unit", [None, 0.00025])
def test_a_realsense_viewer_bag(tmp_path, unit):
    frames = clip("red")[14:17]
    color, depth = "/device_0/sensor_1/Color_0", "/device_0/sensor_0/Depth_0"
    messages = [
        (f"{color}/tf/0", 1, transform(beside(-0.025), ROS1)),
        (f"{color}/info/camera_info", 1, info(frames[0].intrinsics, frames[0].color, "", ROS1)),
        (
            f"{depth}/info/camera_info",
            1,
            info(frames[0].depth_intrinsics, frames[0].depth, "", ROS1),
        ),
    ]
    for frame in frames:
        values = frame.depth * np.uint16(4 if unit else 1)
        messages += [
            (f"{depth}/image/data", frame.stamp, image(values, "mono16", frame.stamp, "0", ROS1)),
            (
                f"{color}/image/data",
                frame.stamp,
                image(frame.color, "rgb8", frame.stamp, "0", ROS1),
            ),
        ]
    tail = struct.pack("<f", unit) if unit else b""
    frame = read(write_bag(tmp_path / "viewer.bag", messages, "ros1", after_images=tail))[2].frame
    assert np.array_equal(frame.depth, frames[2].depth) and frame.intrinsics == frames[2].intrinsics
    assert frame.depth_intrinsics == frames[2].depth_intrinsics
    assert frame.depth_to_color == pytest.approx(beside(-0.025))


def test_a_cut_in_the_middle_of_a_chunk_loses_only_the_cut_message(tmp_path):
    data = (DEMO / "recording.mcap").read_bytes()[:500_000]
    (tmp_path / "cut.mcap").write_bytes(data)
    assert data.count(b"JFIF") - 1 <= len(read(tmp_path / "cut.mcap")) <= data.count(b"JFIF")


def test_a_tum_folder_pairs_by_time_and_skips_a_bad_frame(tmp_path):
    folder = write_tum(tmp_path / "tum", clip("red")[10:15])
    lines = (folder / "depth.txt").read_text().splitlines()
    (folder / "depth.txt").write_text("\ufeff" + "\r\n".join([*lines[:0:-1], ""]))
    (folder / "2.jpg").write_bytes(b"")
    captures = read(folder)
    assert [(c.number, c.frame.depth is not None) for c in captures] == [
        (1, False),
        (2, True),
        (4, True),
        (5, True),
    ]
    assert np.array_equal(captures[2].frame.depth * 5, cv2.imread(str(folder / "3.png"), -1))


def test_a_video_is_colour_only(tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "v.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 8, (640, 480))
    for frame in clip("red")[14:17]:
        video.write(frame.color[..., ::-1].copy())
    video.release()
    captures = read(tmp_path / "v.avi")
    assert [c.frame.stamp for c in captures] == pytest.approx([0, 0.125, 0.25]) and captures[
        0
    ].frame.depth is None
    assert np.abs(captures[0].frame.color.astype(int) - clip("red")[14].color).mean() < 4


@pytest.mark.parametrize(
    ("scale", "offset", "unit"), [(1e3, 0, 5), (1e9, 0, 5), (1, 5000, 5), (1, 0, 1)]
)
def test_a_tum_folder_in_other_units_or_on_two_clocks(tmp_path, caplog, scale, offset, unit):
    folder = write_tum(tmp_path / "tum", clip("red")[10:15])
    expected = read(folder)
    for name, shift in (("rgb.txt", 0), ("depth.txt", offset)):
        rows = [line.split() for line in (folder / name).read_text().splitlines() if line[0] != "#"]
        (folder / name).write_text(
            "".join(f"{(float(t) + shift) * scale:.3f} {n}\n" for t, n in rows)
        )
    for path in folder.glob("*.png"):
        cv2.imwrite(str(path), cv2.imread(str(path), -1) // 5 * unit)
    for capture, right in zip(read(folder), expected, strict=True):
        assert capture.frame.stamp == pytest.approx(right.frame.stamp, abs=1e-3)
        assert np.array_equal(capture.frame.depth, right.frame.depth)
    assert len(caplog.records) in (1, 2)


def write_video(path, images, codec):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*codec), 8, images[0].shape[1::-1])
    for each in images:
        video.write(each[..., ::-1].copy())
    video.release()
    return bytearray(path.read_bytes())


def test_a_phone_video_is_turned_as_its_metadata_says(tmp_path):
    upright = clip("red")[16].color
    data = write_video(tmp_path / "v.mp4", [np.rot90(upright)] * 2, "mp4v")
    at = data.index(b"tkhd") + 44
    data[at : at + 20] = struct.pack(">5i", 0, 1 << 16, 0, -1 << 16, 0)
    (tmp_path / "v.mp4").write_bytes(data)
    assert np.abs(read(tmp_path / "v.mp4")[0].frame.color.astype(int) - upright).mean() < 5


def test_a_damaged_video_is_read_on_and_says_what_was_lost(tmp_path, caplog):
    data = write_video(tmp_path / "v.avi", [frame.color for frame in clip("red")], "MJPG")
    (tmp_path / "cut.avi").write_bytes(data[: len(data) // 2])
    assert 10 < len(read(tmp_path / "cut.avi")) < 20 and "of its 33 frames" in caplog.text
    caplog.clear()
    data = write_video(tmp_path / "v.mp4", [frame.color for frame in clip("red")], "mp4v")
    tenth = len(data) // 10
    data[4 * tenth : 5 * tenth] = bytes(tenth)
    (tmp_path / "v.mp4").write_bytes(data)
    numbers = [capture.number for capture in read(tmp_path / "v.mp4")]
    assert len(numbers) < numbers[-1] == 33 and f"{len(numbers)} of its 33" in caplog.text


def test_a_spreadsheets_error_in_the_first_cell_is_not_a_comment(tmp_path):
    (tmp_path / "gt.txt").write_text("# frame,id\n#1 is the first\n1,2\n#N/A,3\n")
    with pytest.raises(InputError, match="line 4"):
        read_numbers(tmp_path / "gt.txt", 2)


def test_a_tum_folder_of_a_near_wall_is_not_taken_for_millimetres(tmp_path, caplog):
    folder = write_tum(tmp_path / "tum", clip("red")[10:13])
    for path in folder.glob("*.png"):
        cv2.imwrite(str(path), np.full_like(cv2.imread(str(path), -1), 8000))
    assert {int(capture.frame.depth.max()) for capture in read(folder)} == {1600}
    assert not caplog.records
