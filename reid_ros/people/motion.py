"""The motion model: how far to trust a prediction, and how far a measurement corrects it."""

from dataclasses import dataclass
from math import exp

import numpy as np

SPEED = 0.75  # m/s: the deviation of a person's velocity along one axis
STEADY_FOR = 1.6  # seconds over which a velocity lasts


def travel_time(seconds: float) -> float:
    """For how long of those seconds a velocity, which fades, carries someone."""
    return STEADY_FOR * (1 - exp(-seconds / STEADY_FOR))


@dataclass(frozen=True)
class Spread:
    """A Kalman filter's covariance of position and velocity, in metres.

    All axes are alike, so they share it.
    """

    position: float
    both: float = 0.0
    velocity: float = SPEED**2

    def after(self, seconds: float) -> "Spread":
        """Velocity decays and is renewed at random, so a long absence has a realistic spread."""
        kept = exp(-seconds / STEADY_FOR)
        travel = travel_time(seconds)
        wander = SPEED**2 * STEADY_FOR * (2 * seconds - travel * (3 - kept))
        return Spread(
            self.position + 2 * travel * self.both + travel**2 * self.velocity + wander,
            kept * (self.both + travel * self.velocity) + SPEED**2 * travel * (1 - kept),
            kept**2 * self.velocity + SPEED**2 * (1 - kept**2),
        )


class Motion:
    """Any vector that moves with a person."""

    def __init__(self, position: np.ndarray, now: float, noise: float) -> None:
        self.position = position
        self.velocity = np.zeros_like(position)
        self.time = now
        self.updates = 0
        self._spread = Spread(noise**2)

    def predicted(self, now: float) -> np.ndarray:
        """Where it should be by now."""
        return self.position + self.velocity * travel_time(now - self.time)

    def deviation(self, now: float, noise: float) -> float:
        """Of a measurement from the prediction, in metres."""
        return (self._spread.after(now - self.time).position + noise**2) ** 0.5

    def update(
        self, surprise: np.ndarray, now: float, noise: float, lasting: np.ndarray | None = None
    ) -> None:
        """`surprise` is the measurement less the prediction; `lasting` is its real movement."""
        spread = self._spread.after(now - self.time)
        total = spread.position + noise**2
        gain = spread.position / total
        self.position = self.predicted(now) + gain * surprise
        self.velocity = self.velocity * exp((self.time - now) / STEADY_FOR)
        self.velocity += spread.both / total * (surprise if lasting is None else lasting)
        self._spread = Spread(
            spread.position * (1 - gain),
            spread.both * (1 - gain),
            spread.velocity - spread.both**2 / total,
        )
        self.time = now
        self.updates += 1
