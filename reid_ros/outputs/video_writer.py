"""Writes the frames as a video, with the people drawn on them."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np

from reid_ros.errors import InputError
from reid_ros.outputs.annotate import annotated
from reid_ros.session import Result

CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}


class VideoWriter:
    """One picture a frame, at the rate of the first few."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in CODECS:
            raise InputError(
                f"cannot write the video {path}: its name should end in {', '.join(CODECS)}"
            )
        self._path = path
        self._video: Any = None
        self._written = 0
        self._held: list[tuple[float, np.ndarray]] = []

    def write(self, result: Result) -> None:
        if result.capture:
            self.add(result.capture.frame.stamp, annotated(result))

    def add(self, stamp: float, rgb: np.ndarray) -> None:
        """A picture that is already drawn on."""
        self._held.append((stamp, cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)))
        if self._video or len(self._held) > 8:
            self._flush()

    def _flush(self) -> None:
        if not self._video:
            period = (
                np.median(np.diff([stamp for stamp, _ in self._held])) if len(self._held) > 1 else 1
            )
            codec = cv2.VideoWriter_fourcc(*CODECS[self._path.suffix.lower()])
            self._size = self._held[0][1].shape[1::-1]
            self._video = cv2.VideoWriter(
                str(self._path.resolve()), codec, round(1 / np.clip(period, 0.01, 2), 2), self._size
            )
        held = self._held
        self._held = []
        if not self._video.isOpened():
            raise InputError(f"cannot write the video {self._path}")
        for _, image in held:
            self._video.write(cv2.resize(image, self._size))
        self._written += len(held)

    def close(self) -> None:
        if self._held:
            self._flush()
        if self._video:
            self._video.release()
            self._video = None
            self._check()

    def _check(self) -> None:
        """OpenCV does not say when a write fails, so the last picture is read back."""
        video = cv2.VideoCapture(str(self._path.resolve()), cv2.CAP_FFMPEG)
        counted = video.get(cv2.CAP_PROP_FRAME_COUNT) >= self._written - 1
        if not (counted and video.set(cv2.CAP_PROP_POS_FRAMES, self._written - 1) and video.grab()):
            raise InputError(
                f"the video {self._path} could not be written whole: is the disk full?"
            )
