import logging

import cv2
import numpy as np
import pytest

from benchmarks.scenes import DEMO
from reid_ros.errors import InputError
from reid_ros.recordings.reading import open_recording
from reid_ros.settings import Settings
from test.bags import ROS1, ROS2, kinect_messages, write_bag, write_tum
from test.scenes import clip


def read(path, **camera):
    return list(open_recording(path, Settings.load(None, {f"camera.{k}": v for k, v in camera.items()}).camera))


@pytest.mark.parametrize(
    ("kind", "bare"), [("mcap", ""), ("mcap", "*.mcap"), ("sqlite3", ""), ("sqlite3", "*.db3"), ("ros1", "")]
)
def test_every_kind_of_bag_gives_the_same_frames(tmp_path, kind, bare):
    frames, ros1 = clip("red")[:4], kind == "ros1"
    path = write_bag(
        tmp_path / ("a.bag" if ros1 else "a"), kinect_messages(frames, ROS1 if ros1 else ROS2, "/odd/name"), kind
    )
    captures = read(next(path.glob(bare)) if bare else path)
    assert [capture.number for capture in captures] == [1, 2, 3, 4]
    for capture, frame in zip(captures, frames, strict=True):
        assert np.array_equal(capture.frame.color, frame.color) and np.array_equal(capture.frame.depth, frame.depth)
        assert (capture.frame.stamp, capture.frame.depth_intrinsics) == (frame.stamp, frame.depth_intrinsics)


def test_one_of_two_cameras_is_read_with_its_own_depth(tmp_path):
    both = [*kinect_messages(clip("red")[:2], prefix="/left"), *kinect_messages(clip("yellow")[10:12], prefix="/right")]
    path = write_bag(tmp_path / "a", both)
    assert np.array_equal(read(path, color_topic="/right/image_raw")[0].frame.depth, clip("yellow")[10].depth)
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
def test_other_bags_that_are_cut_short_are_refused(tmp_path, kind):
    store, name = (ROS1, "a.bag") if kind == "ros1" else (ROS2, "a")
    path = write_bag(tmp_path / name, kinect_messages(clip("red")[:6], store), kind)
    file = path if path.is_file() else next(path.glob("*.db3"))
    cut = file.read_bytes()[: file.stat().st_size // 2]
    file.write_bytes(cut)
    with pytest.raises(InputError, match="cannot read the bag"):
        read(path)
    assert file.read_bytes() == cut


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
    assert [(c.number, c.frame.depth is not None) for c in captures] == [(1, False), (2, True), (4, True), (5, True)]
    assert np.array_equal(captures[2].frame.depth * 5, cv2.imread(str(folder / "3.png"), -1))


def test_a_video_is_colour_only(tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "v.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 8, (640, 480))
    for frame in clip("red")[14:17]:
        video.write(frame.color[..., ::-1].copy())
    video.release()
    captures = read(tmp_path / "v.avi")
    assert [c.frame.stamp for c in captures] == pytest.approx([0, 0.125, 0.25]) and captures[0].frame.depth is None
    assert np.abs(captures[0].frame.color.astype(int) - clip("red")[14].color).mean() < 4
