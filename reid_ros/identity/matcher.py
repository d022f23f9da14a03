"""Compares albums, with each camera's bias removed."""

from collections.abc import Hashable, Sequence

import numpy as np

from reid_ros.appearance.views import Views, cosine, unit
from reid_ros.gallery.album import Album

PRIOR_PEOPLE = 4.0  # imagined people with no bias, which keep the estimate safe while few real ones have been seen
SEVERAL_CAMERAS = 0.6  # of them, where a bias that is left would make one camera's strangers alike
REMEMBERED = 100


class Matcher:
    """A camera's bias is what the people that it has seen have in common. Each counts once, however long they stay."""

    def __init__(self, gain: float = 1.0) -> None:
        self.gain = gain
        self._samples: dict[str, dict[Hashable, np.ndarray]] = {}
        self._totals: dict[str, np.ndarray] = {}

    def learn(self, who: Hashable, album: Album) -> None:
        for camera in set(album.cameras):
            shares = album.views.weights * (album.masses * [name == camera for name in album.cameras])[:, None]
            totals = shares.sum(0)[:, None] + 0.05
            sample = np.hstack([np.einsum("vp,vpd->pd", shares, album.views.parts), totals - 0.05]) / totals
            samples = self._samples.setdefault(camera, {})
            samples[who] = sample.astype(np.float32)
            if len(samples) > REMEMBERED:
                del samples[next(iter(samples))]
            self._totals.pop(camera, None)

    def forget(self, who: Hashable) -> None:
        for camera, samples in self._samples.items():
            if samples.pop(who, None) is not None:
                self._totals.pop(camera, None)

    def _bias_of(self, camera: str, like: np.ndarray) -> np.ndarray:
        if not self._samples.get(camera):
            return np.zeros_like(like)
        if camera not in self._totals:
            self._totals[camera] = np.sum(list(self._samples[camera].values()), 0)
        total, prior = self._totals[camera], PRIOR_PEOPLE * (SEVERAL_CAMERAS if len(self._samples) > 1 else 1)
        return total[:, :-1] / (total[:, -1:] + prior)

    def prepared(self, albums: Sequence[Album]) -> tuple[Views, Views, np.ndarray]:
        """All their views without bias, each album's mean view, and where each album starts among the views."""
        views = Views.joined([album.views for album in albums])
        cameras = [camera for album in albums for camera in album.cameras]
        bias = {camera: self._bias_of(camera, views.parts[0]) for camera in set(cameras)}
        views.parts = unit(views.parts - (bias[cameras[0]] if len(bias) == 1 else np.array([bias[c] for c in cameras])))
        starts = np.cumsum([0] + [len(album.views) for album in albums[:-1]])
        shares = views.weights * np.sqrt(np.concatenate([album.masses for album in albums]))[:, None]
        weights = np.add.reduceat(shares * views.weights, starts) / (np.add.reduceat(shares, starts) + 1e-6)
        return views, Views(unit(np.add.reduceat(shares[..., None] * views.parts, starts)), weights), starts

    def mean(self, album: Album) -> Views:
        return self.prepared([album])[1]

    def scores(self, probe: Album, others: Sequence[Album]) -> np.ndarray:
        """Half how alike the mean views are, and half how well the probe's views are matched by the nearest ones."""
        views, means, starts = self.prepared([probe, *others])
        count = len(probe.views)
        nearest = np.maximum.reduceat(cosine(views[:count], views), starts[1:], axis=1)
        shares = np.sqrt(probe.masses) * (probe.views.weights**2).sum(1) + 1e-6
        return self.gain * (cosine(means[:1], means)[0, 1:] + shares @ nearest / shares.sum()) / 2
