"""Møgelmose 2015, sections 3.3 to 3.5: one decision when a pass is over, by the mean model or by the series' votes."""

from math import nan

import numpy as np

from reid_ros.appearance.views import Descriptor, Views
from reid_ros.gallery.album import Album
from reid_ros.gallery.entry import Entry
from reid_ros.gallery.memory import Gallery
from reid_ros.identity.identifier import Identifier
from reid_ros.identity.passes import Pass
from reid_ros.identity.records import Sighting, Status
from reid_ros.settings import Settings

LONGEST_SERIES = 128  # a longer pass is thinned, so that someone who stays does not fill the memory


def nearest_in_each(descriptor: Descriptor, probe: Views, models: list[Views]) -> np.ndarray:
    """For each of the probe's views and each model, the similarity of the model's nearest view."""
    starts = np.cumsum([0] + [len(model) for model in models[:-1]])
    return np.maximum.reduceat(descriptor.similarity(probe, Views.joined(models)), starts, axis=1)


class EndOfPassIdentifier(Identifier):
    """Similarity is one less the paper's distance, so match.accept is 1 - t_i and match.reject is 1 - t_n."""

    def __init__(self, settings: Settings, gallery: Gallery, descriptor: Descriptor) -> None:
        super().__init__(settings, gallery)
        self._descriptor = descriptor

    def _consider(self, looked: list[tuple[Pass, Sighting]]) -> None:
        for current, sighting in looked:
            assert sighting.look
            views = Views.joined([current.album.views, sighting.look.view]) if current.album else sighting.look.view
            current.album = Album.of(views[::2] if len(views) > LONGEST_SERIES else views, 1.0, current.camera)

    def _conclude(self, ended: Pass) -> None:
        if not ended.album:
            ended.status = Status.AMBIGUOUS
            return
        match = self.settings.match
        if match.rule == "mean":
            ended.album = Album.of(self._descriptor.mean(ended.album.views), 1.0, ended.camera)
        tolerance = match.height_tolerance or np.inf
        entries = [entry for entry in self.gallery.people.values() if not abs(entry.height - ended.height) > tolerance]
        if not entries:
            self._enrol(ended, nan)
            return
        scores = nearest_in_each(self._descriptor, ended.album.views, [entry.album.views for entry in entries])
        # The mean model is a series of one, whose single vote is a majority.
        votes = np.bincount(scores.argmax(1)[scores.max(1) >= match.accept], minlength=len(entries))
        order = np.lexsort((-scores.mean(0), -votes))
        ended.score = float(scores[:, order[0]].mean())
        if 2 * votes[order[0]] > len(scores):
            self._recognise(ended, entries[order[0]])
            order = order[1:]
        elif match.rule == "series" or ended.score < match.reject:
            self._enrol(ended, nan)
        else:
            ended.status = Status.AMBIGUOUS
        if len(order):
            ended.runner_up = entries[order[0]].id, float(scores[:, order[0]].mean())

    def _recognise(self, ended: Pass, person: Entry) -> None:
        self._name(ended, person, Status.REIDENTIFIED, nan)
        self.gallery.seen(person)
