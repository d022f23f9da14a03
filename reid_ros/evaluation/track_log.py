"""Collects a replay's boxes for scoring."""

from collections.abc import Iterable

import numpy as np

from reid_ros.gallery.events import Merges
from reid_ros.session import Result


def collect(results: Iterable[Result]) -> tuple[np.ndarray, np.ndarray]:
    """MOT rows with the ids as they were known at the time, and with each track's final id."""
    rows = []
    tracks = []
    last: dict[int, int] = {}
    merges = Merges()
    for result in results:
        number = result.capture.number if result.capture else 0
        rows += [[number, person.person_id or -1, *person.box] for person in result.people]
        tracks += [person.track_id for person in result.people]
        last |= {each.track_id: each.person_id for each in result.decisions if each.person_id}
        merges.note(result.events)
    final = {track_id: merges.final(person_id) for track_id, person_id in last.items()}
    live = np.array(rows, float).reshape(-1, 6)
    return live, np.c_[live[:, 0], [final.get(track_id, -1) for track_id in tracks], live[:, 2:]]
