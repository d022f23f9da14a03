"""Møgelmose 2015, section 4.

Passes arrive in random order at an empty gallery, and each decision is counted.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import cast

import numpy as np

from reid_ros.appearance.quality import Look
from reid_ros.appearance.views import Descriptor
from reid_ros.errors import InputError
from reid_ros.evaluation.calibration import Example, Pairs, pass_similarities, split_scores
from reid_ros.evaluation.training_sets import Learner
from reid_ros.identity.identifier import Identifier
from reid_ros.identity.records import Sighting, Verdict
from reid_ros.methods import decides_by_votes, decides_online, make_identifier
from reid_ros.recordings.progress import progress
from reid_ros.settings import Settings

OUTCOMES = ("correct_new", "wrong_new", "correct_id", "wrong_id", "ignored")
CONFIDENCE_BINS = (0.0, 0.6, 0.7, 0.8, 0.9, 0.97, 1.0001)
BETWEEN_PASSES = 10.0  # seconds
TRAINING_SHARE = 0.2
# A pass, as the node would sample a walk of about three seconds.
ONLINE_VIEWS = 8
VIEW_SECONDS = 0.35


@dataclass
class Outcome:
    """What all the runs have counted."""

    counts: list[Counter[str]] = field(default_factory=list)
    # T_i and t_n, of the papers' rules.
    thresholds: list[tuple[float, float]] = field(default_factory=list)
    confidences: list[tuple[float, bool]] = field(default_factory=list)
    # Same, different; of the first run.
    distances: tuple[np.ndarray, np.ndarray] = (np.zeros(0), np.zeros(0))

    def reliability(self) -> list[dict[str, float]]:
        """For each band of confidence.

        Its mean, how often it was right, and how many decisions fell in it.
        """
        said, right = np.array(self.confidences, float).reshape(-1, 2).T
        bands = [np.digitize(said, CONFIDENCE_BINS) == k for k in range(1, len(CONFIDENCE_BINS))]
        return [
            {
                "confidence": float(said[b].mean()),
                "right": float(right[b].mean()),
                "count": int(b.sum()),
            }
            for b in bands
            if b.any()
        ]

    def figures(self) -> dict[str, float]:
        """The shares, and each count's mean and deviation over the runs."""
        table = np.array(
            [[run[name] for name in (*OUTCOMES, "returns")] for run in self.counts], float
        )
        right_new, _, right, wrong, _, returns = table.sum(0).tolist()
        misnamed = sum(run["strangers_misnamed"] for run in self.counts)
        ignore, new = np.mean(self.thresholds or [(np.nan, np.nan)], 0).tolist()
        return {
            "correct_decisions": (right_new + right) / float(table[:, :-1].sum()),
            "id_precision": right / (right + wrong) if right + wrong else np.nan,
            "id_recall": right / returns if returns else np.nan,
            "strangers_misnamed": misnamed / float(table[:, :-1].sum() - returns),
            **dict(zip(OUTCOMES, table.mean(0).tolist(), strict=False)),
            **{
                f"{name}_sd": deviation
                for name, deviation in zip(OUTCOMES, table.std(0).tolist(), strict=False)
            },
            "t_i": ignore,
            "t_n": new,
            "runs": len(table),
        }


def verdicts_of(identifier: Identifier, example: Example, track_id: int) -> list[Verdict]:
    """Shows it one pass, and gives its verdict after each view and as the pass ends."""
    views = [example.views]
    if decides_online(identifier.settings):
        picks = np.linspace(0, len(example.views) - 1, ONLINE_VIEWS).round().astype(int)
        views = [example.views[pick] for pick in picks]
    identifier.advance(BETWEEN_PASSES)
    sightings = [
        [Sighting(track_id, True, Look(view, 1.0, VIEW_SECONDS), example.height)] for view in views
    ]
    return [identifier.observe(example.camera, each)[track_id] for each in [*sightings, []]]


def walk_past(identifier: Identifier, example: Example, track_id: int) -> Verdict:
    """The last of `verdicts_of`."""
    return verdicts_of(identifier, example, track_id)[-1]


def one_run(
    examples: Sequence[Example], settings: Settings, descriptor: Descriptor, outcome: Outcome
) -> None:
    """Shows the passes to an empty gallery in their order, and adds to `outcome`."""
    identifier = make_identifier(
        settings.updated({"gallery.path": "", "gallery.expiry": 1e9}), descriptor
    )
    count = Counter[str]()
    owners: dict[int, str] = {}
    came: set[str] = set()
    for track_id, example in enumerate(examples):
        verdict = walk_past(identifier, example, track_id)
        stranger = example.person not in came
        came.add(example.person)
        if not verdict.person_id:
            count["ignored"] += 1
            continue
        # Someone who has come before is not new, even if their first pass was misnamed or ignored.
        known = verdict.person_id in owners
        right = owners[verdict.person_id] == example.person if known else stranger
        owners.setdefault(verdict.person_id, example.person)
        count[f"{'correct' if right else 'wrong'}_{'id' if known else 'new'}"] += 1
        count["strangers_misnamed"] += stranger and known
        outcome.confidences.append((verdict.confidence, right))
    count["returns"] = len(examples) - len({example.person for example in examples})
    outcome.counts.append(count)
    if not decides_online(settings):
        outcome.thresholds.append((1 - settings.match.accept, 1 - settings.match.reject))


def two_cameras(examples: Sequence[Example], rng: np.random.Generator) -> list[Example]:
    """The passes of a random pair of cameras."""
    chosen = rng.permutation(sorted({example.camera for example in examples}))[:2]
    return [example for example in examples if example.camera in chosen]


def training_people(examples: Sequence[Example], rng: np.random.Generator) -> set[str]:
    """A fifth of the people, and at least two, from those who have two passes."""
    passes = Counter(example.person for example in examples)
    returning = sorted(person for person in passes if passes[person] > 1)
    size = max(2, round(TRAINING_SHARE * len(passes)))
    if len(returning) < 2 or len(passes) <= size:
        raise InputError(
            "this method needs two people with two passes each to train on, and another to test on"
        )
    return set(rng.permutation(returning)[:size])


def run_passes(examples: Sequence[Example], learner: Learner, runs: int, seed: int) -> Outcome:
    """A paper's method is trained afresh for each run, on people whom it is not tested on."""
    rng = np.random.default_rng(seed)
    outcome = Outcome()
    if not (decides_online(learner.settings) or decides_by_votes(learner.settings)):
        examples = [
            replace(example, views=learner.features.mean(example.views)) for example in examples
        ]
    for run in progress(range(runs), runs, "run"):
        everyone = two_cameras(examples, rng)
        chosen = everyone
        if decides_online(learner.settings):
            settings = learner.settings
            descriptor = cast(Descriptor, learner.features)
        else:
            trainees = training_people(chosen, rng)
            training = [example for example in chosen if example.person in trainees]
            settings, descriptor = learner.learn(training, Pairs.by_person(training))
            everyone = learner.narrowed(chosen, descriptor)
            chosen = [example for example in everyone if example.person not in trainees]
        one_run([chosen[k] for k in rng.permutation(len(chosen))], settings, descriptor, outcome)
        if not run and len(everyone) > len({example.person for example in everyone}):
            same, different = split_scores(
                pass_similarities(everyone, descriptor, settings), Pairs.by_person(everyone)
            )
            outcome.distances = 1 - same, 1 - different
    return outcome
