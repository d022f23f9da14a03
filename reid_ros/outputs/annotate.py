"""Draws people on a colour image, for the debug topic and for videos."""

import colorsys
from collections.abc import Iterable
from functools import lru_cache
from math import isnan

import cv2
import numpy as np

from reid_ros.identity.records import Status
from reid_ros.person import Person

STATUS_WORDS = {
    Status.PENDING: "pending",
    Status.NEW: "new",
    Status.REIDENTIFIED: "returned",
    Status.AMBIGUOUS: "unsure",
}
FONT = cv2.FONT_HERSHEY_DUPLEX


@lru_cache(256)
def color_of(person_id: int | None) -> tuple[int, ...]:
    hue = (person_id or 0) * 0.618 % 1
    return tuple(round(255 * value) for value in colorsys.hsv_to_rgb(hue, 0.6 if person_id else 0, 0.95))


def title(person_id: int | None, name: str) -> str:
    return f"#{person_id} {name}".strip() if person_id else "?"


def annotated(color: np.ndarray, people: Iterable[Person]) -> np.ndarray:
    image, size = color.copy(), len(color) / 480
    for person in people:
        (x, y, w, h), ink = map(round, person.box), color_of(person.person_id)
        # OpenCV's fonts have only ASCII.
        name = person.name[:24] if person.name.isascii() and person.name.isprintable() else ""
        text = f"{title(person.person_id, name)} {STATUS_WORDS[person.status]}"
        text += "" if isnan(person.height) else f" {person.height:.2f} m"
        (wide, tall), base = cv2.getTextSize(text, FONT, 0.5 * size, 1)
        left, top = max(min(x, image.shape[1] - wide - 6), 0), max(y - tall - base - 3, 0)
        cv2.rectangle(image, (x, y, w, h), ink, max(round(2 * size), 1))
        cv2.rectangle(image, (left, top, wide + 6, tall + base + 4), ink, cv2.FILLED)
        cv2.putText(
            image, text, (left + 3, top + tall + 3), FONT, 0.5 * size, (0, 0, 0), max(round(size), 1), cv2.LINE_AA
        )
    return image
