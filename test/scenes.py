"""Clips of the simulated demo recording, and ways to change and play them."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from benchmarks.scenes import DEMO, demo_frames, registered
from reid_ros.pipeline import Pipeline
from reid_ros.recordings.reading import open_recording
from reid_ros.settings import Settings

ROOT = Path(__file__).parents[1]
RATE = 8
CLIPS = {
    "empty": slice(0, 1),
    "red": slice(2, 35),  # left to right, 1.83 m tall
    "yellow": slice(36, 65),  # right to left
    "crossing": slice(65, 100),  # two more, who cross
    "both_back": slice(101, 158),
    "stranger": slice(158, 240),  # the two who crossed, and a fifth
}
frames = cache(demo_frames)


def clip(name):
    return frames()[CLIPS[name]]


@cache
def fixture(name):
    """turning: one person at twelve headings, then with one arm up, and with both.

    coat_rack: one frame.
    """
    return [
        capture.frame
        for capture in open_recording(ROOT / "test/fixtures" / name, Settings().camera)
    ]


def truth():
    """Rows of frame, person, x, y, z, height."""
    return np.loadtxt(DEMO / "gt/truth.txt", delimiter=",")


def mirrored(frame):
    frame = registered(frame)
    lens = replace(frame.intrinsics, cx=frame.color.shape[1] - 1 - frame.intrinsics.cx)
    return replace(
        frame, color=cv2.flip(frame.color, 1), depth=cv2.flip(frame.depth, 1), intrinsics=lens
    )


class Stage:
    """A pipeline with a clock, fed one clip after another."""

    def __init__(self, overrides=None, pipeline=None):
        self.pipeline, self.time = pipeline or Pipeline(Settings.load(None, overrides)), 100.0
        self.people, self.decisions, self.events = [], [], []

    def step(self, frame, seconds=1 / RATE):
        self.time += seconds
        people = self.pipeline.step(replace(frame, stamp=self.time))
        self.people += people
        self.decisions += self.pipeline.decisions
        self.events += self.pipeline.events
        return people

    def play(self, frames, rate=RATE):
        """The ids that were given, in order of appearance."""
        ids = [person.person_id for frame in frames for person in self.step(frame, 1 / rate)]
        return list(dict.fromkeys(filter(None, ids)))

    def pause(self, seconds):
        self.play(clip("empty") * round(2 * seconds), 2)
