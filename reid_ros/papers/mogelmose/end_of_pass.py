"""Møgelmose 2015, sections 3.3 to 3.5.

One decision when a pass is over, by the mean model or by the series' votes.
"""

from math import nan

import numpy as np

from reid_ros.appearance.views import Descriptor, Views
from reid_ros.errors import InputError
from reid_ros.gallery.album import Album
from reid_ros.gallery.entry import Entry
from reid_ros.gallery.memory import Gallery
from reid_ros.identity.identifier import Identifier
from reid_ros.identity.passes import Pass
from reid_ros.identity.reasons import SHOWN
from reid_ros.identity.records import Candidate, Chosen, Reason, Sighting, Status, Wish
from reid_ros.settings import Settings

LONGEST_SERIES = 128  # a longer pass is thinned, so that someone who stays does not fill the memory
TOO_LATE = "following needs match.rule 'online': the papers' rules decide once someone has left"


def nearest_in_each(descriptor: Descriptor, probe: Views, models: list[Views]) -> np.ndarray:
    """For each of the probe's views and each model, the similarity of the model's nearest view."""
    starts = np.cumsum([0] + [len(model) for model in models[:-1]])
    return np.maximum.reduceat(descriptor.similarity(probe, Views.joined(models)), starts, axis=1)


class EndOfPassIdentifier(Identifier):
    """Similarity is one less distance: match.accept is 1 - t_i, and match.reject is 1 - t_n."""

    def __init__(
        self, settings: Settings, gallery: Gallery, descriptor: Descriptor, by_votes: bool
    ) -> None:
        super().__init__(settings, gallery)
        self._descriptor = descriptor
        self._by_votes = by_votes

    def _consider(self, looked: list[tuple[Pass, Sighting]]) -> None:
        for current, sighting in looked:
            assert sighting.look
            views = (
                Views.joined([current.album.views, sighting.look.view])
                if current.album
                else sighting.look.view
            )
            current.album = Album.of(
                views[::2] if len(views) > LONGEST_SERIES else views, 1.0, current.camera
            )

    def _insist(self, current: Pass) -> None:
        raise InputError(TOO_LATE)

    def choose(self, camera: str, wish: Wish) -> Chosen | None:
        if wish != Wish():
            raise InputError(TOO_LATE)
        return None

    def _conclude(self, ended: Pass) -> None:
        if not ended.album:
            ended.status = Status.AMBIGUOUS
            ended.give_reason("The pass had no usable view.")
            return
        if not self._by_votes:
            ended.album = Album.of(self._descriptor.mean(ended.album.views), 1.0, ended.camera)
        tolerance = self.settings.match.height_tolerance or np.inf
        gaps = {entry: abs(entry.height - ended.height) for entry in self.gallery.people.values()}
        possible = [entry for entry, gap in gaps.items() if not gap > tolerance]
        words, ranked = self._decide(ended, ended.album.views, possible)
        candidates = [Candidate(entry.id, score, gaps[entry]) for entry, score in ranked[:SHOWN]]
        pruned = [(entry, gap) for entry, gap in gaps.items() if gap > tolerance]
        candidates += [
            Candidate(entry.id, nan, gap, ruled_out="of another height")
            for entry, gap in pruned[:SHOWN]
        ]
        ended.reason = Reason(words, nan, tuple(candidates))

    def _decide(
        self, ended: Pass, views: Views, entries: list[Entry]
    ) -> tuple[str, list[tuple[Entry, float]]]:
        """Why, and the entries with their similarities, the best first."""
        if not entries:
            self._enrol(ended)
            return "Nobody of that height is known.", []
        match = self.settings.match
        scores = nearest_in_each(self._descriptor, views, [entry.album.views for entry in entries])
        # The mean model is a series of one, whose single vote is a majority.
        votes = np.bincount(scores.argmax(1)[scores.max(1) >= match.accept], minlength=len(entries))
        order = np.lexsort((-scores.mean(0), -votes))
        ranked = [(entries[index], float(scores[:, index].mean())) for index in order[: SHOWN + 1]]
        best, ended.score = ranked[0]
        recognised = 2 * votes[order[0]] > len(scores)
        if rivals := ranked[1:] if recognised else ranked:
            ended.runner_up = (rivals[0][0].id, rivals[0][1])
        if recognised:
            self._name(ended, best, Status.REIDENTIFIED, nan)
            self.gallery.seen(best, ended.camera)
            return "Similar enough to someone who is known.", ranked
        if self._by_votes or ended.score < match.reject:
            self._enrol(ended)
            return "Not similar enough to anyone who is known.", ranked
        ended.status = Status.AMBIGUOUS
        return "Between the two thresholds, so the pass is ignored.", ranked
