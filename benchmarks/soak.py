"""Eight hours of frames with 5,000 passers-by, through the whole pipeline.

python -m benchmarks.soak [--rate HZ]
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from tabulate import tabulate

from benchmarks import scenes
from reid_ros.pipeline import Pipeline
from reid_ros.settings import Settings

HOURS = 8
PASSERS_BY = 5000
WALK = slice(36, 66)  # of the demo: someone crosses the room


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", type=float, default=2.0, help="frames a second")
    rate = parser.parse_args().rate
    rng = np.random.default_rng(0)
    pipeline = Pipeline(Settings())
    rows = []
    frames = scenes.demo_frames()
    period = HOURS * 3600 / PASSERS_BY
    walk = [frames[k] for k in np.arange(WALK.start, WALK.stop, 8 / rate).astype(int)]
    for hour in range(HOURS):
        spent = 0
        count = 0
        for passer in range(hour * PASSERS_BY // HOURS, (hour + 1) * PASSERS_BY // HOURS):
            # Mixing the colour channels dresses each one differently, and leaves the grey room as
            # it is.
            mixing = rng.normal(0, 0.6, (3, 3))
            mixing += (1 - mixing.sum(1, keepdims=True)) / 3
            for k in range(int(period * rate)):
                frame = (
                    replace(walk[k], color=cv2.transform(walk[k].color, mixing))
                    if k < len(walk)
                    else frames[0]
                )
                start = time.process_time_ns()
                pipeline.step(replace(frame, stamp=passer * period + k / rate))
                spent = spent + time.process_time_ns() - start
                count = count + 1
        resident = int(Path("/proc/self/statm").read_text().split()[1]) / 256
        rows.append((hour + 1, spent / 1e6 / count, resident, pipeline.identifier.size))
    print(tabulate(rows, ["hour", "CPU ms a frame", "MB", "in the gallery"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
