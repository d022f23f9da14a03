"""Derbel 2013, sections 3.2 and 5: cumulative matching over random half splits."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from reid_ros.appearance.views import Descriptor, Views
from reid_ros.errors import InputError
from reid_ros.evaluation.calibration import Example
from reid_ros.papers.derbel.boosting import train_cascade
from reid_ros.papers.derbel.cascade import FeatureSet, cascade_scores
from reid_ros.recordings.progress import progress

RANKS = (1, 5, 10, 20)
CASCADES = {"cascade_color": False, "cascade_color_texture": True}


def cmc(scores: np.ndarray) -> np.ndarray:
    """For each n, the share of rows whose diagonal is among their best n. Ties count against it."""
    ahead = (scores >= np.diag(scores)[:, None]).sum(1)
    return np.bincount(ahead - 1, minlength=len(scores)).cumsum() / len(scores)


def at_ranks(curve: np.ndarray) -> dict[str, float]:
    return {f"rank{rank}": float(curve[min(rank, len(curve)) - 1]) for rank in RANKS}


def probes_and_gallery(
    examples: Sequence[Example], cameras: tuple[str, ...]
) -> tuple[list[Views], list[Views]]:
    """Two passes of each person: one in each camera, or, with one camera, their first and last."""
    people = defaultdict(list)
    for example in sorted(examples, key=lambda example: example.camera):
        if example.camera in cameras:
            people[example.person].append(example)
    both = [passes for passes in people.values() if len(passes) > 1]
    if len(both) < 4:
        raise InputError(
            f"ranking needs at least four people who pass twice; there are {len(both)}. "
            "With --halves, the two halves of one pass count, which is much easier"
        )
    return [passes[0].views for passes in both], [passes[-1].views for passes in both]


@dataclass
class Ranking:
    """Each descriptor's curve for each split, and the cascades' mean weights."""

    curves: dict[str, list[np.ndarray]] = field(default_factory=lambda: defaultdict(list))
    weights: dict[str, dict[str, float]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(float))
    )
    size: int = 0

    def curve(self, name: str) -> np.ndarray:
        """The mean over the splits."""
        shortest = min(map(len, self.curves[name]))
        return np.mean([curve[:shortest] for curve in self.curves[name]], 0)


def run_ranking(
    own: tuple[Sequence[Example], Descriptor] | None,
    singles: tuple[Sequence[Example], FeatureSet] | None,
    splits: int,
    seed: int,
) -> Ranking:
    """Curves for `own`, as 'method', and for the single descriptors and both cascades."""
    rng = np.random.default_rng(seed)
    ranking = Ranking()
    cameras = sorted(
        {example.camera for examples, _ in filter(None, (own, singles)) for example in examples}
    )

    @cache
    def distances(pair: tuple[str, ...]) -> dict[str, np.ndarray]:
        found = {}
        if own:
            sides = [
                Views.joined([own[1].mean(views) for views in side])
                for side in probes_and_gallery(own[0], pair)
            ]
            found["method"] = 1 - own[1].similarity(*sides)
        if singles:
            sides = [
                Views.joined([views.average() for views in side])
                for side in probes_and_gallery(singles[0], pair)
            ]
            found |= singles[1].distances(*sides)
        return found

    for _ in progress(range(splits), splits, "split"):
        every = distances(tuple(sorted(rng.permutation(cameras)[:2])))
        order = rng.permutation(len(next(iter(every.values()))))
        train, test = (
            {name: d[np.ix_(half, half)] for name, d in every.items()}
            for half in np.array_split(order, 2)
        )
        for name, matrix in test.items():
            ranking.curves[name].append(cmc(-matrix))
        ranking.size = len(order) // 2
        for name, texture in CASCADES.items() if singles else ():
            same = np.eye(len(order) - ranking.size, dtype=bool)
            members = train_cascade(train, same, ~same, texture)
            ranking.curves[name].append(cmc(cascade_scores(members, test)))
            for member in members:
                ranking.weights[name][member.name] += member.weight / splits
    return ranking
