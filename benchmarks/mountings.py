"""What a change of camera does to heights, and depth whose calibration is off."""

from collections import defaultdict
from dataclasses import replace
from math import isnan, nan
from pathlib import Path

import numpy as np

from benchmarks.following import who_is
from reid_ros.camera.frame import beside
from reid_ros.camera.registration import reproject
from reid_ros.evaluation.labels import Labels
from reid_ros.pipeline import Pipeline
from reid_ros.recordings.reading import open_recording
from reid_ros.settings import Settings
from reid_ros.streams.drivers import BASELINES, KINECT_COLOR, KINECT_DEPTH


def heights(recording: Path, settings: Settings) -> dict[int, float]:
    """The median of what is published for each labelled person."""
    labels = Labels.beside(recording)
    pipeline = Pipeline(settings)
    published = defaultdict(list)
    for capture in open_recording(recording, settings.camera):
        for person in pipeline.step(capture.frame):
            who = who_is(person, labels.people(capture.number))
            if who and not isnan(person.height):
                published[who].append(person.height)
    return {who: float(np.median(values)) for who, values in published.items()}


def largest_gap(one: dict[int, float], other: dict[int, float]) -> float:
    """Metres, among those who were measured in both."""
    return max((abs(one[who] - other[who]) for who in one.keys() & other.keys()), default=nan)


def miscalibrated(recording: Path, error: tuple[int, int], settings: Settings) -> np.ndarray:
    """MOT rows, with depth as a Kinect sends it and its centre misstated by `error` pixels."""
    pipeline = Pipeline(settings)
    zoom = KINECT_DEPTH[2] / KINECT_COLOR[2]
    to_depth = beside(-BASELINES["kinect_depth"])
    rows = []
    for capture in open_recording(recording, settings.camera):
        frame = capture.frame
        assert frame.intrinsics and frame.depth is not None
        lens = frame.intrinsics
        true = replace(lens, fx=lens.fx * zoom, fy=lens.fy * zoom)
        stated = replace(true, cx=true.cx + error[0], cy=true.cy + error[1])
        depth = reproject(frame.depth, lens, true, frame.size, to_depth)
        for person in pipeline.step(replace(frame, depth=depth, depth_intrinsics=stated)):
            rows.append([capture.number, person.person_id or -1, *person.box])
    return np.array(rows)
