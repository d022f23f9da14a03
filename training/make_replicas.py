"""Films simulated replicas of the three sequences of Møgelmose 2015.

python -m training.make_replicas OUT

Each person walks diagonally towards and past the camera along a marked line, twice. With
--changing-light, the lamps and the exposure differ from pass to pass.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from training.augment import Grade, degraded
from training.simulator import furniture
from training.simulator.bodies import random_body
from training.simulator.recorder import record
from training.simulator.renderer import Camera, Lighting, Renderer
from training.simulator.rooms import empty_room
from training.simulator.stage import Shot, Walk, film

# People, seed, and the camera's height and pitch.
SEQUENCES = {
    "novi": (22, 101, 2.0, 0.33),
    "basement": (35, 102, 2.2, 0.38),
    "hallway": (10, 103, 1.7, 0.25),
}
PASS_SECONDS = 3.6
PAUSE = 2.4


def shots(renderer: Renderer, name: str, rate: float, changing: bool) -> Iterator[Shot]:
    people, seed, high, pitch = SEQUENCES[name]
    rng = np.random.default_rng(seed)
    room = empty_room(rng, 8, 6.5)
    camera = Camera(np.array([0, 0, high]), 640, 480, 1, pitch=pitch)
    for maker, x in ((furniture.desk, -2.5), (furniture.chair, -0.5), (furniture.shelves, 1.5)):
        room.add(rng, maker(rng), (x, 6), 0)
    bodies = [random_body(rng, []) for _ in range(people)]
    for turn, person in enumerate([*range(people), *rng.permutation(people)]):
        start = turn * (PASS_SECONDS + PAUSE)
        (a, b) = rng.normal(0, 0.05, 2)
        walk = Walk(
            person + 1,
            bodies[person],
            [(start, -2.9, 4.7 + a), (start + PASS_SECONDS, 1.8, 2.1 + b)],
        )
        strength = rng.normal((0.5, 0.35, 0.45), 0.06 * changing)
        lighting = Lighting(strength=tuple(strength), crease=(*rng.random(2), 1.0))
        times = start + np.arange(0, PASS_SECONDS + 0.2, 1 / rate)
        own = np.random.default_rng(int(rng.integers(2**31)))
        grade = Grade.random(own, 0.1 * changing, 0.02 * changing, glare=False)
        for shot in film(rng, renderer, room, lambda _: camera, [walk], times, lighting):
            shot.color = degraded(rng, grade(shot.color))
            yield shot


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", choices=list(SEQUENCES))
    parser.add_argument("--rate", type=float, default=5, help="frames a second")
    parser.add_argument("--changing-light", action="store_true")
    args = parser.parse_args()
    renderer = Renderer()
    args.out.mkdir(parents=True, exist_ok=True)
    for name in [args.only] if args.only else SEQUENCES:
        record(args.out / name, shots(renderer, name, args.rate, args.changing_light))


if __name__ == "__main__":
    main()
