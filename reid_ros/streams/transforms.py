"""Keeps TF, live and from bags alike, and says where one frame was in another."""

import threading
from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from reid_ros.errors import InputError
from reid_ros.streams.decode import seconds

# Seconds.
HISTORY = 5.0
STALE = 0.5  # by which the nearest transform may miss an image
PATIENCE = 0.05  # for which an image waits for a transform that is newer than it
SETBACK = 1.0  # a stamp this far in the past means that time has jumped back
MOST_FRAMES = 2000  # beyond which those that have gone quiet are dropped


def matrix_of(transform: Any) -> np.ndarray:
    """A geometry_msgs Transform as 4×4."""
    q = transform.rotation
    t = transform.translation
    numbers = np.array([q.x, q.y, q.z, q.w, t.x, t.y, t.z])
    if not (np.isfinite(numbers).all() and numbers[:4].any()):
        raise InputError("a transform on the way is not a number, or has no rotation")
    pose = np.eye(4)
    pose[:3, :3] = Rotation.from_quat(numbers[:4]).as_matrix()
    pose[:3, 3] = numbers[4:]
    return pose


def _between(first: np.ndarray, second: np.ndarray, share: float) -> np.ndarray:
    turn = cv2.Rodrigues(first[:3, :3].T @ second[:3, :3])[0]
    pose = first + share * (second - first)
    pose[:3, :3] = first[:3, :3] @ cv2.Rodrigues(share * turn)[0]
    return pose


@dataclass
class Joint:
    """A frame's recent places in its parent. They stay as messages until one is needed."""

    parent: str
    static: bool
    stamps: list[float] = field(default_factory=list)
    transforms: list[Any] = field(default_factory=list)

    def add(self, stamp: float, transform: Any) -> None:
        """After a jump back, the future must not be kept."""
        if self.static or (self.stamps and stamp < self.stamps[-1] - SETBACK):
            self.stamps.clear()
            self.transforms.clear()
        place = bisect(self.stamps, stamp)
        self.stamps.insert(place, stamp)
        self.transforms.insert(place, transform)
        old = bisect(self.stamps, stamp - HISTORY)
        del self.stamps[:old]
        del self.transforms[:old]

    def at(self, stamp: float | None) -> np.ndarray:
        """None is the latest."""
        if stamp is None or self.static:
            return matrix_of(self.transforms[-1])
        after = bisect(self.stamps, stamp)
        if 0 < after < len(self.stamps):
            start, end = self.stamps[after - 1 : after + 1]
            first, second = map(matrix_of, self.transforms[after - 1 : after + 1])
            return _between(first, second, (stamp - start) / (end - start))
        nearest = max(after - 1, 0)
        if abs(gap := stamp - self.stamps[nearest]) > STALE:
            side = "older" if gap > 0 else "newer"
            raise InputError(
                f"the transform from {self.parent} is {abs(gap):.0f} s {side} than the images"
            )
        return matrix_of(self.transforms[nearest])


class Transforms:
    """One thread may add while another looks up."""

    def __init__(self) -> None:
        self._joints: dict[str, Joint] = {}
        self._changed = threading.Condition()

    def add(self, stamped: Iterable[Any], static: bool) -> None:
        """The transforms of one TFMessage."""
        with self._changed:
            for each in stamped:
                stamp = seconds(each.header.stamp)
                self.join(each.header.frame_id, each.child_frame_id, static).add(
                    stamp, each.transform
                )
            self._changed.notify_all()

    def join(self, parent: str, child: str, static: bool) -> Joint:
        """The joint between two frames, which is new if they were not joined in that way."""
        parent = parent.lstrip("/")
        child = child.lstrip("/")
        joint = self._joints.pop(child, None)
        if not joint or (joint.parent, joint.static) != (parent, static):
            joint = Joint(parent, static)
        self._joints[child] = joint
        if len(self._joints) > MOST_FRAMES:
            moving = (name for name, each in self._joints.items() if not each.static)
            del self._joints[next(moving, next(iter(self._joints)))]
        return joint

    def lookup(
        self, target: str, source: str, stamp: float | None = None, patience: float = 0.0
    ) -> np.ndarray:
        """4×4, from source to target. Without a stamp, the latest."""
        with self._changed:
            try:
                if patience and stamp is not None:
                    self._changed.wait_for(lambda: self._reaches(target, source, stamp), patience)
                up, down = self._path(target, source)
                return np.linalg.inv(_chained(down, stamp)) @ _chained(up, stamp)
            except InputError as error:
                raise InputError(f"no transform from {source} to {target}: {error}") from error

    def _reaches(self, target: str, source: str, stamp: float) -> bool:
        up, down = self._path(target, source)
        return all(joint.static or joint.stamps[-1] >= stamp for joint in up + down)

    def _ancestry(self, frame: str) -> list[str]:
        line = [frame.lstrip("/")]
        while (joint := self._joints.get(line[-1])) and joint.parent not in line:
            line.append(joint.parent)
        return line

    def _path(self, target: str, source: str) -> tuple[list[Joint], list[Joint]]:
        """The joints from the source up to the two frames' common ancestor, and from the target."""
        lines = self._ancestry(source), self._ancestry(target)
        common = next((frame for frame in lines[0] if frame in lines[1]), None)
        if common is None:
            raise InputError("TF does not connect them")
        up, down = ([self._joints[name] for name in line[: line.index(common)]] for line in lines)
        return up, down


def _chained(joints: list[Joint], stamp: float | None) -> np.ndarray:
    pose = np.eye(4)
    for joint in joints:
        pose = joint.at(stamp) @ pose
    return pose
