"""Inputs that nothing was tuned on, made from the demo recording.

30 Hz, larger images, and crowds.
"""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from reid_ros.camera.frame import Frame, Intrinsics
from reid_ros.camera.registration import reproject
from reid_ros.recordings.reading import open_recording
from reid_ros.settings import Settings

DEMO = Path(__file__).parents[1] / "demo/recording"
THREE_PEOPLE = slice(188, 208)


def demo_frames() -> list[Frame]:
    return [capture.frame for capture in open_recording(DEMO, Settings().camera)]


def there_and_back(frames: list[Frame]) -> list[Frame]:
    return frames + frames[-2:0:-1]


def registered(frame: Frame) -> Frame:
    assert frame.depth is not None and frame.intrinsics and frame.depth_intrinsics
    depth = reproject(
        frame.depth, frame.depth_intrinsics, frame.intrinsics, frame.size, frame.depth_to_color
    )
    return replace(frame, depth=depth, depth_intrinsics=None)


def full_hd(frame: Frame) -> Frame:
    """1920×1080 colour, with 640×576 depth that is not registered."""
    assert frame.depth is not None and frame.intrinsics and frame.depth_intrinsics
    color = cv2.copyMakeBorder(
        cv2.resize(frame.color, (1440, 1080)), 0, 0, 240, 240, cv2.BORDER_REPLICATE
    )
    lens = frame.intrinsics.scaled(2.25, 2.25)
    other = frame.depth_intrinsics.scaled(2, 2)
    depth = cv2.copyMakeBorder(
        cv2.resize(frame.depth, (640, 480), interpolation=cv2.INTER_NEAREST),
        48,
        48,
        0,
        0,
        cv2.BORDER_CONSTANT,
    )
    return Frame(
        frame.stamp, color, depth, replace(lens, cx=lens.cx + 240), replace(other, cy=other.cy + 48)
    )


def crowd(frame: Frame) -> Frame:
    """The middle of the scene four times over, each with its colours changed.

    Up to twelve people.
    """
    frame = registered(frame)
    assert frame.depth is not None and frame.intrinsics
    colors = [
        frame.color[:, 50:590, order] for order in ([0, 1, 2], [2, 0, 1], [1, 2, 0], [2, 1, 0])
    ]
    lens = Intrinsics(frame.intrinsics.fx, frame.intrinsics.fy, 1080, frame.intrinsics.cy)
    return Frame(frame.stamp, np.hstack(colors), np.hstack([frame.depth[:, 50:590]] * 4), lens)
