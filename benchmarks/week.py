"""Whether kept people's albums drift towards strangers: python -m benchmarks.week PEOPLE

PEOPLE is a folder of PERSON/CAMERA/*.jpg, or the .npy file that training.render_people writes. Five
people are kept, and each visits ten times a day for a week, among 5,000 visits by the others. In a
small set, they come again.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from tabulate import tabulate

from reid_ros.appearance.views import Crop, Descriptor
from reid_ros.evaluation.calibration import Example
from reid_ros.evaluation.image_sets import from_folders
from reid_ros.evaluation.passes import BETWEEN_PASSES, walk_past
from reid_ros.evaluation.training_sets import described
from reid_ros.gallery.album import Album
from reid_ros.methods import make_descriptor, make_identifier
from reid_ros.settings import Settings
from training.augment import Grade

KEPT = 5
VISITS = 10
STRANGERS = 5000
DAYS = 7
OPEN_FOR = 16 * 3600  # seconds a day
People = list[list[Example]]


def rendered(path: Path, descriptor: Descriptor, rng: np.random.Generator) -> People:
    """Each pair of views is a pass, in a light of its own."""
    people = []
    for number, views in enumerate(np.load(path, mmap_mode="r")[: KEPT + STRANGERS]):
        passes = []
        for pair in views.reshape(-1, 2, *views.shape[1:])[: None if number < KEPT else 1]:
            light = Grade.random(rng, 0.25, 0.05)
            crops = [
                Crop(light(np.where(view[..., 3:], view[..., :3], 110)), view[..., 3] > 0)
                for view in pair
            ]
            passes.append(Example(str(number), "camera", descriptor.describe(crops)))
        people.append(passes)
    return people


def photographed(path: Path, descriptor: Descriptor, rng: np.random.Generator) -> People:
    people = defaultdict(list)
    for example in described(from_folders(path), descriptor):
        people[example.person].append(replace(example, camera="camera"))
    everyone = list(people.values())
    return sorted(
        (everyone[k] for k in rng.permutation(len(everyone))), key=lambda own: len(own) < 3
    )


def week(
    people: Sequence[list[Example]], descriptor: Descriptor, days: int = DAYS
) -> list[Counter[str]]:
    """Each day's counts."""
    rng = np.random.default_rng(0)
    identifier = make_identifier(Settings(), descriptor)
    gallery = identifier.gallery
    owners = {}
    for own in people[:KEPT]:
        entry = gallery.enrol(
            Album.of(own[0].views, 1.0, "camera").compacted(), gallery.now, np.nan
        )
        gallery.keep(entry.id, True)
        owners[entry.id] = own[0].person
    others = cycle(people[KEPT:])
    counts = []
    for _ in range(days):
        visitors = list(people[:KEPT]) * VISITS + list(islice(others, STRANGERS // DAYS))
        count = Counter[str]()
        for track_id, index in enumerate(rng.permutation(len(visitors))):
            visit = visitors[index][rng.integers(len(visitors[index]))]
            identifier.advance(OPEN_FOR / len(visitors) - BETWEEN_PASSES)
            verdict = walk_past(identifier, visit, track_id)
            owner = owners.get(verdict.person_id or 0)
            count["recognised"] += owner == visit.person
            count["misnamed"] += owner not in (None, visit.person)
            count["misnamed, over 0.9"] += (
                owner not in (None, visit.person) and verdict.confidence > 0.9
            )
            identifier.take_events()
        identifier.advance(24 * 3600 - OPEN_FOR)
        counts.append(count)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    descriptor = make_descriptor(Settings())
    people = (photographed if args.people.is_dir() else rendered)(
        args.people, descriptor, np.random.default_rng(args.seed)
    )
    counts = week(people, descriptor)
    rows = [[key, *(count[key] for count in counts)] for key in counts[0]]
    print(
        tabulate(rows, [f"of {KEPT * VISITS} and {STRANGERS // DAYS} a day", *range(1, DAYS + 1)])
    )


if __name__ == "__main__":
    main()
