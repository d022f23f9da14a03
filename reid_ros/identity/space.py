"""Compares albums by what is telling at this site.

What everyone here has in common says nothing about who someone is, and neither does what changes
between two views of one person. Both are read from the gallery itself, so that forgetting someone
also forgets what they taught.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from reid_ros.appearance.views import Views, cosine, unit
from reid_ros.gallery.album import Album

TEACHERS = 64  # the latest people, from whom the space is learned
# Views from which it learns how one person varies; both limits bound the time that this takes.
MOST_CHANGES = 128
# People with nothing in common, who keep the first few real ones from being taken for the site.
IMAGINED = 5.0
IMAGINED_IN_CAMERA = 2.0  # likewise for what sets one camera apart from the rest
# The cosine between strangers at a typical site, until what they have in common is known.
COMMON = 0.15
STIFFNESS = 0.55  # the variance, in people, at which a direction counts half
CHANGE = 8.0  # how much more it counts that one person varies in a direction than that people do
# The share of a score that comes from the nearest views; the rest is from the mean views.
NEAREST = 0.3


@dataclass
class Placed:
    """An album as the site sees it."""

    views: Views
    mean: Views
    shares: np.ndarray  # of each view in the album


@dataclass
class Fit:
    """How one album fits each of several others."""

    scores: np.ndarray  # about 0 for strangers, and 1 for the same pictures
    shared: np.ndarray  # how much of a body both show, from 0 to 1


def _shares(album: Album) -> np.ndarray:
    """A view that was held for long counts for more, though not in proportion.

    It is mostly the same picture.
    """
    roots = np.sqrt(album.masses) * (album.views.weights**2).sum(1) + 1e-6
    return roots / roots.sum()


class Space:
    """Fixed once made."""

    def __init__(self, albums: Sequence[Album]) -> None:
        self._common = COMMON * (IMAGINED / (IMAGINED + len(albums))) ** 2
        self._placed: WeakKeyDictionary[Album, Placed] = WeakKeyDictionary()
        self._centre: np.ndarray | float = 0.0
        self._centres: dict[str, np.ndarray] = {}
        self._directions: np.ndarray | None = None
        if albums := albums[-TEACHERS:]:
            self._learn_centres(albums)
            self._learn_directions(albums)

    def _learn_centres(self, albums: Sequence[Album]) -> None:
        views = Views.joined([album.views for album in albums])
        cameras = np.array([camera for album in albums for camera in album.cameras])
        seen = views.weights / (views.weights + 0.05)
        votes = np.concatenate([_shares(album) for album in albums])[:, None] * seen

        def mean(
            rows: np.ndarray | slice, prior: np.ndarray | float, imagined: float
        ) -> np.ndarray:
            total = np.einsum("vp,vpd->pd", votes[rows], views.parts[rows]) + imagined * prior
            return total / (votes[rows].sum(0)[:, None] + imagined)

        self._centre = mean(slice(None), 0.0, IMAGINED)
        if len(names := set(cameras.tolist())) > 1:
            self._centres = {
                name: mean(cameras == name, self._centre, IMAGINED_IN_CAMERA) for name in names
            }

    def _learn_directions(self, albums: Sequence[Album]) -> None:
        people = []
        changes = []
        for album in albums:
            centred = self._centred(album)
            shares = _shares(album)
            mean = _mean(centred, shares)
            people.append(mean.flat())
            if len(shares) > 1:
                change = Views(centred.parts - mean.parts, centred.weights).flat()
                changes.append(change * np.sqrt(CHANGE * shares)[:, None])
        rows = np.concatenate(
            people + ([np.concatenate(changes)[-MOST_CHANGES:]] if changes else [])
        )
        variances, mixes = np.linalg.eigh(rows @ rows.T)
        variances = variances.clip(1e-6)
        shrinkage = 1 - np.sqrt(STIFFNESS / (STIFFNESS + variances))
        self._directions = (mixes * np.sqrt(shrinkage / variances)).T @ rows

    def _centred(self, album: Album) -> Views:
        if not self._centres:
            return Views(album.views.parts - self._centre, album.views.weights)
        centres = np.array([self._centres.get(camera, self._centre) for camera in album.cameras])
        return Views(album.views.parts - centres, album.views.weights)

    def _shrunk(self, views: Views) -> Views:
        flat = views.flat()
        if self._directions is not None:
            flat = flat - flat @ self._directions.T @ self._directions
        return Views(unit(flat.reshape(views.parts.shape)), views.weights)

    def _place(self, album: Album) -> Placed:
        if album not in self._placed:
            views = self._shrunk(self._centred(album))
            shares = _shares(album)
            mean = _mean(views, shares)
            self._placed[album] = Placed(views, Views(unit(mean.parts), mean.weights), shares)
        return self._placed[album]

    def query(self, album: Album) -> Views:
        """A view whose plain cosines with people's mean views rank them about as `fit` would."""
        return self._shrunk(self._place(album).mean)

    def fit(self, probe: Album, albums: Sequence[Album]) -> Fit:
        """How well the probe fits each of the albums."""
        own = self._place(probe)
        others = [self._place(album) for album in albums]
        means = Views.joined([other.mean for other in others])
        starts = np.cumsum([0] + [len(other.shares) for other in others[:-1]])
        cosines = cosine(own.views, Views.joined([other.views for other in others]))
        # Either album may show sides that the other lacks, so it is enough that one is found in the
        # other.
        found = own.shares @ np.maximum.reduceat(cosines, starts, axis=1)
        finds = np.add.reduceat(
            cosines.max(0) * np.concatenate([other.shares for other in others]), starts
        )
        scores = NEAREST * np.maximum(found, finds) + (1 - NEAREST) * cosine(own.mean, means)[0]
        scores = (scores - self._common) / (1 - self._common)
        return Fit(scores, (means.weights @ own.mean.weights[0]).clip(1e-3, 1))


def _mean(views: Views, shares: np.ndarray) -> Views:
    """Each part's mean over the views that show it."""
    votes = views.weights * shares[:, None]
    votes /= votes.sum(0) + 1e-9
    return Views(
        np.einsum("vp,vpd->pd", votes, views.parts)[None], (votes * views.weights).sum(0)[None]
    )
