"""What happened in a replay, stretch by stretch, with the few pictures that the report shows."""

from dataclasses import dataclass, field
from math import inf

import cv2
import numpy as np

from reid_ros.camera.view import turned
from reid_ros.gallery.events import Event, Merges
from reid_ros.people.boxes import cut_out
from reid_ros.person import Person
from reid_ros.session import Result

PICTURES = 6  # of a stretch
PICTURE_ROWS = 224
PATH_POINTS = 200


class Thinned(list):
    """Keeps between half and all of `most` items, evenly spread over however many are offered."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._step = 1
        self._offered = -1

    def wants(self) -> bool:
        """Whether the item that is offered now should be appended."""
        self._offered += 1
        if len(self) == self._most:
            del self[1::2]
            self._step *= 2
        return self._offered % self._step == 0


@dataclass(frozen=True)
class Moment:
    """A time in the recording, and the number of the camera's frame."""

    seconds: float
    camera: str
    frame: int


@dataclass(eq=False)
class Stretch:
    """A track, or the part of one that had one id."""

    track_id: int
    splits: int
    start: Moment
    end: Moment
    person_id: int | None = None
    named_at: float = inf
    follows_split: bool = False
    pictures: Thinned = field(default_factory=lambda: Thinned(PICTURES))
    path: Thinned = field(default_factory=lambda: Thinned(PATH_POINTS))

    @property
    def portrait(self) -> bytes:
        """A JPEG from its middle."""
        return self.pictures[len(self.pictures) // 2] if self.pictures else b""


@dataclass
class Decision:
    """With a JPEG of whom it was about."""

    moment: Moment
    person: Person
    picture: bytes


def _picture(result: Result, person: Person) -> bytes:
    assert result.capture
    x, y, width, height = person.box
    crop = cut_out(result.capture.frame.color, np.array([x, y, x + width, y + height]))
    crop = turned(crop, result.roll)
    columns = min(max(PICTURE_ROWS * crop.shape[1] // len(crop), 8), PICTURE_ROWS)
    small = cv2.resize(crop, (columns, PICTURE_ROWS), interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 75])[1].tobytes()


def _from_above(result: Result, person: Person) -> tuple[float, float]:
    """To the right and ahead of the camera, or x and y in a target frame."""
    if result.capture and result.capture.target_frame:
        return person.position[:2]
    right = np.cross((0, 0, 1), result.up)
    right /= np.linalg.norm(right)
    return float(right @ person.position), float(np.cross(result.up, right) @ person.position)


class History:
    """Collects results."""

    def __init__(self) -> None:
        self.stretches: list[Stretch] = []
        self.decisions: list[Decision] = []
        self.events: dict[Event, Moment] = {}  # every camera of a network hears of each
        self.merges = Merges()
        self.names: dict[int, str] = {}
        self.seconds = 0.0
        self._frames: dict[str, int] = {}
        self._latest: dict[tuple[str, int], Stretch] = {}

    def write(self, result: Result) -> None:
        self.seconds = max(self.seconds, result.seconds)
        if result.capture:
            self._frames[result.camera] = result.capture.number
        moment = Moment(result.seconds, result.camera, self._frames.get(result.camera, 0))
        self.merges.note(result.events)
        for event in (event for event in result.events if event.removes):
            self.events.setdefault(event, moment)
        for person in result.people:
            stretch = self._stretch(person, moment)
            stretch.end = moment
            if stretch.pictures.wants():
                stretch.pictures.append(_picture(result, person))
            if person.located and stretch.path.wants():
                stretch.path.append(_from_above(result, person))
        in_view = {person.track_id for person in result.people}
        for person in result.decisions:
            stretch = self._stretch(person, moment)
            picture = _picture(result, person) if person.track_id in in_view else stretch.portrait
            self.decisions.append(Decision(moment, person, picture))

    def _stretch(self, person: Person, moment: Moment) -> Stretch:
        key = (moment.camera, person.track_id)
        stretch = self._latest.get(key)
        if not stretch or stretch.splits != person.splits or self._is_renamed(stretch, person):
            split = bool(stretch and stretch.splits != person.splits)
            stretch = Stretch(person.track_id, person.splits, moment, moment, follows_split=split)
            self._latest[key] = stretch
            self.stretches.append(stretch)
        if person.person_id:
            stretch.person_id = person.person_id
            stretch.named_at = min(stretch.named_at, moment.seconds)
            self.names[person.person_id] = person.name
        return stretch

    def _is_renamed(self, stretch: Stretch, person: Person) -> bool:
        if not (stretch.person_id and person.person_id):
            return False
        return self.merges.final(stretch.person_id) != person.person_id
