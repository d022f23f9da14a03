"""One person for as long as the camera keeps them in sight."""

from collections import deque
from math import isnan, nan

import numpy as np

from reid_ros.people.body import Body
from reid_ros.people.motion import Motion
from reid_ros.people.realness import NAMED, SHOWN

BOX_NOISE = 0.09  # metres by which a box's sides jitter, with arms and legs
POSITION_NOISE = 0.05
HEIGHTS = 60  # the latest measurements, of which the height is a percentile
STRIDE = 0.75  # people dip as they stride or look down, so their height is above the median
STEP = 0.03  # of a box's height: less is jitter
SLIVER = 0.3  # width to height
EDGE = 0.02  # of the image's size: a box this near to the border touches it


class Track:
    def __init__(self, track_id: int, body: Body, now: float, pose: np.ndarray | None) -> None:
        self.id = track_id
        self.body = body
        self.started = self.seen = self.detected = now
        self._origin = body.box
        self.credit = 0.0  # see realness.py
        self.confirmed = False
        self.contested = False  # since its last view, it may have been mistaken for someone else
        self.missed = 0.0  # seconds for which it should have been seen, and was not
        self.image = Motion(np.append(body.box, body.distance), now, BOX_NOISE)  # the box, and the distance
        self.world: Motion | None = None
        self.height = nan
        self._heights: deque[float] = deque(maxlen=HEIGHTS)
        self._border_heights = np.zeros(2)  # sum and count
        self._measure(body, now, pose)

    @property
    def sure(self) -> bool:
        """Whether it is surely a person, and so may be named."""
        return self.credit >= NAMED

    @property
    def stayed(self) -> bool:
        """Whether its box has had time to shift or grow, and has not. Being uncovered moves one side only."""
        left, top, right, bottom = np.abs(self.body.box - self._origin).tolist()
        shift = max(min(left, right), min(top, bottom))
        return self.detected > self.started and shift <= STEP * (self._origin[3] - self._origin[1])

    def add_credit(self, credit: float) -> None:
        self.credit = max(self.credit + credit, -NAMED)
        self.confirmed = self.credit >= SHOWN or (self.confirmed and self.credit > 0)

    def update(self, body: Body, now: float, pose: np.ndarray | None, detected: bool) -> None:
        measured = np.append(body.box, body.distance)
        if isnan(self.image.position[4]):
            self.image.position[4] = body.distance
        surprise = measured - self.image.predicted(now)
        surprise[4] = 0.0 if isnan(surprise[4]) else surprise[4]
        left, top, right, bottom, away = surprise.tolist()
        # Arms, legs and occlusion move the sides back and forth; only their common movement lasts.
        across = (left + right) / 2
        down = min(top, bottom, key=abs)
        self.image.update(surprise, now, BOX_NOISE, lasting=np.array([across, down, across, down, away]))
        if isnan(body.distance):
            self.image.position[4] = nan
        self.body = body
        self.seen = now
        if detected:
            self.detected = now
            self.missed = 0.0
        self._measure(body, now, pose)

    def coast(self, box: np.ndarray, now: float) -> None:
        """Shows it where it should be, without learning anything from that."""
        self.body = Body(box, self.body.score)
        self.seen = now

    def _measure(self, body: Body, now: float, pose: np.ndarray | None) -> None:
        if not isnan(body.position[0]):
            position = body.position if pose is None else pose[:3, :3] @ body.position + pose[:3, 3]
            if self.world:
                self.world.update(position - self.world.predicted(now), now, POSITION_NOISE)
            else:
                self.world = Motion(position, now, POSITION_NOISE)
        if not isnan(body.height):
            self._heights.append(body.height)
            self.height = sorted(self._heights)[int(STRIDE * len(self._heights))]
        if not isnan(body.border_height):
            self._border_heights += (body.border_height, 1)

    def leaving(self, bounds: np.ndarray) -> bool:
        """Whether it was last seen on its way out of the image, by a side or the bottom."""
        left, top, right, bottom = self.body.box.tolist()
        width, height = bounds[:2].tolist()
        across, down = self.image.velocity[:2].tolist()
        brisk = EDGE * width  # pixels a second
        # The last sliver of someone hardly moves, so it is enough that it does not come back in.
        outwards = -brisk if right - left < SLIVER * (bottom - top) else brisk
        sideways = (left < EDGE * width and across < -outwards) or (right > (1 - EDGE) * width and across > outwards)
        return sideways or (bottom > (1 - EDGE) * height and down > 3 * brisk)

    def forget_height(self) -> None:
        self._heights.clear()
        self.height = nan

    def height_by(self, measure: str) -> float:
        """The height that rules people out: stature, or γ of Møgelmose 2015, equation 5."""
        if measure == "border":
            total, count = self._border_heights.tolist()
            return total / count if count else nan
        return self.height
