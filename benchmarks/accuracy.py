"""Accuracy on labelled recordings, and what each idea contributes.

python -m benchmarks.accuracy RECORDING…
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import median

import numpy as np
from tabulate import tabulate

from reid_ros.evaluation.labels import Labels, read_numbers
from reid_ros.evaluation.track_log import collect
from reid_ros.evaluation.tracking import score_tracking
from reid_ros.pipeline import Pipeline
from reid_ros.recordings.reading import open_recording
from reid_ros.recordings.replay import replay
from reid_ros.session import Result
from reid_ros.settings import Settings

VARIANTS: dict[str, dict[str, object]] = {
    "default": {},
    "no depth": {"camera.depth_topic": "none"},
    "no height": {"match.height_tolerance": 0},
}
WITHIN = 4.0  # metres


class Measures:
    """The time from a track's first box to its name, and a simulation's errors of measurement."""

    def __init__(self, truth: Path) -> None:
        self._truth = read_numbers(truth, 6) if truth.exists() else np.zeros((0, 6))
        self._born: dict[int, float] = {}
        self._delays: dict[int, float] = {}
        self._errors: list[tuple[float, float]] = []

    def watching(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            actual = self._truth[
                self._truth[:, 0] == (result.capture.number if result.capture else 0), 2:
            ]
            for person in result.people:
                born = self._born.setdefault(person.track_id, result.stamp)
                if person.person_id:
                    self._delays.setdefault(person.track_id, result.stamp - born)
                if len(actual) and np.linalg.norm(person.position) < WITHIN:
                    gaps = np.linalg.norm(actual[:, :3] - person.position, axis=1)
                    self._errors.append((gaps.min(), abs(actual[gaps.argmin(), 3] - person.height)))
            yield result

    def figures(self) -> dict[str, float]:
        errors = 100 * np.nanmedian(self._errors, 0) if self._errors else (np.nan, np.nan)
        return {
            "s to a name": median(self._delays.values() or [np.nan]),
            "position cm": errors[0],
            "height cm": errors[1],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, nargs="+")
    parser.add_argument(
        "--models", nargs=2, metavar=("DETECTOR", "EMBEDDER"), help="also try these"
    )
    parser.add_argument("--default-only", action="store_true")
    args = parser.parse_args()
    rows = []
    variants = {"default": VARIANTS["default"]} if args.default_only else dict(VARIANTS)
    if args.models:
        variants["other models"] = dict(
            zip(("detector.model", "appearance.model"), args.models, strict=True)
        )
    for path in args.recordings:
        for name, overrides in variants.items():
            settings = Settings.load(None, overrides)
            measures = Measures(Labels.folder(path) / "truth.txt")
            live, _ = collect(
                measures.watching(replay(open_recording(path, settings.camera), Pipeline(settings)))
            )
            rows.append(
                {"recording": path.name, "variant": name}
                | score_tracking(Labels.beside(path), live)
                | measures.figures()
            )
    print(tabulate(rows, "keys", floatfmt=".3f"))


if __name__ == "__main__":
    main()
