"""Plain video files: colour only."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from reid_ros.camera.frame import Frame
from reid_ros.errors import InputError
from reid_ros.recordings.source import Recording
from reid_ros.streams.stream import Capture

log = logging.getLogger(__name__)
MOST_FAILURES = 1000  # in a row; OpenCV says the same of damage as of the end
SLACK = 0.5  # seconds by which a container's idea of its length can be off


class Video(Recording):
    """Anything that FFmpeg reads."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        video = self._open()
        self.length = max(int(video.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
        self._period = 1 / (video.get(cv2.CAP_PROP_FPS) or 30)

    def _open(self) -> cv2.VideoCapture:
        video = cv2.VideoCapture(str(self.path.resolve()), cv2.CAP_FFMPEG)
        # FFmpeg would draw a text file as ANSI art.
        is_text = int(video.get(cv2.CAP_PROP_FOURCC)) == cv2.VideoWriter_fourcc(*"ansi")
        if is_text or not video.isOpened():
            with self.path.open("rb") as file:
                if file.read(8).endswith(b"ftyp"):
                    raise InputError(f"{self.path} is cut short or damaged, and has lost its index")
            raise InputError(f"{self.path} is not a bag, a TUM folder or a video that can be read")
        video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # as phones record
        return video

    def undecoded(self) -> Iterator[Callable[[], Capture]]:
        video = self._open()
        stamp = -self._period
        number = 0
        read = 0
        failures = 0
        while failures < MOST_FAILURES:
            more, image = video.read()
            if not more:
                failures += 1
                continue
            shown = video.get(cv2.CAP_PROP_POS_MSEC) / 1000
            step = shown - stamp if shown > stamp else self._period
            # Frames keep their numbers after damage, so that labels still fit.
            number += max(round(step / self._period), 1) if failures else 1
            stamp += step
            read += 1
            failures = 0
            yield partial(_capture, number, stamp, image)
        self._report_loss(read, number, stamp)

    def _report_loss(self, read: int, number: int, stamp: float) -> None:
        ends_early = (self.length - 1) * self._period - stamp > SLACK
        if read and (number > read or ends_early or self.length - read > SLACK / self._period):
            self.skipped += max(self.length, number) - read
            log.warning(
                "%s is damaged or cut short: %d of its %d frames could be read, up to %.1f s",
                self.path,
                read,
                max(self.length, number),
                stamp,
            )


def _capture(number: int, stamp: float, bgr: np.ndarray) -> Capture:
    return Capture(Frame(stamp, cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)), number, stamp)
