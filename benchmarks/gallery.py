"""The gallery at scale, with random views in place of people: python -m benchmarks.gallery"""

import time
from statistics import median

import numpy as np
from tabulate import tabulate

from reid_ros.appearance.quality import Look
from reid_ros.appearance.views import Views, unit
from reid_ros.gallery.album import Album
from reid_ros.gallery.memory import Gallery
from reid_ros.identity.online import OnlineIdentifier
from reid_ros.identity.records import Sighting
from reid_ros.settings import Settings

RNG = np.random.default_rng(0)
LOOKS = 3  # of 0.3 s each: the larger the gallery, the more evidence a name takes


def somebody() -> np.ndarray:
    return unit(RNG.standard_normal((4, 48), np.float32))


def views_of(person: np.ndarray, count: int = 1) -> Views:
    noise = 0.04 * RNG.standard_normal((count, *person.shape), np.float32)
    return Views(unit(person + noise), np.full((count, len(person)), 0.5, np.float32))


def match_time(size: int) -> tuple[float, float]:
    """Median milliseconds to take in a view and decide, and the share decided rightly."""
    identifier = OnlineIdentifier(Settings.load(None, {"gallery.max_people": 100_000}), Gallery())
    people = [somebody() for _ in range(size)]
    for person in people:
        identifier.gallery.enrol(Album.of(views_of(person, 4), 1.0, "camera"), 0.0, np.nan)
    times = []
    right = 0
    for track_id, index in enumerate(RNG.integers(size, size=101)):
        for _ in range(LOOKS):
            sighting = Sighting(track_id, True, Look(views_of(people[index]), 1.0, 0.3))
            start = time.perf_counter()
            verdict = identifier.observe("camera", [sighting])[track_id]
            times.append(1e3 * (time.perf_counter() - start))
        right += verdict.person_id == index + 1
    return median(times), right * LOOKS / len(times)


def main() -> None:
    rows = [(size, *match_time(size)) for size in (100, 1000, 10_000, 100_000)]
    print(tabulate(rows, ["people", "ms a match", "share right"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
