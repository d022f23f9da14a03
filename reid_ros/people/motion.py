"""Position and velocity from noisy positions."""

import numpy as np

ACCELERATION = 1.2  # m²/s³: how briskly people change their velocity
FIRST_SPEED = 1.2  # m/s, deviation


class Motion:
    """A constant-velocity Kalman filter. The three axes are alike, so they share one 2×2 covariance."""

    def __init__(self, position: np.ndarray, now: float) -> None:
        self.position, self.velocity = position, np.full(3, np.nan)
        self._time, self._covariance = now, (0.003, 0.0, FIRST_SPEED**2)

    def update(self, position: np.ndarray, now: float, noise: float) -> None:
        dt, (pp, pv, vv) = now - self._time, self._covariance
        if dt <= 0:
            return
        velocity = self.velocity if np.isfinite(self.velocity[0]) else np.zeros(3)
        pp += 2 * dt * pv + dt**2 * vv + ACCELERATION * dt**3 / 3
        pv += dt * vv + ACCELERATION * dt**2 / 2
        vv += ACCELERATION * dt
        predicted, total = self.position + velocity * dt, pp + noise**2
        surprise = position - predicted
        self.position, self.velocity = predicted + pp / total * surprise, velocity + pv / total * surprise
        self._time, self._covariance = now, (pp - pp * pp / total, pv - pp * pv / total, vv - pv * pv / total)
