"""What a visits log says: how many came, how long they stayed, and how long a way took."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from math import nan
from typing import Any

import numpy as np

from reid_ros.errors import InputError, suggestion

Row = tuple[str, str, float, float]  # who, camera, entered and left


def spread(seconds: Sequence[float]) -> dict[str, float]:
    """The median, the mean, and what nine in ten stay under."""
    if not len(seconds):
        return {"median": nan, "mean": nan, "p90": nan}
    median, p90 = np.percentile(seconds, (50, 90)).tolist()
    return {"median": median, "mean": float(np.mean(seconds)), "p90": p90}


def counted(visits: Sequence[Row]) -> dict[str, Any]:
    """A return is a visit to a camera that has seen that person before, among these visits."""
    return {
        "visits": len(visits),
        "visitors": len({who for who, *_ in visits}),
        "returns": len(visits) - len({(who, camera) for who, camera, *_ in visits}),
        "dwell": spread([left - entered for *_, entered, left in visits]),
    }


def _grouped(visits: Iterable[Row], keys: Iterable[str]) -> list[tuple[str, list[Row]]]:
    groups = defaultdict(list)
    for visit, key in zip(visits, keys, strict=True):
        groups[key].append(visit)
    return sorted(groups.items())


def by_camera(visits: Sequence[Row]) -> list[dict[str, Any]]:
    """The figures of `counted` for each."""
    groups = _grouped(visits, (camera for _, camera, *_ in visits))
    return [{"camera": camera, **counted(own)} for camera, own in groups]


def by_hour(visits: Sequence[Row]) -> list[dict[str, Any]]:
    """Likewise, by the local hour in which they began."""
    hours = (datetime.fromtimestamp(entered).isoformat(" ", "hours") for *_, entered, _ in visits)
    return [{"hour": f"{hour}:00", **counted(own)} for hour, own in _grouped(visits, hours)]


def transit_times(visits: Sequence[Row], start: str, end: str) -> list[float]:
    """From someone's latest arrival at one camera to their next arrival at the other."""
    cameras = sorted({camera for _, camera, *_ in visits})
    for name in (start, end):
        if name not in cameras:
            known = suggestion(name, cameras) or f"; there are: {', '.join(cameras[:20]) or 'none'}"
            raise InputError(f"the log has no camera '{name[:80]}'{known}")
    started: dict[str, float] = {}
    times = []
    for who, camera, entered, _ in sorted(visits, key=lambda visit: visit[2]):
        if camera == end and who in started:
            times.append(entered - started.pop(who))
        if camera == start:
            started[who] = entered
    return times
