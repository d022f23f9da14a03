"""Plain video files: colour only."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from reid_ros.camera.frame import Frame
from reid_ros.errors import InputError
from reid_ros.recordings.source import Recording
from reid_ros.streams.stream import Capture


class Video(Recording):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        video = self._open()
        self.length = max(int(video.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
        self._period = 1 / (video.get(cv2.CAP_PROP_FPS) or 30)

    def _open(self) -> cv2.VideoCapture:
        video = cv2.VideoCapture(str(self.path.resolve()), cv2.CAP_FFMPEG)
        # FFmpeg would draw a text file as ANSI art.
        if not video.isOpened() or int(video.get(cv2.CAP_PROP_FOURCC)) == cv2.VideoWriter_fourcc(*"ansi"):
            raise InputError(f"{self.path} is not a bag, a TUM folder or a video that can be read")
        return video

    def undecoded(self) -> Iterator[Callable[[], Capture]]:
        video, stamp = self._open(), -self._period
        for number in count(1):
            more, image = video.read()
            if not more:
                return
            shown = video.get(cv2.CAP_PROP_POS_MSEC) / 1000
            stamp = shown if shown > stamp else stamp + self._period
            yield partial(_capture, number, stamp, image)


def _capture(number: int, stamp: float, bgr: np.ndarray) -> Capture:
    return Capture(Frame(stamp, cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)), number, stamp)
