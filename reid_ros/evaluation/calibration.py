"""Learns thresholds and weights from pairs of passes that are known to be one person, or two."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reid_ros.appearance.views import Descriptor, Views
from reid_ros.errors import InputError
from reid_ros.evaluation.thresholds import online_thresholds
from reid_ros.gallery.album import Album
from reid_ros.identity.space import Space
from reid_ros.methods import check_rule, decides_by_votes, decides_online, uses_cascade
from reid_ros.papers.derbel.boosting import train_cascade
from reid_ros.papers.derbel.cascade import FeatureSet, Member
from reid_ros.papers.mogelmose.end_of_pass import nearest_in_each
from reid_ros.settings import Settings


@dataclass
class Example:
    """One pass, described."""

    person: str
    camera: str
    views: Views
    height: float = np.nan


@dataclass
class Pairs:
    """Masks over passes × passes. A pair that is in neither is unknown."""

    same: np.ndarray
    different: np.ndarray

    def __post_init__(self) -> None:
        if not self.same.any() or not self.different.any():
            raise InputError("learning needs at least two people, and one of them in two passes")

    @staticmethod
    def by_person(examples: Sequence[Example]) -> "Pairs":
        people = np.array([example.person for example in examples])
        return Pairs(
            (people[:, None] == people) & ~np.eye(len(people), dtype=bool),
            people[:, None] != people,
        )


def _albums(examples: Sequence[Example]) -> list[Album]:
    return [Album.of(example.views, 1.0, example.camera).compacted() for example in examples]


def pass_similarities(
    examples: Sequence[Example], descriptor: Descriptor, settings: Settings
) -> list[np.ndarray]:
    """For each pass, what the rule sees against every pass.

    One row, or for a series a row a view.
    """
    if decides_online(settings):
        albums = _albums(examples)
        space = Space(albums)
        return [space.fit(album, albums).scores[None] for album in albums]
    if decides_by_votes(settings):
        return [
            nearest_in_each(descriptor, example.views, [other.views for other in examples])
            for example in examples
        ]
    means = Views.joined([descriptor.mean(example.views) for example in examples])
    return list(descriptor.similarity(means, means)[:, None])


def split_scores(rows: Sequence[np.ndarray], pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    """Equations 9 and 10, as similarities."""
    same, different = (
        np.concatenate([row[:, mask].ravel() for row, mask in zip(rows, masks, strict=True)])
        for masks in (pairs.same, pairs.different)
    )
    return same, different


def paper_thresholds(same: np.ndarray, different: np.ndarray) -> tuple[float, float]:
    """t_i and t_n from distances, by equations 12 and 11.

    If they cross, both take the middle: nobody is ignored.
    """
    ignore = float(same.mean() + same.std())
    new = float(different.mean() - 2 * different.std())
    return (ignore, new) if ignore <= new else ((ignore + new) / 2,) * 2


def learn_thresholds(
    examples: Sequence[Example], pairs: Pairs, descriptor: Descriptor, settings: Settings
) -> dict[str, float]:
    """The `match` settings for the configured rule, by dotted key."""
    check_rule(settings)
    heights = np.array([example.height for example in examples])
    gaps = np.abs(heights[:, None] - heights)
    if decides_online(settings):
        accept, reject = online_thresholds(_albums(examples), pairs.same, pairs.different)
        gaps = gaps[pairs.same & np.isfinite(gaps)]
        tolerance = (
            max(0.07, 3 * np.sqrt(np.mean(gaps**2)))
            if len(gaps) >= 10
            else settings.match.height_tolerance
        )
    else:
        same, different = split_scores(pass_similarities(examples, descriptor, settings), pairs)
        ignore, new = paper_thresholds(1 - same, 1 - different)
        if uses_cascade(settings):  # its votes pile up at 0 and 1, and would leave most ignored
            new = ignore
        # The series has no new threshold for t_i to cross.
        accept, reject = (
            (same.mean() - same.std(),) * 2 if decides_by_votes(settings) else (1 - ignore, 1 - new)
        )
        gaps = gaps[pairs.different & np.isfinite(gaps)]
        tolerance = (
            gaps.mean()
            if len(gaps) and settings.match.height_tolerance
            else settings.match.height_tolerance
        )
    learnt = {
        "match.accept": np.clip(accept, 0, 1),
        "match.reject": np.clip(reject, 0, 1),
        "match.height_tolerance": min(tolerance, 3),
    }
    return {key: round(float(value), 4) for key, value in learnt.items()}


def learn_cascade(
    examples: Sequence[Example], pairs: Pairs, features: FeatureSet, texture: bool
) -> list[Member]:
    """Derbel's members, from each pass's mean view."""
    means = Views.joined([example.views.average() for example in examples])
    return train_cascade(features.distances(means, means), pairs.same, pairs.different, texture)


def cascade_settings(members: Sequence[Member]) -> dict[str, str]:
    """The members as the text of settings, by dotted key."""
    columns = {"weights": "weight", "same": "same", "different": "different"}
    values = {
        f"cascade.{key}": ", ".join(f"{getattr(m, field):.4g}" for m in members)
        for key, field in columns.items()
    }
    return {"cascade.members": ", ".join(member.name for member in members)} | values
