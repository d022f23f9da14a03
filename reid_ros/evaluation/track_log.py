"""Collects a replay's boxes for scoring."""

from collections.abc import Iterable

import numpy as np

from reid_ros.gallery.events import EventType
from reid_ros.session import Result


def collect(results: Iterable[Result]) -> tuple[np.ndarray, np.ndarray]:
    """MOT rows with the ids as they were known at the time, and with each track's final id filled in afterwards."""
    rows, tracks, final, merged = [], [], dict[int, int](), dict[int, int]()
    for result in results:
        number = result.capture.number if result.capture else 0
        rows += [[number, person.person_id or -1, *person.box] for person in result.people]
        tracks += [person.track_id for person in result.people]
        final |= {person.track_id: person.person_id for person in result.decisions if person.person_id}
        merged |= {
            event.person_id: event.merged_into or -1 for event in result.events if event.type == EventType.MERGED
        }
    for track_id in final:
        while final[track_id] in merged:
            final[track_id] = merged[final[track_id]]
    live = np.array(rows, float).reshape(-1, 6)
    return live, np.c_[live[:, 0], [final.get(track_id, -1) for track_id in tracks], live[:, 2:]]
