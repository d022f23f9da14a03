"""People as rigid frames, with x forward and z up, for TF and for poses."""

from dataclasses import dataclass
from math import isnan

import cv2
import numpy as np

from reid_ros.people.body import TORSO_BAND, USUAL_HEIGHT
from reid_ros.person import Person
from reid_ros.session import Result

# Metres.
CROWN_ABOVE = sum(TORSO_BAND) / 2  # the position, which is the torso's centre
HEAD_ABOVE = CROWN_ABOVE - 0.12
HIPS_ABOVE = -0.25
BODY_WIDTH = 0.5
WALKING = 0.3  # m/s, from which someone faces the way that they go


@dataclass(frozen=True)
class Placement:
    """A position, and axes as the columns of a matrix."""

    position: np.ndarray
    axes: np.ndarray

    def raised(self, metres: float) -> "Placement":
        """Along its own z."""
        return Placement(self.position + metres * self.axes[:, 2], self.axes)

    @property
    def quaternion(self) -> list[float]:
        """x, y, z and w."""
        turn = cv2.Rodrigues(self.axes)[0].ravel()
        half = float(np.sqrt(turn @ turn)) / 2
        return [*(turn * np.sinc(half / np.pi) / 2).tolist(), float(np.cos(half))]


def _facing(position: np.ndarray, direction: np.ndarray, up: np.ndarray) -> Placement:
    forward = direction - (direction @ up) * up
    if forward @ forward < 1e-9:  # right above or below the camera
        return _facing(position, np.roll(up, 1) * (1, -1, 1), up)
    a, b, c = up.tolist()
    x, y, z = (forward / np.sqrt(forward @ forward)).tolist()
    axes = [(x, b * z - c * y, a), (y, c * x - a * z, b), (z, a * y - b * x, c)]
    return Placement(position, np.array(axes))


def _line_of_sight(result: Result, person: Person) -> np.ndarray:
    pose = result.capture.frame.pose if result.capture else None
    return np.array(person.position) - (0 if pose is None else pose[:3, 3])


def body_placement(result: Result, person: Person) -> Placement:
    """At the torso. It faces the way that they walk, and the camera when they stand."""
    velocity = np.array(person.velocity)
    walking = velocity @ velocity > WALKING**2
    direction = velocity if walking else -_line_of_sight(result, person)
    return _facing(np.array(person.position), direction, np.array(result.up))


def target_placement(result: Result) -> Placement | None:
    """It faces away from the camera, as a robot that goes there would.

    None if there is no place.
    """
    person = result.target.person
    if not (person and result.target.reachable):
        return None
    return _facing(np.array(person.position), _line_of_sight(result, person), np.array(result.up))


def extent(person: Person) -> tuple[float, float]:
    """How far the middle of someone's whole body is above their position, and its height."""
    height = USUAL_HEIGHT if isnan(person.height) else person.height
    return CROWN_ABOVE - height / 2, height
