"""Chooses which views are worth describing, and tells the tracker who looks like whom."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from reid_ros.appearance.embedding import Embedding
from reid_ros.appearance.quality import LEAST_QUALITY, Look, qualities
from reid_ros.appearance.views import Crop, Descriptor, Views
from reid_ros.camera.scene import Scene
from reid_ros.people.body import Body
from reid_ros.people.boxes import cut_out, window
from reid_ros.people.track import Track

RECENT = 4  # views that a track is recognised by from frame to frame
SETTLES_AFTER = 1.5  # seconds, after which a named track needs few views
SETTLED_INTERVAL = 0.45  # seconds between those
# For views moments apart.
EVEN_ODDS = 0.5  # the similarity at which one person and two are as likely
STEEPNESS = 15.0  # log odds for a unit of similarity
LOG_ODDS = (-6.0, 3.5)  # at most: a box can hold two people, and two people can dress alike


class Sitting:
    """One keyframe's bodies. Each is described only when it is asked for, and only once."""

    def __init__(
        self,
        descriptor: Descriptor,
        scene: Scene,
        light: np.ndarray,
        bodies: Sequence[Body],
        *,
        threshold: float,
        mirrored: bool,
    ) -> None:
        self.scene = scene
        self.light = light
        self.qualities = qualities(scene, bodies, threshold)
        self.described: dict[int, Views] = {}
        self._descriptor = descriptor
        self._bodies = bodies
        self._mirrored = mirrored

    def views(self, indices: Sequence[int]) -> Views:
        """One for each of these bodies."""
        for index in indices:
            if index not in self.described:
                picture = crop(self.scene, self._bodies[index], self.light)
                picture = picture.mirrored() if self._mirrored else picture
                self.described[index] = self._descriptor.describe([picture])
        return Views.joined([self.described[index] for index in indices])


@dataclass
class Recent:
    """A track's last few views, and when the newest was taken."""

    views: Views
    time: float


class Observer:
    """Owns each track's recent views."""

    def __init__(self, descriptor: Descriptor) -> None:
        self.descriptor = descriptor
        self._recent: dict[int, Recent] = {}
        self._sittings = 0

    def sit(
        self, scene: Scene, light: np.ndarray, bodies: Sequence[Body], threshold: float
    ) -> Sitting:
        """An embedding sees every other one mirrored, so that albums average some error away."""
        self._sittings += 1
        mirrored = isinstance(self.descriptor, Embedding) and self._sittings % 2 == 0
        return Sitting(
            self.descriptor, scene, light, bodies, threshold=threshold, mirrored=mirrored
        )

    def likeness(
        self, sitting: Sitting, tracks: Sequence[Track], indices: Sequence[int]
    ) -> np.ndarray:
        """The log odds that each track is each of these bodies."""
        odds = np.zeros((len(tracks), len(indices)))
        rows = [row for row, track in enumerate(tracks) if track.id in self._recent]
        # The papers' descriptors need a whole pass to say anything.
        if not (rows and isinstance(self.descriptor, Embedding)):
            return odds
        views = sitting.views(indices)
        each = [self._recent[tracks[row].id].views for row in rows]
        starts = np.cumsum([0] + [len(recent) for recent in each[:-1]])
        recent = Views.joined(each)
        similarity = np.maximum.reduceat(self.descriptor.similarity(recent, views), starts)
        shared = np.maximum.reduceat(recent.weights @ views.weights.T, starts)
        trust = np.sqrt(sitting.qualities[indices] * np.minimum(shared, 1))
        odds[rows] = (STEEPNESS * (similarity - EVEN_ODDS)).clip(*LOG_ODDS) * trust
        return odds

    def looks(
        self,
        sitting: Sitting,
        tracks: Sequence[Track],
        found: dict[int, int],
        *,
        known: Container[int],
        now: float,
        interval: float,
    ) -> dict[int, Look]:
        """New views by track id.

        `found` gives the tracks' bodies, `known` are tracks about which there is little more to
        learn, and `interval` is the time between keyframes.
        """
        self._recent = {t.id: self._recent[t.id] for t in tracks if t.id in self._recent}
        looks = {}
        for track in (track for track in tracks if track.id in found):
            index = found[track.id]
            quality = float(sitting.qualities[index])
            recent = self._recent.get(track.id)
            waited = now - recent.time if recent else interval
            settled = recent and track.id in known and now - track.started > SETTLES_AFTER
            wanted = not settled or waited >= SETTLED_INTERVAL or index in sitting.described
            if wanted and quality > LEAST_QUALITY:
                view = sitting.views([index])
                looks[track.id] = Look(view, quality, min(waited, max(interval, SETTLED_INTERVAL)))
                earlier = [recent.views[1 - RECENT :]] if recent else []
                self._recent[track.id] = Recent(Views.joined([*earlier, view]), now)
        return looks


def crop(scene: Scene, body: Body, light: np.ndarray | None) -> Crop:
    """What a descriptor is shown of a body."""
    color = cut_out(scene.image, body.box)
    if not body.silhouette:
        return Crop(color, None, light)
    area = window(body.box * scene.scale, scene.size)
    rows, columns = area
    mask = np.zeros((rows.stop - rows.start, columns.stop - columns.start), bool)
    if shared := body.silhouette.within(area):
        mask[shared[0]] = shared[1]
    return Crop(color, mask, light)
