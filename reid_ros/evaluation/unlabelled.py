"""Training pairs without labels.

One track is one person, and simultaneous tracks are different people.
"""

from dataclasses import dataclass, field
from math import nan
from pathlib import Path

import numpy as np

from reid_ros.appearance.observer import crop
from reid_ros.appearance.quality import qualities
from reid_ros.appearance.views import Views
from reid_ros.errors import InputError
from reid_ros.evaluation.calibration import Example, Pairs
from reid_ros.evaluation.datasets import GOOD_VIEW
from reid_ros.evaluation.image_sets import MOST_CROPS
from reid_ros.evaluation.training_sets import Learner, halves
from reid_ros.methods import height_measure
from reid_ros.pipeline import Pipeline
from reid_ros.recordings.reading import open_recording
from reid_ros.recordings.replay import replay
from reid_ros.settings import Settings

INTERVAL = 0.15  # seconds between the views that are kept
LEAST_VIEWS = 4


@dataclass
class Seen:
    """One track's views, and the tracks that were in view with it."""

    views: list[Views] = field(default_factory=list)
    last: float = -np.inf
    height: float = nan
    companions: set[int] = field(default_factory=set)


def from_tracks(path: Path, learner: Learner) -> tuple[list[Example], Pairs]:
    """Runs the pipeline, and makes two examples of each track."""
    settings = learner.settings
    tracks = dict[int, Seen]()
    # The bundled embedding keeps tracks apart, whichever descriptor is being trained.
    tracking = {
        key: Settings()[key]
        for key in ("appearance.model", "match.rule", "match.accept", "match.reject")
    }
    pipeline = Pipeline(settings.updated(tracking | {"gallery.path": ""}))
    for result in replay(open_recording(path, settings.camera), pipeline):
        present = {person.track_id for person in result.people}
        shown = [track for track in pipeline.tracks if track.id in present]
        sitting = pipeline.sitting
        if not (sitting and result.capture):  # not a keyframe
            continue
        worth = qualities(sitting.scene, [track.body for track in shown], 0.0)
        for track, quality in zip(shown, worth, strict=True):
            seen = tracks.setdefault(track.id, Seen())
            seen.companions |= present - {track.id}
            seen.height = height_measure(settings)(track)
            due = track.seen - seen.last >= INTERVAL and len(seen.views) < MOST_CROPS
            if due and quality > GOOD_VIEW:
                picture = crop(sitting.scene, track.body, sitting.light)
                seen.views.append(learner.features.describe([picture]))
                seen.last = track.seen
    examples = [
        half
        for track_id, seen in tracks.items()
        if len(seen.views) >= LEAST_VIEWS
        for half in halves(
            Example(str(track_id), settings.camera.name, Views.joined(seen.views), seen.height)
        )
    ]
    ids = [int(example.person) for example in examples]
    different = np.array([np.isin(ids, list(tracks[track_id].companions)) for track_id in ids])
    if not different.any():
        raise InputError(
            f"{path} has no labels, and never shows two people together for long enough to learn "
            "from"
        )
    return examples, Pairs(Pairs.by_person(examples).same, different)
