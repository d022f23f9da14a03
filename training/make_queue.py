"""Films a queue past an entrance and an exit camera: python -m training.make_queue OUT

It writes a bag for each camera, and prints the true figures. Then:
reid-ros replay OUT/entrance OUT/exit --visits queue.csv
reid-ros visits queue.csv --from entrance --to exit
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from training.augment import Grade
from training.simulator.bodies import random_body
from training.simulator.recorder import record
from training.simulator.renderer import Camera, Lighting, Renderer
from training.simulator.rooms import empty_room
from training.simulator.stage import Walk, film

PEOPLE = 35
RATE = 6  # frames a second
PASS_SECONDS = 4.0
# Each camera's height and pitch, and where people come into its view and leave it.
CAMERAS = {
    "entrance": (2.1, 0.33, (-3.2, 4.7), (1.9, 2.2)),
    "exit": (1.8, 0.22, (2.2, 2.6), (-3.3, 4.4)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    renderer = Renderer()
    bodies = [random_body(rng, []) for _ in range(PEOPLE)]
    # People are served more slowly than they come, so the queue grows.
    arrivals = np.cumsum(rng.uniform(2, 5, PEOPLE))
    departures = np.maximum(40 + np.cumsum(rng.uniform(2.5, 6, PEOPLE)), arrivals + 20)
    args.out.mkdir(parents=True, exist_ok=True)
    for name, starts in (("entrance", arrivals), ("exit", departures)):
        high, pitch, first, last = CAMERAS[name]
        walks = [
            Walk(person + 1, bodies[person], [(start, *first), (start + PASS_SECONDS, *last)])
            for person, start in enumerate(starts)
        ]
        camera = Camera(np.array([0, 0, high]), 640, 480, 1, pitch=pitch)
        times = np.arange(starts[0], starts[-1] + PASS_SECONDS, 1 / RATE)
        lighting = Lighting(strength=tuple(rng.normal((0.5, 0.35, 0.45), 0.06)))
        grade = Grade.random(rng, 0.1, 0.02, glare=False)
        room = empty_room(rng, 8, 6.5)
        shots = film(rng, renderer, room, lambda _, own=camera: own, walks, times, lighting, 0.5)  # type: ignore[misc]
        record(args.out / name, (replace(shot, color=grade(shot.color)) for shot in shots))
    print(f"{PEOPLE} visitors; the median time is {np.median(departures - arrivals):.2f} s")


if __name__ == "__main__":
    main()
