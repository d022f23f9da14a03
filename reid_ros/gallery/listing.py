"""Who is in a gallery file, for people to read.

It changes nothing, and works while a node has the file.
"""

import time
from contextlib import closing
from datetime import datetime, timedelta, timezone
from math import isnan
from pathlib import Path
from typing import Any

from reid_ros.gallery.calendar import Calendar
from reid_ros.gallery.file import GalleryFile

COLUMNS = ("person_id", "uuid", "name", "kept", "height", "first_seen", "last_seen", "cameras")
EPOCH = datetime.fromtimestamp(0, timezone.utc)
LATEST = 2.5e11  # seconds: dates end with the year 9999


def list_file(path: Path) -> list[dict[str, Any]]:
    """Without those who have expired. Times are the frames' own, where a camera gave them."""
    with closing(GalleryFile(path, write=False)) as file:
        state = file.state
    calendar = Calendar(state.readings)
    calendar.open(state.now + 1)

    def age(moment: float) -> float:
        return state.now - moment + calendar.off_since(moment)

    def date(stamp: float, moment: float) -> str:
        seconds = time.time() - age(moment) if isnan(stamp) else stamp
        return (EPOCH + timedelta(seconds=round(min(max(seconds, 0), LATEST)))).isoformat()

    rows = [
        (
            entry.id,
            entry.uuid,
            entry.name,
            entry.kept,
            entry.height,
            date(entry.first_stamp, entry.first_seen),
            date(entry.last_stamp, entry.last_seen),
            sorted(set(entry.album.cameras)),
        )
        for entry in sorted(file.entries, key=lambda entry: entry.id)
        if not (entry.can_expire and age(entry.last_seen) > state.expiry)
    ]
    return [dict(zip(COLUMNS, row, strict=True)) for row in rows]
