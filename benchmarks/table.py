"""Every accuracy figure, beside the peer's: python -m benchmarks.table SHARED [--peer PYTHON]"""

import argparse
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import following, mountings
from benchmarks.reference_tools import CASTS, Reference, Visit
from reid_ros.evaluation.datasets import load_passes
from reid_ros.evaluation.passes import run_passes
from reid_ros.evaluation.training_sets import Learner, described
from reid_ros.outputs.writers import MotWriter
from reid_ros.pipeline import Pipeline
from reid_ros.recordings.reading import open_recording
from reid_ros.recordings.replay import replay
from reid_ros.settings import Settings

ROOMS = ("office_crowd", "classroom_file", "hallway", "lab_door")
CROWDS = ("pavement", "shop_front", "square", "pets2009")
CHANGES = ("none", "warm_jump", "blue_jump", "dim_jump", "bright_jump", "flicker", "backlight")
MOUNTINGS = ("none", "upside_down", "sideways", "roll30", "spin", "fisheye")
# Frames, of which a changed copy keeps one.
EVERY = {"office_crowd": 3, "classroom_file": 1, "hallway": 1}
Figures = dict[str, float]
Method = Callable[[Path], Path]  # from a recording to its MOTChallenge result


def ours(settings: Settings, work: Path, recording: Path) -> Path:
    result = work / f"{recording.name}.txt"
    with closing(MotWriter(result)) as writer:
        for each in replay(open_recording(recording, settings.camera), Pipeline(settings)):
            writer.write(each)
    return result


def peer(python: str, reference: Reference, recording: Path) -> Path:
    result = reference.work / f"{recording.name}.peer.txt"
    if not result.exists():
        subprocess.run(
            [python, reference.shared / "tools/peer.py", recording, result],
            check=True,
            capture_output=True,
        )
    return result


@dataclass
class Judge:
    reference: Reference
    draw: int

    def rows(self, result: Path) -> np.ndarray:
        return self.reference.tool("score").read_rows(result)

    def tracking(self, recording: Path, method: Method) -> Figures:
        return self.reference.tool("score").score(recording, self.rows(method(recording)))

    def enrolled(self, recording: Path, method: Method) -> Figures:
        return {"enrolled": len(set(self.rows(method(recording))[:, 1]) - {-1})}

    def visits(self, scene: str, method: Method) -> Figures:
        count = Counter[str]()
        claims: list[tuple[float, bool]] = []
        for visits, film in self.reference.episodes(scene, self.draw):
            result = method(film)
            count += self.reference.tool("visits").judge(visits, result)
            claims += self._claims(visits, self.rows(result))
        confidence, right = np.mean(claims, 0).tolist()
        shares = {key: count[key] / count["visits"] for key in ("misnamed", "unnamed", "changed")}
        return {
            "recognised": count["recognised"] / count["returns"],
            **shares,
            "confidence": confidence,
            "right": right,
        }

    def _claims(self, visits: list[Visit], rows: np.ndarray) -> Iterator[tuple[float, bool]]:
        """Each visit's last confidence, and whether it was right.

        A new id is right only on a first visit.
        """
        tool = self.reference.tool("visits")
        rows = rows[rows[:, 1] > 0]
        owners: dict[float, str] = {}
        for number, (name, _) in enumerate(visits):
            own = rows[(rows[:, 0] - 1) // (tool.FRAMES + tool.EMPTY) == number]
            if len(own):
                last = max(own, key=lambda row: (row[0], row[4] * row[5]))
                first_visit = name not in {earlier for earlier, _ in visits[:number]}
                yield last[6], owners[last[1]] == name if last[1] in owners else first_visit
                owners.setdefault(last[1], name)


def show(name: str, figures: dict[str, Figures]) -> None:
    for method, values in figures.items():
        print(
            f"{name:34}{method:10}"
            + "  ".join(f"{key} {value:.3g}" for key, value in values.items()),
            flush=True,
        )


@dataclass
class Table:
    judge: Judge
    settings: Settings
    methods: dict[str, Method]

    def _row(self, name: str, measure: Callable[[Method], Figures]) -> dict[str, Figures]:
        figures = {label: measure(method) for label, method in self.methods.items()}
        show(name, figures)
        return figures

    def _tracking(self, recording: Path) -> dict[str, Figures]:
        return self._row(recording.name, partial(self.judge.tracking, recording))

    def recordings(self) -> None:
        rows = {
            name: self._tracking(self.judge.reference.recording(name))
            for name in (*ROOMS, *CROWDS, "lounge")
        }
        for title, names in (("mean of the crowds", CROWDS), ("mean of all", tuple(rows))):
            means = {
                label: {
                    key: np.mean([rows[name][label][key] for name in names])
                    for key in ("idf1", "wrong_person")
                }
                for label in self.methods
            }
            show(title, means)

    def visits(self) -> None:
        for scene in CASTS:
            self._row(f"visits {scene}", partial(self.judge.visits, scene))

    def passes(self) -> None:
        learner = Learner(self.settings)
        examples = described(
            load_passes(self.judge.reference.recording("ward"), self.settings), learner.features
        )
        figures = run_passes(examples, learner, runs=100, seed=self.judge.draw).figures()
        show(
            "ward",
            {
                "reid_ros": {
                    key: figures[key] for key in ("correct_decisions", "strangers_misnamed")
                }
            },
        )

    def traps(self) -> None:
        reference = self.judge.reference
        self._tracking(reference.perturbed("legs", "office_crowd", 1))
        self._tracking(reference.perturbed("legs", "office_crowd", 3))
        nobody = [reference.perturbed(kind, "office_crowd", 3) for kind in ("television", "banner")]
        for recording in [
            *nobody,
            reference.recording("empty_cabinet"),
            reference.recording("empty_classroom"),
        ]:
            self._row(recording.name, partial(self.judge.enrolled, recording))
        for every in (1, 3):
            with tempfile.TemporaryDirectory() as folder:
                stored = partial(
                    ours,
                    self.settings.updated({"gallery.path": f"{folder}/people.db"}),
                    reference.work,
                )
                stored(reference.perturbed("mirror", "office_crowd", every))
                after = self.judge.tracking(reference.recording("office_crowd"), stored)
            show(f"office_crowd after mirror_{every}", {"reid_ros": after})

    def changes(self) -> None:
        """Changes of light, and half the frame rate."""
        for name, every in EVERY.items():
            for kind in CHANGES:
                self._tracking(self.judge.reference.perturbed(kind, name, every))
            self._tracking(self.judge.reference.perturbed("none", name, 2))

    def mountings(self) -> None:
        """Cameras that are turned, that swing or distort, and whose calibration is off."""
        reference = self.judge.reference
        for name in ("office_crowd", "classroom_file"):
            upright = mountings.heights(
                reference.perturbed("none", name, EVERY[name]), self.settings
            )
            for kind in MOUNTINGS:
                recording = reference.perturbed(kind, name, EVERY[name])
                self._tracking(recording)
                gap = mountings.largest_gap(upright, mountings.heights(recording, self.settings))
                show("", {"reid_ros": {"largest change of height": gap}})
        source = reference.recording("classroom_file")
        for error in ((0, 0), (10, 0), (-10, 0), (0, 10), (7, -7)):
            rows = mountings.miscalibrated(source, error, self.settings)
            show(
                f"unregistered, {error} px off",
                {"reid_ros": reference.tool("score").score(source, rows)},
            )

    def following(self) -> None:
        """The share of someone's labelled frames in which they are the visible target."""
        for name, people in (("hallway", (1,)), ("lab_door", (1, 2, 3, 4))):
            for person in people:
                figures = following.follow(
                    self.judge.reference.recording(name), person, self.settings
                )
                show(f"following {person} in {name}", {"reid_ros": figures})


def main() -> None:
    parts = ["recordings", "visits", "passes", "traps", "changes", "mountings", "following"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder with data/, models/ and tools/")
    parser.add_argument(
        "--peer", metavar="PYTHON", help="an interpreter that has the peer's packages"
    )
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument(
        "--work", type=Path, help="keep films, changed copies and the peer's results here"
    )
    parser.add_argument(
        "--draw", type=int, default=0, help="other random casts for the visits and passes"
    )
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    settings = Settings.load(None, dict(change.split("=", 1) for change in args.set))
    with tempfile.TemporaryDirectory() as folder:
        reference = Reference(args.shared, args.work or Path(folder))
        reference.work.mkdir(parents=True, exist_ok=True)
        methods: dict[str, Method] = {"reid_ros": partial(ours, settings, reference.work)}
        if args.peer:
            methods["peer"] = partial(peer, args.peer, reference)
        table = Table(Judge(reference, args.draw), settings, methods)
        for part in args.only:
            getattr(table, part)()


if __name__ == "__main__":
    main()
