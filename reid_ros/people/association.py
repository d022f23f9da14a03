"""Which detection continues which track."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from reid_ros.people.body import Body
from reid_ros.people.boxes import iou
from reid_ros.people.track import Track

# For tracks, and bodies by index: the log odds from appearance that each pair is one person.
Likeness = Callable[[Sequence[Track], Sequence[int]], np.ndarray]
FASTEST = 3.0  # m/s
WORST = 5.0  # the cost above which a detection is someone else
IMPOSSIBLE = 99.0
OBVIOUS, RIVAL = 0.5, 3.0


def motion_cost(tracks: Sequence[Track], bodies: Sequence[Body], now: float, focal: float) -> np.ndarray:
    """Roughly a negative log likelihood, tracks × bodies. It works in metres, so one rule serves every frame rate."""
    expected = np.array([track.predicted(now) for track in tracks])
    found = np.array([[*body.box, body.distance] for body in bodies])
    gap = np.array([[now - track.seen] for track in tracks])
    unsure = np.array([[0.55 if track.detections > 1 else 1.0] for track in tracks])
    a, b = expected[:, None], found[None]
    tall = np.maximum(a[..., 3] - a[..., 1], 1), b[..., 3] - b[..., 1]
    nearer = np.fmin(a[..., 4], b[..., 4])
    metres = np.where(np.isnan(nearer), 1.7 / np.maximum(*tall), nearer / focal)  # in one pixel
    shift = (b - a)[..., :4] * metres[..., None]
    # Occlusion moves one side of a box and leaves the other.
    across = np.minimum(np.abs(shift[..., 0] + shift[..., 2]) / 2, np.abs(shift[..., ::2]).min(-1) + 0.1)
    down = np.abs(shift[..., 1::2]).min(-1)
    away = np.nan_to_num(np.abs(b - a)[..., 4], nan=-1) / np.maximum(1, np.nan_to_num(nearer) / 3)
    away = np.where(away < 0, 0.6 * np.abs(np.log(tall[0] / tall[1])), away)
    distance, spread = np.sqrt(across**2 + down**2 + away**2), 0.13 + unsure * np.minimum(gap, 2.5)
    cost = 3.5 * np.log1p((distance / spread) ** 2 / 4) + 1.2 * np.log(spread / 0.13)
    cost += (0.8 - iou(expected, found)) * 2 * np.exp(-gap / 0.4)
    return np.where(distance < 0.8 + FASTEST * gap, cost, IMPOSSIBLE)


def associate(cost: np.ndarray, tracks: Sequence[Track], likeness: Likeness) -> list[tuple[int, int, bool]]:
    """Track, body, and whether geometry alone left doubt. Only doubtful bodies have their appearance computed."""
    near = cost < cost.min(0) + RIVAL
    plain = (cost < OBVIOUS) & (near.sum(0) == 1) & ((cost < OBVIOUS + RIVAL).sum(1, keepdims=True) == 1)
    doubtful = np.flatnonzero(~plain.any(0) & (cost.min(0) < WORST + RIVAL))
    if len(doubtful):
        cost = cost.copy()
        cost[:, doubtful] -= likeness(tracks, doubtful.tolist())
    rows, columns = linear_sum_assignment(np.minimum(cost, WORST))
    return [(r, c, not plain[r, c]) for r, c in zip(rows.tolist(), columns.tolist(), strict=True) if cost[r, c] < WORST]
