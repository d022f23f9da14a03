"""Learns the online rule's thresholds, as the probabilities that the rule itself computes."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from reid_ros.gallery.album import Album
from reid_ros.gallery.entry import Entry
from reid_ros.gallery.memory import Gallery
from reid_ros.identity.site import Site
from reid_ros.settings import MatchSettings

ORDERS = 5  # in which the passes arrive
GLIMPSE_SECONDS = 0.35
Claim = tuple[float, bool]  # a probability, and whether the thing was so


def _claims(
    albums: Sequence[Album], same: np.ndarray, different: np.ndarray, order: np.ndarray
) -> Iterator[tuple[Claim, Claim]]:
    """For each pass: that it is its best candidate, and at first sight that it is known.

    No mistake is kept.
    """
    site = Site(Gallery())
    founders: dict[Entry, int] = {}
    for index in order.tolist():
        album = albums[index]
        own = next((entry for entry, founder in founders.items() if same[index, founder]), None)
        weighing = site.weigh(album, MatchSettings().patience)
        # Without labels, two tracks that were never seen together may or may not be one person.
        if (best := weighing.best()) and (best is own or different[index, founders[best]]):
            first = site.weigh(Album.of(album.views[0], 1.0, album.cameras[0]), GLIMPSE_SECONDS)
            yield (
                (weighing.probability(best), best is own),
                (1 - first.probability(None), own is not None),
            )
        site.learn(weighing)
        if own:
            site.gallery.update(own, own.album.joined(album).compacted())
        else:
            founders[site.gallery.enrol(album, 0.0, np.nan)] = index


def _corrected(default: float, claims: np.ndarray) -> float:
    """The threshold at which claims are as often true as `default` says.

    With few of them, it stays near.
    """
    said = logit(claims[:, 0].clip(1e-6, 1 - 1e-6))

    def slope(shift: float) -> float:
        # Of the log posterior: a logistic fit of one offset, with a prior deviation of 1.
        return float((claims[:, 1] - expit(said + shift)).sum()) / ORDERS - shift

    return float(expit(logit(default) - brentq(slope, -len(said) - 1, len(said) + 1)))


def online_thresholds(
    albums: Sequence[Album], same: np.ndarray, different: np.ndarray
) -> tuple[float, float]:
    """match.accept and match.reject.

    `same` and `different` mark the pairs of passes that are known to be so.
    """
    rng = np.random.default_rng(0)
    orders = [rng.permutation(len(albums)) for _ in range(ORDERS)]
    claims = np.array(
        [each for order in orders for each in _claims(albums, same, different, order)]
    )
    claims = claims.reshape(-1, 2, 2)
    accept = _corrected(MatchSettings().accept, claims[:, 0])
    return accept, min(_corrected(MatchSettings().reject, claims[:, 1]), accept)
