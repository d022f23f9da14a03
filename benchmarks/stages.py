"""CPU time of each stage of Pipeline.step, on one thread.

python -m benchmarks.stages RECORDING [--peer COMMAND]
"""

import argparse
import json
import shlex
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from pkgutil import resolve_name
from statistics import fmean
from typing import Any
from unittest.mock import patch

from tabulate import tabulate

from reid_ros.camera.frame import Frame
from reid_ros.pipeline import Pipeline
from reid_ros.recordings.reading import open_recording
from reid_ros.settings import Settings

STAGES = {
    "register depth": "reid_ros.camera.registration.Registration.__call__",
    "find which way up": "reid_ros.people.orientation.Orientation.update",
    "read the camera's turn": "reid_ros.camera.odometry.Odometer.correct",
    "choose keyframes": "reid_ros.people.keyframes.Keyframes.due",
    "detect": "reid_ros.people.detectors.ColorDepthDetector.__call__",
    "find the floor": "reid_ros.camera.floor.FloorFinder.update",
    "segment and measure": "reid_ros.pipeline.measure_all",
    "associate": "reid_ros.people.tracker.Tracker.update",
    "follow by depth": "reid_ros.people.tracker.Tracker.follow",
    "embed": "reid_ros.appearance.embedding.PartEmbedding.describe",
    "identify": "reid_ros.identity.identifier.Identifier.observe",
}


def cpu_ms_a_frame(frames: list[Frame], settings: Settings) -> float:
    pipeline = Pipeline(settings)
    start = time.process_time()
    for frame in frames:
        pipeline.step(frame)
    return 1e3 * (time.process_time() - start) / len(frames)


def stage_times(frames: list[Frame], settings: Settings) -> tuple[Counter[str], Counter[str]]:
    """Nanoseconds in each stage, less those in the stages that it calls, and how often each ran."""
    spent = Counter[str]()
    calls = Counter[str]()

    def timed(stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*args: Any, **keywords: Any) -> Any:
            start = time.process_time_ns() - spent.total()
            result = function(*args, **keywords)
            spent[stage] += time.process_time_ns() - spent.total() - start
            calls[stage] += 1
            return result

        return wrapper

    with ExitStack() as stack:
        for stage, target in STAGES.items():
            stack.enter_context(patch(target, timed(stage, resolve_name(target))))
        step = timed("the rest", Pipeline(settings).step)
        for frame in frames:
            step(frame)
    return spent, calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    parser.add_argument("--params", type=Path)
    parser.add_argument(
        "--peer", help='a command that prints {"cpu_ms_per_frame": …} for the same recording'
    )
    args = parser.parse_args()
    settings = Settings.load(args.params, {"runtime.threads": 1})
    frames = [capture.frame for capture in open_recording(args.recording, settings.camera)]
    spent, calls = stage_times(frames, settings)
    rows = [
        (stage, ns / 1e6 / len(frames), ns / 1e6 / calls[stage], calls[stage])
        for stage, ns in spent.most_common()
    ]
    print(tabulate(rows, ["stage", "ms a frame", "ms a call", "calls"], floatfmt=".2f"))
    # Turn and turn about, so that both meet the same machine.
    ours = [cpu_ms_a_frame(frames, settings)]
    peers = []
    for _ in range(2 if args.peer else 0):
        printed = subprocess.run(
            shlex.split(args.peer), check=True, capture_output=True, text=True
        ).stdout
        peers.append(json.loads(printed.splitlines()[-1])["cpu_ms_per_frame"])
        ours.append(cpu_ms_a_frame(frames, settings))
    print(f"\n{fmean(ours):.2f} ms of CPU a frame, over {len(frames)} frames")
    if peers:
        print(
            f"peer: {fmean(peers):.2f} ms, which is {fmean(peers) / fmean(ours):.1f} times as much"
        )


if __name__ == "__main__":
    main()
