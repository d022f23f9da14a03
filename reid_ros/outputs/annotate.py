"""Draws people on a colour image, for the debug topic and for videos."""

import colorsys
from functools import lru_cache
from math import isnan

import cv2
import numpy as np

from reid_ros.following import TargetState
from reid_ros.identity.records import Status
from reid_ros.person import Person
from reid_ros.session import Result

STATUS_WORDS = {
    Status.PENDING: "pending",
    Status.NEW: "new",
    Status.REIDENTIFIED: "returned",
    Status.AMBIGUOUS: "unsure",
}
FONT = cv2.FONT_HERSHEY_DUPLEX
WHITE = (255, 255, 255)
Color = tuple[int, ...]


@lru_cache(256)
def color_of(person_id: int | None) -> Color:
    """Consecutive ids get hues far apart. The undecided are grey."""
    hue = (person_id or 0) * 0.618 % 1
    saturation = 0.6 if person_id else 0
    return tuple(round(255 * value) for value in colorsys.hsv_to_rgb(hue, saturation, 0.95))


def title(person_id: int | None, name: str) -> str:
    """What someone is called on a label."""
    return f"#{person_id} {name}".strip() if person_id else "?"


def annotated(result: Result) -> np.ndarray:
    """A result's frame with its people, its time and its target."""
    assert result.capture
    image = result.capture.frame.color.copy()
    target = result.target
    followed = target.person.track_id if target.person and not target.unseen else None
    for person in result.people:
        _draw(image, person, is_target=person.track_id == followed)
    caption = f"{result.seconds:.1f} s, frame {result.capture.number}"
    if target.person:
        caption += f", target #{target.person.person_id} {target.state.name.lower()}"
        caption += "" if target.state == TargetState.VISIBLE else f" for {target.unseen:.1f} s"
    _label(image, caption, 0, len(image), WHITE)
    return image


def _draw(image: np.ndarray, person: Person, is_target: bool) -> None:
    box = tuple(map(round, person.box))
    x, y = box[:2]
    ink = color_of(person.person_id)
    line = max(round(len(image) / 240), 1)
    if is_target:
        cv2.rectangle(image, box, WHITE, 4 * line)
    cv2.rectangle(image, box, ink, line)
    # OpenCV's fonts have only ASCII.
    name = person.name[:24] if person.name.isascii() and person.name.isprintable() else ""
    state = "TARGET" if is_target else STATUS_WORDS[person.status]
    tall = "" if isnan(person.height) else f", {person.height:.2f} m"
    top = max(y, len(image) // 12)  # room for both labels
    above = _label(image, f"track {person.track_id}{tall}", x, top, ink, scale=0.4)
    _label(image, f"{title(person.person_id, name)} {state}", x, above, ink)


def _label(
    image: np.ndarray, text: str, x: int, bottom: int, ink: Color, scale: float = 0.5
) -> int:
    """Moves it into the image if need be, and gives its top row."""
    size = min(image.shape[:2]) / 480
    (wide, tall), base = cv2.getTextSize(text, FONT, scale * size, 1)
    left = max(min(x, image.shape[1] - wide - 6), 0)
    top = max(min(bottom, len(image)) - tall - base - 4, 0)
    cv2.rectangle(image, (left, top, wide + 6, tall + base + 4), ink, cv2.FILLED)
    origin = (left + 3, top + tall + 3)
    cv2.putText(
        image, text, origin, FONT, scale * size, (0, 0, 0), max(round(size), 1), cv2.LINE_AA
    )
    return top
