"""What happened in a replay, stretch by stretch, with the few thumbnails that the report shows."""

from dataclasses import dataclass, field
from math import isnan

import cv2
import numpy as np

from reid_ros.gallery.events import Event, EventType
from reid_ros.people.boxes import window
from reid_ros.person import Person
from reid_ros.session import Result

THUMBNAILS, THUMBNAIL_ROWS, PATH_POINTS = 6, 112, 200


class Thinned(list):
    """Keeps between half and all of `most` items, evenly spread over however many are offered."""

    def __init__(self, most: int) -> None:
        self._most, self._step, self._offered = most, 1, -1

    def wants(self) -> bool:
        self._offered += 1
        if len(self) == self._most:
            del self[1::2]
            self._step *= 2
        return self._offered % self._step == 0


@dataclass(eq=False)
class Stretch:
    """A track, or the part of one that had one id."""

    track_id: int
    start: float
    end: float
    person_id: int | None = None
    named_at: float = np.inf
    thumbnails: Thinned = field(default_factory=lambda: Thinned(THUMBNAILS))
    path: Thinned = field(default_factory=lambda: Thinned(PATH_POINTS))

    @property
    def portrait(self) -> bytes:
        return self.thumbnails[len(self.thumbnails) // 2] if self.thumbnails else b""


@dataclass
class Decision:
    time: float
    person: Person
    thumbnail: bytes


def thumbnail(color: np.ndarray, person: Person) -> bytes:
    x, y, w, h = person.box
    crop = color[window(np.array([x, y, x + w, y + h]), color.shape[1::-1])]
    size = (min(max(THUMBNAIL_ROWS * crop.shape[1] // len(crop), 8), THUMBNAIL_ROWS), THUMBNAIL_ROWS)
    return cv2.imencode(
        ".jpg", cv2.resize(crop, size, interpolation=cv2.INTER_AREA)[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 80]
    )[1].tobytes()


class History:
    def __init__(self) -> None:
        self.stretches: list[Stretch] = []
        self.decisions: list[Decision] = []
        self.events: list[tuple[float, Event]] = []
        self.names: dict[int, str] = {}
        self.seconds = 0.0
        self._latest: dict[int, Stretch] = {}

    def write(self, result: Result) -> None:
        capture, self.seconds = result.capture, result.seconds
        for event in (event for event in result.events if event.type != EventType.LEFT):
            self.events.append((self.seconds, event))
            for stretch in self.stretches if event.merged_into else ():
                stretch.person_id = event.merged_into if stretch.person_id == event.person_id else stretch.person_id
        for person in result.people if capture else ():
            stretch = self._stretch(person)
            stretch.end = self.seconds
            if capture and stretch.thumbnails.wants():
                stretch.thumbnails.append(thumbnail(capture.frame.color, person))
            if not isnan(person.position[0]) and stretch.path.wants():
                stretch.path.append(person.position[::2])
        for person in result.decisions:
            stretch, here = self._stretch(person), person.track_id in [p.track_id for p in result.people]
            picture = thumbnail(capture.frame.color, person) if capture and here else stretch.portrait
            self.decisions.append(Decision(self.seconds, person, picture))

    def _stretch(self, person: Person) -> Stretch:
        stretch = self._latest.get(person.track_id)
        if not stretch or stretch.person_id not in (None, person.person_id):
            stretch = self._latest[person.track_id] = Stretch(person.track_id, self.seconds, self.seconds)
            self.stretches.append(stretch)
        if person.person_id:
            stretch.person_id, stretch.named_at = person.person_id, min(stretch.named_at, self.seconds)
            self.names[person.person_id] = person.name
        return stretch
