"""The simulated frames as other cameras would have taken them."""

from dataclasses import replace

import cv2
import numpy as np

from benchmarks.scenes import registered
from reid_ros.camera.lens import Intrinsics


def about(axis, degrees):
    return cv2.Rodrigues(np.eye(3)[axis] * np.radians(degrees))[0]


def rays_of(lens, size):
    """By OpenCV, so that the product's own lens is not its own judge."""
    pixels = np.dstack(np.meshgrid(*map(np.arange, size))).reshape(-1, 1, 2).astype(float)
    undistort = (cv2.fisheye if lens.fisheye else cv2).undistortPoints
    plane = undistort(pixels, lens.matrix, np.array(lens.distortion or (0.0,) * 4))
    return np.dstack([plane.reshape(*size[::-1], 2), np.ones(size[::-1])])


def through(frames, rotation=None, lens=None, size=(640, 480)):
    """From the same place. `rotation` takes points from the old optical frame to the new."""
    lens = lens or frames[0].intrinsics
    old = rays_of(lens, size) @ (np.eye(3) if rotation is None else rotation)
    ahead = np.maximum(old[..., 2], 1e-3)
    sources = ((old / ahead[..., None]) @ frames[0].intrinsics.matrix.T)[..., :2].astype(np.float32)
    for frame in map(registered, frames):
        color = cv2.remap(frame.color, sources, None, cv2.INTER_LINEAR, borderValue=(110, 110, 110))
        depth = (cv2.remap(frame.depth, sources, None, cv2.INTER_NEAREST) / ahead).clip(0, 65535)
        yield replace(frame, color=color, depth=depth.astype(np.uint16), intrinsics=lens)


def rolled(frames, degrees):
    """Anticlockwise, so that the image must be turned clockwise by as much."""
    size = (480, 640) if degrees % 180 == 90 else (640, 480)
    lens = Intrinsics(526.6, 526.6, (size[0] - 1) / 2, (size[1] - 1) / 2)
    return list(through(frames, about(2, -degrees), lens, size))


def depth_from(frame, pose, lens, size):
    """What a depth camera at `pose` in the colour frame would measure."""
    frame = registered(frame)
    points = (rays_of(frame.intrinsics, frame.size) * frame.depth[..., None] / 1000)[
        frame.depth > 0
    ]
    points = (points - pose[:3, 3]) @ pose[:3, :3]
    points = points[np.argsort(-points[:, 2])]
    columns, rows, _ = (points / points[:, 2:] @ lens.matrix.T).round().astype(int).T
    inside = (columns >= 0) & (columns < size[0]) & (rows >= 0) & (rows < size[1])
    depth = np.zeros(size[::-1], np.uint16)
    depth[rows[inside], columns[inside]] = 1000 * points[inside, 2]
    return depth
