"""One person for as long as the camera keeps them in sight."""

from collections import deque
from math import exp, isnan, nan

import numpy as np

from reid_ros.people.body import Body
from reid_ros.people.motion import Motion

STEADY_FOR = 0.7  # seconds over which a velocity still says where someone will be
SMOOTHING = 0.12  # seconds
SLIVER = 0.3  # width to height


class Track:
    def __init__(self, track_id: int, body: Body, now: float, pose: np.ndarray | None) -> None:
        self.id, self.body, self.score = track_id, body, body.score
        self.started = self.seen = self.detected = now
        self.clear = now  # when a detection last reached the threshold
        self.detections, self.confirmed = 1, False
        self.sure = False  # some detection has left no doubt that it is a person
        self.contested = -np.inf  # when it could last have been mistaken for someone else
        self.motion: Motion | None = None
        self._drift = np.zeros(5)  # of the box's corners and the distance, a second
        self._heights: deque[float] = deque(maxlen=60)
        self.height = nan
        self._border_heights = np.zeros(2)  # sum and count
        self._measure(body, now, pose)

    def predicted(self, now: float) -> np.ndarray:
        """The box and the distance."""
        ahead = STEADY_FOR * (1 - exp((self.seen - now) / STEADY_FOR))
        state = np.append(self.body.box, self.body.distance) + self._drift * ahead
        state[4] = max(state[4], 0.3)
        return state

    def update(self, body: Body, now: float, pose: np.ndarray | None, detected: bool) -> None:
        if (dt := now - self.seen) > 0:
            shift = (body.box - self.body.box) / dt
            closing = (body.distance - self.body.distance) / dt
            # Arms and legs move the sides back and forth; only the common movement lasts.
            across, down = (shift[0] + shift[2]) / 2, min(shift[1], shift[3], key=abs)
            drift = np.array([across, down, across, down, 0.0 if isnan(closing) else min(max(closing, -2), 2)])
            self._drift += (drift - self._drift) * (1 - exp(-dt / SMOOTHING))
        self.body, self.seen = body, now
        if detected:
            self.detected, self.detections = now, self.detections + 1
            self.score += (body.score - self.score) / min(self.detections, 4)
        self._measure(body, now, pose)

    def _measure(self, body: Body, now: float, pose: np.ndarray | None) -> None:
        if not isnan(body.position[0]):
            position = body.position if pose is None else pose[:3, :3] @ body.position + pose[:3, 3]
            if self.motion:
                self.motion.update(position, now, 0.03 + 0.01 * body.distance)
            else:
                self.motion = Motion(position, now)
        if not isnan(body.height):
            self._heights.append(body.height)
            # People dip as they stride or look down, so their height is above the median.
            self.height = sorted(self._heights)[int(0.65 * len(self._heights))]
        if not isnan(body.border_height):
            self._border_heights += (body.border_height, 1)

    def leaving(self, bounds: np.ndarray) -> bool:
        """Whether it was last seen on its way out of the image, by a side or the bottom."""
        (left, top, right, bottom), (width, height) = self.body.box.tolist(), bounds[:2].tolist()
        across, down, brisk = self._drift[0], self._drift[1], 0.03 * width
        # The last sliver of someone hardly moves, so it is enough that it does not come back in.
        outwards = -brisk if right - left < SLIVER * (bottom - top) else brisk
        sideways = (left < 0.02 * width and across < -outwards) or (right > 0.98 * width and across > outwards)
        return bool(sideways or (bottom > 0.98 * height and down > 2 * brisk))

    def forget_height(self) -> None:
        self._heights.clear()
        self.height = nan

    def height_by(self, measure: str) -> float:
        """The height that rules people out: stature, or γ of Møgelmose 2015, equation 5."""
        if measure == "border":
            total, count = self._border_heights.tolist()
            return total / count if count else nan
        return self.height
