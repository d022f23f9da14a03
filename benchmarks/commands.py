"""Wall time and peak memory of each command: python -m benchmarks.commands [RECORDING]"""

import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from tabulate import tabulate

from benchmarks import scenes
from reid_ros.outputs.visit_file import VisitFile
from reid_ros.visits import Visit

CONFIG = Path(__file__).parents[1] / "config"
MEASURE = """
import resource, subprocess, sys, time
start = time.monotonic()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def run(*arguments: object) -> tuple[float, float]:
    """Seconds and megabytes.

    Linux would count this process's memory as a direct child's, so a small one measures.
    """
    printed = subprocess.run(
        [sys.executable, "-c", MEASURE, "reid-ros", *map(str, arguments)],
        check=True,
        stdout=subprocess.PIPE,
    ).stdout
    wall, memory = map(float, printed.split())
    return wall, memory


def tum_folders(root: Path) -> list[Path]:
    """The demo without its labels, once and ten times over."""
    frames = [scenes.registered(frame) for frame in scenes.demo_frames()]
    for number, frame in enumerate(frames):
        cv2.imwrite(str(root / f"{number}.jpg"), frame.color[..., ::-1])
        cv2.imwrite(str(root / f"{number}.png"), cv2.multiply(frame.depth, 5))
    folders = [root / "once", root / "ten_times"]
    for folder, repeats in zip(folders, (1, 10), strict=True):
        folder.mkdir()
        for name, suffix in (("rgb.txt", "jpg"), ("depth.txt", "png")):
            (folder / name).write_text(
                "".join(
                    f"{k / 8} ../{k % len(frames)}.{suffix}\n" for k in range(repeats * len(frames))
                )
            )
    return folders


def day_of_visits(path: Path) -> Path:
    """100,000, by people who each pass an entrance and an exit."""
    rng = np.random.default_rng(0)
    visits = []
    for person, start in enumerate(np.sort(rng.uniform(1.7e9, 1.7e9 + 86_400, 50_000)).tolist()):
        for camera, time in (("entrance", start), ("exit", start + rng.gamma(4, 60))):
            visits.append(Visit(person, f"{person:036}", camera, time, time + 4, False, 0.9))
    VisitFile(path).append(visits)
    return path


def main() -> None:
    demo = scenes.DEMO
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        once, ten_times = tum_folders(out)
        day = ["visits", day_of_visits(out / "day.csv"), "--from", "entrance", "--to", "exit"]
        cases: dict[str, list[object]] = {
            "--help": ["--help"],
            **{f"replay {Path(path).name}": ["replay", path] for path in sys.argv[1:]},
            "replay (demo bag)": ["replay", demo],
            "replay (demo as a folder)": ["replay", once],
            "replay (ten times as long)": ["replay", ten_times],
            "replay --gallery": ["replay", demo, "--gallery", out / "people.db"],
            "replay --video": ["replay", demo, "--video", out / "out.mp4"],
            "replay --report --bag-out --jsonl": [
                "replay",
                demo,
                "--report",
                out / "r.html",
                "--bag-out",
                out / "bag",
                "--jsonl",
                out / "j",
            ],
            **{
                f"replay with {paper}.yaml": ["replay", demo, "--params", CONFIG / f"{paper}.yaml"]
                for paper in ("mogelmose", "derbel")
            },
            **{
                f"evaluate {what}": ["evaluate", what, demo]
                for what in ("tracking", "passes", "visits", "ranking")
            },
            "calibrate (labelled)": ["calibrate", demo, "-o", out / "a.yaml"],
            "calibrate (unlabelled)": ["calibrate", once, "-o", out / "b.yaml"],
            "replay of two cameras": ["replay", once, demo, "--visits", out / "visits.csv"],
            "visits (100,000)": [*day, "--json"],
            "visits (100,000) --plot": [*day, "--plot", out / "day.png"],
            "doctor": ["doctor", demo],
            "gallery list": ["gallery", "list", out / "people.db"],
        }
        print(
            tabulate(
                [[case, *run(*arguments)] for case, arguments in cases.items()],
                ["reid-ros", "s", "MB"],
                floatfmt=("", ".2f", ".0f"),
            )
        )


if __name__ == "__main__":
    main()
