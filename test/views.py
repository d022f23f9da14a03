"""Made-up people, for testing identity without a network."""

import numpy as np

from reid_ros.appearance.quality import Look
from reid_ros.appearance.views import Views, unit
from reid_ros.gallery.album import Album
from reid_ros.gallery.memory import Gallery
from reid_ros.identity.online import OnlineIdentifier
from reid_ros.identity.records import Sighting
from reid_ros.settings import Settings

NOISE = np.random.default_rng(0)


def person(seed):
    return unit(np.random.default_rng(1000 + seed).standard_normal((4, 48), np.float32))


def resembling(original, similarity, seed=99):
    return unit(similarity * original + (1 - similarity**2) ** 0.5 * person(seed))


def view(parts, weights=(0.5, 0.5, 0.5, 0.5), noise=NOISE):
    return Views(
        unit(parts + 0.03 * noise.standard_normal(parts.shape, np.float32))[None],
        np.array([weights], np.float32),
    )


def album(seed, camera="camera", shot=0):
    """The same arguments give the same album."""
    return Album.of(view(person(seed), noise=np.random.default_rng([seed, shot])), 1.0, camera)


def sighting(track_id, parts, **fields):
    return Sighting(track_id, look=Look(view(parts), 1.0, 0.2), **fields)


def identifier(overrides=None, gallery=None):
    return OnlineIdentifier(Settings.load(None, overrides), gallery or Gallery())


def watch(identifier, tracks, looks=5, camera="camera", **fields):
    """Shows {track id: appearance} for a while, and returns the last verdicts."""
    for _ in range(looks):
        identifier.advance(0.2)
        verdicts = identifier.observe(
            camera, [sighting(k, parts, **fields) for k, parts in tracks.items()]
        )
    return verdicts


def visit(identifier, parts, looks=5, camera="camera", **fields):
    verdict = watch(identifier, {1: parts}, looks, camera, **fields)[1]
    identifier.observe(camera, [])
    return verdict
