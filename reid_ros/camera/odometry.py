"""The camera's own motion: from its pose where that is known, and otherwise from the image."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import inf, isnan

import cv2
import numpy as np

from reid_ros.camera.change import QUIET, Change
from reid_ros.camera.scene import Scene
from reid_ros.camera.view import View

CORNERS = 30
FEWEST_CORNERS = 6
CONVINCING = 0.7  # the share of corners that must agree for no other answer to be tried
ENOUGH = 0.5  # and for the answer to be taken
AGREEMENT = 0.012  # radians within which they do
PARALLAX = 0.25  # and the share of the turn that is added to that
SHARP = 0.05  # radians between keyframes
CREEP = 0.05  # radians a second, under which a turn is left alone
SWERVE = 0.45  # radians a second, from which people cannot be followed by depth alone
SWERVES_FOR = 1.0  # seconds
LASTS = 0.25  # seconds for which a turn can be expected to go on
FAR = 10.0  # metres, for someone whose distance is unknown


@dataclass(frozen=True)
class Move:
    """How things at rest have moved, in the view's axes."""

    rotation: np.ndarray  # as a vector
    translation: np.ndarray = field(default_factory=lambda: np.zeros(3))

    @cached_property
    def matrix(self) -> np.ndarray:
        """The rotation's."""
        return cv2.Rodrigues(self.rotation)[0]

    def part(self, share: float) -> "Move":
        """What happened in that share of its time."""
        return self if share == 1 else Move(share * self.rotation, share * self.translation)

    def carry(self, view: View, state: np.ndarray) -> np.ndarray:
        """Where a box and its distance have gone."""
        left, top, right, bottom, distance = state.tolist()
        x = (left + right) / 2
        y = (top + bottom) / 2
        reach = FAR if isnan(distance) else distance
        sides = view.rays(np.array([(left, y), (x, top), (right, y), (x, bottom)]))
        sides = sides @ self.matrix.T + self.translation / reach
        (left, _), (_, top), (right, _), (_, bottom) = view.pixels(sides).tolist()
        # Behind the camera there are no pixels. Keeping the box near the image keeps it finite.
        limit = 3 * max(view.camera_size)
        left, top, right, bottom = (
            min(max(side, -limit), limit) for side in (left, top, right, bottom)
        )
        distance *= view.depth_of(sides).sum() / 4
        return np.array([left, top, max(right, left + 1), max(bottom, top + 1), distance])


class Odometer:
    """Says on every frame how the camera should have moved, and on keyframes how far that erred."""

    def __init__(self) -> None:
        self._pose: np.ndarray | None = None
        self._rate = np.zeros(3)  # radians a second
        self._expected = np.zeros(3)  # the turn since the last keyframe
        self._keyframe = -inf
        self._swerved = -inf

    def swerving(self, now: float) -> bool:
        """Whether the camera is turning fast, or lately was and may be about to again."""
        return now - self._swerved < SWERVES_FOR

    def _note(self, turn: np.ndarray, seconds: float, now: float) -> None:
        if turn @ turn > (SWERVE * seconds) ** 2:
            self._swerved = now

    def expect(self, scene: Scene, seconds: float, now: float) -> Move | None:
        """The move in the `seconds` since the last frame; None for a camera at rest."""
        before = self._pose
        self._pose = None if scene.frame.pose is None else scene.pose
        if before is not None and self._pose is not None:
            step = np.linalg.inv(self._pose) @ before
            move = Move(cv2.Rodrigues(step[:3, :3])[0].ravel(), step[:3, 3])
            self._note(move.rotation, seconds, now)
        elif seconds < LASTS and self._rate.any():
            move = Move(self._rate * seconds)
        else:
            return None
        self._expected = self._expected + move.rotation
        return move

    def correct(self, scene: Scene, change: Change | None, now: float) -> Move | None:
        """What the image shows of the move since the last keyframe, beyond what was expected."""
        expected = self._expected
        seconds = now - self._keyframe
        self._expected = np.zeros(3)
        self._rate = np.zeros(3)
        self._keyframe = now
        if self._pose is not None or not change:
            return None
        at_rest = change.unrest <= QUIET or (change.steady and not expected.any())
        turn = np.zeros(3) if at_rest else _turn(scene.view, change, expected)
        if turn is None:
            return None
        # Tracks keep up with a slow turn by themselves.
        if turn @ turn < (CREEP * seconds) ** 2:
            turn = np.zeros(3)
        self._rate = turn / seconds
        self._note(turn, seconds, now)
        return Move(turn - expected) if (turn != expected).any() else None


def _turn(view: View, change: Change, expected: np.ndarray) -> np.ndarray | None:
    """The rotation vector on which the image's corners agree, if they do."""
    best = (0.0, np.zeros(3))
    for corners, guess in _attempts(view, change, expected):
        best = max(best, _followed(view, change, corners, guess), key=lambda answer: answer[0])
        if best[0] >= CONVINCING:
            break
    return best[1] if best[0] >= ENOUGH else None


def _attempts(
    view: View, change: Change, expected: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Corners to follow, and guesses of how far they have gone; the cheapest and surest first."""
    corners = _corners(change.before, change.room.view(np.uint8))
    yield corners, np.array([expected[1] * view.lens.fx, -expected[0] * view.lens.fy]) / 2
    if change.steady:
        if expected.any():  # it may have stopped short
            yield corners, np.zeros(2)
        return
    # Corners can be followed only a little way. A sharp turn shows in the whole picture.
    window = cv2.createHanningWindow(change.room.shape[::-1], cv2.CV_32F)
    greys = (np.float32(grey - grey.mean()) for grey in (change.before, change.after))
    guess = np.array(cv2.phaseCorrelate(*greys, np.sqrt(window))[0])
    yield corners, guess
    # People can hide nearly all of the room, and a sharp turn moves them far more than they walk.
    if abs(guess[0]) > SHARP * view.lens.fx / 2:
        yield _corners(change.before, None), guess


def _corners(grey: np.ndarray, mask: np.ndarray | None) -> np.ndarray:
    corners = cv2.goodFeaturesToTrack(grey, CORNERS, qualityLevel=0.02, minDistance=6, mask=mask)
    return np.zeros((0, 1, 2), np.float32) if corners is None else corners


def _followed(
    view: View, change: Change, corners: np.ndarray, guess: np.ndarray
) -> tuple[float, np.ndarray]:
    """The share of corners that agree on a turn, and that turn. `guess` is in their pixels."""
    if len(corners) < FEWEST_CORNERS:
        return 0.0, np.zeros(3)
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        change.before,
        change.after,
        corners,
        corners + np.float32(guess),
        winSize=(9, 9),
        maxLevel=2,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    found = found[:, 0] > 0
    if np.count_nonzero(found) < FEWEST_CORNERS:
        return 0.0, np.zeros(3)
    flow = _angles(view, moved[found, 0]) - _angles(view, corners[found, 0])
    across, down = np.sort(flow, axis=0)[len(flow) // 2].tolist()
    errors = np.hypot(flow[:, 0] - across, flow[:, 1] - down)
    agreeing = np.count_nonzero(errors < AGREEMENT + PARALLAX * np.hypot(across, down))
    support = agreeing / len(flow) if agreeing >= FEWEST_CORNERS else 0.0
    return support, np.array([-down, across, 0.0])


def _angles(view: View, corners: np.ndarray) -> np.ndarray:
    """Bearings and elevations, in which a turn is much the same shift all over the image."""
    x, y, z = view.rays((2 * corners + 1) / view.scale[:2] - 0.5).T
    return np.stack([np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))], 1)
