"""Which detection continues which track. Costs are negative log odds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from reid_ros.people.body import Body
from reid_ros.people.boxes import iou
from reid_ros.people.track import BOX_NOISE, Track

# For tracks, and bodies by index: the log odds from appearance that each pair is one person.
Likeness = Callable[[Sequence[Track], Sequence[int]], np.ndarray]

USUAL_HEIGHT = 1.7  # metres, which gives a box its scale where there is no depth
SLIMNESS = 2.0  # height to width, at least
COARSE = 2.0  # metres, beyond which a change of distance counts in proportion
FASTEST = 3.0  # m/s
# Of the Student distribution of surprises: people stop and turn far more than a bell curve allows.
FREEDOM = 4.0
STATURE = 0.08  # metres by which one measurement of height can be off
# The cost of a prediction that is e times less sure: people spread along a line more than over an
# area.
VAGUE = 1.3
OVERLAP = 2.0  # the cost of a box that does not overlap a sure prediction
NEWCOMER = 6.0  # the cost above which a detection is someone else
REAPPEARANCE = 7.0  # the cost up to which appearance can give a hidden track its person back
RIVAL = 3.0  # another pairing within this much makes a contest
JUMP = 2.0  # and so does a surprise that costs this much
UNWATCHED = 1.5  # seconds between frames in which one person can take another's place


@dataclass(frozen=True)
class Pairing:
    """`contested` is whether another pairing came close, or this one was a surprise."""

    track: Track
    index: int  # of the body
    contested: bool


def motion_costs(
    tracks: Sequence[Track], bodies: Sequence[Body], now: float, focal: float
) -> tuple[np.ndarray, np.ndarray]:
    """The cost of the surprise for tracks × bodies, and of each track's vagueness.

    It works in metres, so that one rule serves every distance and frame rate.
    """
    expected = np.array([track.image.predicted(now) for track in tracks])
    found = np.array([[*body.box, body.distance] for body in bodies])
    gap = np.array([[now - track.image.time] for track in tracks])
    deviation = np.array([[track.image.deviation(now, BOX_NOISE)] for track in tracks])
    before = expected[:, None]
    widths = np.maximum(before[..., 2] - before[..., 0], 1), found[:, 2] - found[:, 0]
    # A box that is too wide for a whole person is someone near, and cut off.
    heights = (
        np.maximum(before[..., 3] - before[..., 1], SLIMNESS * widths[0]),
        np.maximum(found[:, 3] - found[:, 1], SLIMNESS * widths[1]),
    )
    nearer = np.fmin(before[..., 4], found[:, 4]).clip(0.3)
    pixel = np.where(np.isnan(nearer), USUAL_HEIGHT / np.maximum(*heights), nearer / focal)
    shift = (found - before)[..., :4] * pixel[..., None]
    # Occlusion moves one side of a box and leaves the other.
    across = np.minimum(
        np.abs(shift[..., 0] + shift[..., 2]) / 2, np.abs(shift[..., ::2]).min(-1) + BOX_NOISE
    )
    down = np.abs(shift[..., 1::2]).min(-1)
    # Depth grows coarse with distance. Without it, a change of both width and height says the same.
    away = np.abs(found - before)[..., 4] / np.maximum(1, nearer / COARSE)
    taller = np.log(heights[0] / heights[1])
    wider = np.log(widths[0] / widths[1])
    both = np.minimum(np.abs(taller), np.abs(wider)) * (taller * wider > 0)
    # The nearer someone is, the shorter the step that changes their size so.
    stepped = both * np.minimum(pixel * focal, COARSE)
    away = np.where(np.isnan(away), np.maximum(np.abs(taller) / 2, stepped), away)
    distance = np.sqrt(across**2 + down**2 + away**2)
    surprise = (FREEDOM + 3) / 2 * np.log1p((distance / deviation) ** 2 / FREEDOM)
    surprise += OVERLAP * (1 - iou(expected, found)) * (BOX_NOISE / deviation)
    stature = np.array([[track.height] for track in tracks]) - [body.height for body in bodies]
    surprise += np.nan_to_num(np.log1p((stature / STATURE) ** 4))
    reachable = distance < USUAL_HEIGHT / 2 + FASTEST * gap
    return np.where(reachable, surprise, np.inf), VAGUE * np.log(deviation / BOX_NOISE)


def associate(
    tracks: Sequence[Track],
    surprise: np.ndarray,
    cost: np.ndarray,
    watched: np.ndarray,
    likeness: Likeness,
) -> list[Pairing]:
    """Appearance is computed only for bodies that no `watched` track has to itself."""
    rivals = np.count_nonzero(cost < cost.min(0) + RIVAL, axis=0)
    choices = np.count_nonzero(cost < cost.min(1, keepdims=True) + RIVAL, axis=1)
    best = (cost == cost.min(0)) & (cost == cost.min(1, keepdims=True))
    plain = best & (surprise < JUMP) & (rivals == 1) & ((choices == 1) & watched)[:, None]
    doubtful = np.flatnonzero(~plain.any(0) & (cost.min(0) < NEWCOMER + RIVAL))
    # Whether someone who vanished has come back somewhere unlikely is left to the gallery, which
    # knows who else looks like them.
    cost = np.where(watched[:, None] | (cost < REAPPEARANCE), cost, np.inf)
    if len(doubtful):
        cost[:, doubtful] -= likeness(tracks, doubtful.tolist())
    rows, columns = linear_sum_assignment(np.minimum(cost, NEWCOMER))
    return [
        Pairing(tracks[row], column, contested=not plain[row, column])
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True)
        if cost[row, column] < NEWCOMER
    ]
