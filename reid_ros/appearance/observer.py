"""Chooses which views are worth describing, and tells the tracker who looks like whom."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reid_ros.appearance.quality import LEAST_QUALITY, Look
from reid_ros.appearance.views import Crop, Descriptor, Views
from reid_ros.camera.scene import Scene
from reid_ros.people.body import Body
from reid_ros.people.boxes import window
from reid_ros.people.track import Track

RECENT = 4  # views that a track is recognised by from frame to frame
SETTLES_AFTER = 1.5  # seconds, after which a named track needs few views
SETTLED_INTERVAL = 0.45
# For views moments apart: the similarity at even odds of one person, and the log odds for a unit of similarity.
EVEN_ODDS = 0.5
STEEPNESS = 15.0
LOG_ODDS = (-6.0, 3.5)  # at most: a box can hold two people, and two people can dress alike


class Sitting:
    """One keyframe's bodies. Each is described only when it is asked for, and only once."""

    def __init__(self, descriptor: Descriptor, scene: Scene, bodies: Sequence[Body], qualities: np.ndarray) -> None:
        self.qualities = qualities
        self.described: dict[int, Views] = {}
        self._descriptor = descriptor
        self._scene = scene
        self._bodies = bodies

    def views(self, indices: Sequence[int]) -> Views:
        if missing := [index for index in indices if index not in self.described]:
            views = self._descriptor.describe([crop(self._scene, self._bodies[index]) for index in missing])
            self.described |= {index: views[row] for row, index in enumerate(missing)}
        return Views.joined([self.described[index] for index in indices])


@dataclass
class Recent:
    views: Views
    time: float


class Observer:
    def __init__(self, descriptor: Descriptor, guides_tracking: bool) -> None:
        self.descriptor = descriptor
        self._guides_tracking = guides_tracking
        self._recent: dict[int, Recent] = {}

    def likeness(self, sitting: Sitting, tracks: Sequence[Track], indices: Sequence[int]) -> np.ndarray:
        """The log odds that each track is each of these bodies."""
        odds = np.zeros((len(tracks), len(indices)))
        known = [(row, self._recent[track.id].views) for row, track in enumerate(tracks) if track.id in self._recent]
        if known and self._guides_tracking:
            views = sitting.views(indices)
            trust = np.sqrt(sitting.qualities[indices])
            for row, recent in known:
                similarity = self.descriptor.similarity(recent, views).max(0)
                shared = np.sqrt((recent.weights @ views.weights.T).max(0).clip(max=1))
                odds[row] = (STEEPNESS * (similarity - EVEN_ODDS)).clip(*LOG_ODDS) * trust * shared
        return odds

    def looks(
        self,
        sitting: Sitting,
        tracks: Sequence[Track],
        found: dict[int, int],
        named: set[int],
        now: float,
        interval: float,
    ) -> dict[int, Look]:
        """New views by track id. `found` gives the tracks' bodies, and `interval` is the time between keyframes."""
        self._recent = {track.id: self._recent[track.id] for track in tracks if track.id in self._recent}
        seconds = {}
        for track in tracks:
            if track.id in found and sitting.qualities[found[track.id]] > LEAST_QUALITY:
                recent = self._recent.get(track.id)
                waited = now - recent.time if recent else interval
                settled = recent and track.id in named and now - track.started > SETTLES_AFTER
                if not settled or waited >= SETTLED_INTERVAL or found[track.id] in sitting.described:
                    seconds[track.id] = min(waited, max(interval, SETTLED_INTERVAL))
        if not seconds:
            return {}
        views = sitting.views([found[track_id] for track_id in seconds])
        looks = {}
        for row, track_id in enumerate(seconds):
            looks[track_id] = Look(views[row], float(sitting.qualities[found[track_id]]), seconds[track_id])
            earlier = [self._recent[track_id].views[1 - RECENT :]] if track_id in self._recent else []
            self._recent[track_id] = Recent(Views.joined([*earlier, views[row]]), now)
        return looks


def crop(scene: Scene, body: Body) -> Crop:
    color = scene.frame.color[window(body.box, scene.frame.color.shape[1::-1])]
    if not body.silhouette:
        return Crop(color, None, scene.light)
    mask = np.zeros(scene.size[::-1], bool)
    mask[body.silhouette.window] = body.silhouette.mask
    return Crop(color, mask[window(body.box * scene.scale, scene.size)], scene.light)
