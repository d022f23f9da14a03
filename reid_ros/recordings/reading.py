"""Opens whatever kind of recording a path holds."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from reid_ros.errors import InputError
from reid_ros.recordings.source import Recording
from reid_ros.recordings.tum import TumFolder
from reid_ros.recordings.video import Video
from reid_ros.settings import CameraSettings, Settings
from reid_ros.streams.stream import Capture

log = logging.getLogger(__name__)
BAG_PARTS = (".mcap", ".db3", ".zstd")
VIDEOS = (".avi", ".mp4", ".mkv", ".mov", ".webm")
AHEAD = 4  # frames


def open_cameras(path: Path, settings: Settings) -> Sequence[Recording]:
    """One recording for each camera. Only a bag can have several."""
    if not path.exists():
        raise InputError(f"no such file or folder: {path}")
    if path.name in ("metadata.yaml", "rgb.txt"):
        path = path.parent
    if (path / "rgb.txt").is_file():
        return [TumFolder(path, settings.camera)]
    inside = sorted(path.iterdir()) if path.is_dir() else []
    bag_folder = any(file.suffix in BAG_PARTS or file.name == "metadata.yaml" for file in inside)
    if bag_folder or (path.is_file() and path.suffix in (*BAG_PARTS, ".bag")):
        from reid_ros.recordings.bag import cameras_in  # rosbags is slow to import

        return cameras_in(path, settings)
    if path.is_file():
        return [Video(path)]
    files = [file for file in inside if file.suffix.lower() in (*VIDEOS, ".bag")]
    if len(files) == 1:
        return open_cameras(files[0], settings)
    raise InputError(
        f"{path} is not a recording: it has no rgb.txt, no bag files, and not exactly one video"
    )


def open_recording(path: Path, camera: CameraSettings) -> Recording:
    """For work that needs one camera, and no poses."""
    return first_of(open_cameras(path, Settings(camera=camera)))


def first_of(recordings: Sequence[Recording]) -> Recording:
    """With a warning, if there is a choice."""
    first, *others = recordings
    if others:
        log.warning(
            "reading %s, and not %s; camera.color_topic chooses",
            first.camera,
            " or ".join(str(other.camera) for other in others),
        )
    return first


def read_ahead(captures: Iterable[Capture]) -> Iterator[Capture]:
    """Decodes the next frames on another core while this one is used."""
    stream = iter(captures)
    with ThreadPoolExecutor(1) as pool:
        ahead = deque(pool.submit(next, stream, None) for _ in range(AHEAD))
        while capture := ahead.popleft().result():
            ahead.append(pool.submit(next, stream, None))
            yield capture
