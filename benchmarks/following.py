"""Following one labelled person through a recording."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from reid_ros.errors import InputError
from reid_ros.evaluation.labels import Labels, corners
from reid_ros.following import TargetState
from reid_ros.people.boxes import iou
from reid_ros.person import Person
from reid_ros.pipeline import Pipeline
from reid_ros.recordings.reading import open_recording
from reid_ros.settings import Settings

SAME_BOX = 0.5  # intersection over union


def who_is(person: Person, rows: np.ndarray) -> int | None:
    """The labelled person whose box this is."""
    x, y, width, height = person.box
    overlaps = iou(np.array([[x, y, x + width, y + height]]), corners(rows))[0]
    return int(rows[overlaps.argmax(), 1]) if overlaps.max(initial=0) >= SAME_BOX else None


def _lock_on(pipeline: Pipeline, people: Sequence[Person], rows: np.ndarray, who: int) -> None:
    for person in (person for person in people if who_is(person, rows) == who):
        with suppress(InputError):
            pipeline.follow(person.person_id, nearest=not person.person_id and len(people) == 1)


def follow(recording: Path, who: int, settings: Settings) -> dict[str, float]:
    """It locks on in the first labelled frame in which that can be done."""
    labels = Labels.beside(recording)
    pipeline = Pipeline(settings)
    count = Counter[str]()
    for capture in open_recording(recording, settings.camera):
        people = pipeline.step(capture.frame)
        rows = labels.people(capture.number)
        if not pipeline.target.person:
            _lock_on(pipeline, people, rows, who)
        target = pipeline.target
        visible = target.person if target.state == TargetState.VISIBLE else None
        found = visible and who_is(visible, rows)
        count.update(labelled=who in rows[:, 1], right=found == who, wrong=found not in (None, who))
    return {"visible": count["right"] / count["labelled"], "frames on someone else": count["wrong"]}
