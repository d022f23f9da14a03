"""Chooses which views are worth describing, and tells the tracker who looks like whom."""

from collections.abc import Sequence

import numpy as np

from reid_ros.appearance.quality import LEAST_QUALITY, Look, qualities
from reid_ros.appearance.views import Crop, Descriptor, Views
from reid_ros.camera.scene import Scene
from reid_ros.people.body import Body
from reid_ros.people.boxes import window
from reid_ros.people.track import Track
from reid_ros.settings import Settings

RECENT = 4  # views that a track is recognised by from frame to frame
SETTLED_INTERVAL, SETTLES_AFTER = 0.45, 1.5  # seconds
EVEN_ODDS, STEEPNESS = 0.45, 15.0  # log odds of one person against similarity, for views moments apart


class Observer:
    def __init__(self, descriptor: Descriptor, settings: Settings) -> None:
        self.descriptor = descriptor
        self._guides_tracking = settings.appearance.is_embedding
        self._segmenter = settings.segmenter
        self._recent: dict[int, tuple[Views, float]] = {}
        self._bodies: Sequence[Body] = ()
        self._views: dict[int, Views] = {}

    def begin(self, scene: Scene, bodies: Sequence[Body], threshold: float) -> None:
        self._scene, self._bodies, self._views = scene, bodies, {}
        self._quality = qualities(scene, bodies, threshold, self._segmenter)

    def likeness(self, tracks: Sequence[Track], indices: Sequence[int]) -> np.ndarray:
        odds = np.zeros((len(tracks), len(indices)))
        known = [(row, self._recent[track.id][0]) for row, track in enumerate(tracks) if track.id in self._recent]
        if known and self._guides_tracking:
            views = self._describe(indices)
            trust = np.sqrt(self._quality[indices]).clip(0.3) * (self._quality[indices] > 0)
            for row, recent in known:
                similarity = self.descriptor.similarity(recent, views).max(0)
                shared = np.sqrt((recent.weights @ views.weights.T).max(0).clip(max=1))
                odds[row] = (STEEPNESS * (similarity - EVEN_ODDS)).clip(-6, 3.5) * trust * shared
        return odds

    def looks(self, tracks: Sequence[Track], named: set[int], now: float, interval: float) -> dict[int, Look]:
        """New views by track id. A track that is `named` and settled needs few."""
        self._recent = {track.id: self._recent[track.id] for track in tracks if track.id in self._recent}
        index_of, due = {id(body): index for index, body in enumerate(self._bodies)}, []
        for track in tracks:
            index = index_of.get(id(track.body))
            if index is not None and track.detected == now and self._quality[index] > LEAST_QUALITY:
                waited = now - self._recent[track.id][1] if track.id in self._recent else interval
                settled = track.id in named and now - track.started > SETTLES_AFTER and track.id in self._recent
                if not settled or waited >= SETTLED_INTERVAL or index in self._views:
                    due.append((track, index, min(waited, max(interval, SETTLED_INTERVAL))))
        if due:
            self._describe([index for _, index, _ in due])
        for track, index, _ in due:
            earlier = [self._recent[track.id][0][1 - RECENT :]] if track.id in self._recent else []
            self._recent[track.id] = Views.joined([*earlier, self._views[index]]), now
        return {track.id: Look(self._views[k], float(self._quality[k]), seconds) for track, k, seconds in due}

    def _describe(self, indices: Sequence[int]) -> Views:
        if missing := [index for index in indices if index not in self._views]:
            views = self.descriptor.describe([crop(self._scene, self._bodies[index]) for index in missing])
            self._views |= {index: views[row] for row, index in enumerate(missing)}
        return Views.joined([self._views[index] for index in indices])


def crop(scene: Scene, body: Body) -> Crop:
    color = scene.frame.color[window(body.box, scene.frame.color.shape[1::-1])]
    if not body.silhouette:
        return Crop(color, None, scene.light)
    mask = np.zeros(scene.size[::-1], bool)
    mask[body.silhouette.window] = body.silhouette.mask
    return Crop(color, mask[window(body.box * scene.scale, scene.size)], scene.light)
