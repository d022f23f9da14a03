"""One person for as long as the camera keeps them in sight."""

from collections import deque
from math import isnan, nan

import numpy as np

from reid_ros.camera.odometry import Move
from reid_ros.camera.view import View
from reid_ros.people.body import Body
from reid_ros.people.motion import Motion
from reid_ros.people.realness import NAMED, SHOWN

BOX_NOISE = 0.09  # metres by which a box's sides jitter, with arms and legs
POSITION_NOISE = 0.05  # metres
HEIGHTS = 60  # the latest measurements, of which the height is a percentile
STRIDE = 0.75  # people dip as they stride or look down, so their height is above the median
STEP = 0.03  # of a box's height: less is jitter
SLIVER = 0.3  # width to height
SWUNG_OUT = 0.25  # of a box's width
EDGE = 0.02  # of the image's size: a box this near to the border touches it


class Track:
    """Times are seconds on the pipeline's clock."""

    def __init__(self, track_id: int, body: Body, now: float) -> None:
        self.id = track_id
        self.body = body
        self.started = now
        self.seen = now
        self.detected = now
        self.credit = 0.0  # see realness.py
        self.confirmed = False
        self.contests = 0  # how often it may have been mistaken for someone else
        self.missed = 0.0  # seconds for which it should have been seen, and was not
        self.image = Motion(_state(body), now, BOX_NOISE)  # the box, and the distance
        self.world: Motion | None = None
        self.height = nan
        self._origin = body.box
        self._heights: deque[float] = deque(maxlen=HEIGHTS)
        self._border_total = 0.0
        self._border_count = 0
        self._measure(body, now)

    @property
    def sure(self) -> bool:
        """Whether it is surely a person, and so may be named."""
        return self.credit >= NAMED

    @property
    def stayed(self) -> bool:
        """Whether its box has had time to shift or grow, and has not."""
        left, top, right, bottom = np.abs(self.body.box - self._origin).tolist()
        shift = max(min(left, right), min(top, bottom))  # being uncovered moves one side only
        jitter = STEP * (self._origin[3] - self._origin[1])
        return self.detected > self.started and shift <= jitter

    @property
    def border_height(self) -> float:
        """γ of Møgelmose 2015, equation 5."""
        return self._border_total / self._border_count if self._border_count else nan

    def depth_flickers(self, body: Body) -> bool:
        """Whether this body loses its depth, or regains it. Its first depth does not count."""
        return self.world is not None and isnan(self.image.position[4]) != isnan(body.distance)

    def add_credit(self, credit: float) -> None:
        """Counts evidence that it is a person, or that it is not."""
        self.credit = max(self.credit + credit, -NAMED)
        self.confirmed = self.credit >= SHOWN or (self.confirmed and self.credit > 0)

    def carry(self, view: View, move: Move) -> None:
        """Keeps it where it is in the room, as the camera moves."""
        shift = move.carry(view, self.image.position) - self.image.position
        self.image.position = self.image.position + shift
        outline = self.body.outline
        self.body = Body(
            self.body.box + shift[:4],
            self.body.score,
            distance=self.body.distance + shift[4],
            outline=None if outline is None else outline + shift[:4],
        )

    def update(self, body: Body, now: float, detected: bool) -> None:
        """Takes a measurement: from the detector, or from following its depth."""
        if isnan(self.image.position[4]):
            self.image.position[4] = body.distance
        surprise = _state(body) - self.image.predicted(now)
        if isnan(surprise[4]):
            surprise[4] = 0.0
        left, top, right, bottom, away = surprise.tolist()
        # Arms, legs and occlusion move the sides back and forth; only their common movement lasts.
        across = (left + right) / 2
        down = min(top, bottom, key=abs)
        lasting = np.array([across, down, across, down, away])
        self.image.update(surprise, now, BOX_NOISE, lasting)
        if isnan(body.distance):
            self.image.position[4] = nan
        self.body = body
        self.seen = now
        if detected:
            self.detected = now
            self.missed = 0.0
        self._measure(body, now)

    def coast(self, box: np.ndarray, now: float) -> None:
        """Shows it where it should be, without learning anything from that."""
        self.body = Body(box, self.body.score)
        self.seen = now

    def _measure(self, body: Body, now: float) -> None:
        if body.position is not None and self.world:
            self.world.update(body.position - self.world.predicted(now), now, POSITION_NOISE)
        elif body.position is not None:
            self.world = Motion(body.position, now, POSITION_NOISE)
        if not isnan(body.height):
            self._heights.append(body.height)
            self.height = sorted(self._heights)[int(STRIDE * len(self._heights))]
        if not isnan(body.border_height):
            self._border_total += body.border_height
            self._border_count += 1

    def leaving(self, view: View) -> bool:
        """Whether it was last seen on its way out of the image, by a side or the bottom."""
        left, top, right, bottom = self.body.box.tolist()
        first, _, last, lowest = view.limits(self.body.box).tolist()
        width, height = view.bounds[:2].tolist()
        if max(-left, right - width) > SWUNG_OUT * (right - left):
            return False  # the camera has turned away, and may turn back
        across, down = self.image.velocity[:2].tolist()
        brisk = EDGE * width  # pixels a second
        # The last sliver of someone hardly moves, so it is enough that it does not come back in.
        outwards = -brisk if right - left < SLIVER * (bottom - top) else brisk
        by_left = left < first + EDGE * width and across < -outwards
        by_right = right > last - EDGE * width and across > outwards
        by_bottom = bottom > lowest - EDGE * height and down > 3 * brisk
        return by_left or by_right or by_bottom

    def forget_height(self) -> None:
        """For a track that has jumped to someone else."""
        self._heights.clear()
        self.height = nan


def _state(body: Body) -> np.ndarray:
    return np.array([*body.box.tolist(), body.distance])
