"""Opens whatever kind of recording a path holds."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from reid_ros.errors import InputError
from reid_ros.recordings.source import Recording
from reid_ros.recordings.tum import TumFolder
from reid_ros.recordings.video import Video
from reid_ros.settings import CameraSettings
from reid_ros.streams.stream import Capture

BAGS, VIDEOS = (".mcap", ".db3", ".bag"), (".avi", ".mp4", ".mkv", ".mov", ".webm")


def open_recording(path: Path, camera: CameraSettings) -> Recording:
    if not path.exists():
        raise InputError(f"no such file or folder: {path}")
    if path.name in ("metadata.yaml", "rgb.txt"):
        path = path.parent
    if (path / "rgb.txt").is_file():
        return TumFolder(path, camera.depth_topic != "none")
    inside = sorted(path.iterdir()) if path.is_dir() else []
    if (not inside and path.suffix in BAGS) or any(
        f.suffix in (*BAGS[:2], ".zstd") or f.name == "metadata.yaml" for f in inside
    ):
        from reid_ros.recordings.bag import Bag  # rosbags is slow to import

        return Bag(path, camera)
    if path.is_file():
        return Video(path)
    if len(only := [file for file in inside if file.suffix in (*VIDEOS, ".bag")]) == 1:
        return open_recording(only[0], camera)
    raise InputError(f"{path} is not a recording: it has no rgb.txt, no bag files, and not exactly one video")


def read_ahead(captures: Iterable[Capture]) -> Iterator[Capture]:
    """Decodes the next frames on another core while this one is used."""
    stream = iter(captures)
    with ThreadPoolExecutor(1) as pool:
        ahead = deque(pool.submit(next, stream, None) for _ in range(4))
        while capture := ahead.popleft().result():
            ahead.append(pool.submit(next, stream, None))
            yield capture
