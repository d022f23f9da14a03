"""Films the demo recording: python -m training.make_demo demo/recording"""

import sys
from pathlib import Path

import numpy as np

from training.simulator import furniture
from training.simulator.bodies import Body
from training.simulator.outfits import random_outfit
from training.simulator.recorder import record
from training.simulator.renderer import Camera, Lighting, Renderer
from training.simulator.rooms import FLOOR, OTHER_WALL, WALL, Room, empty_room
from training.simulator.stage import Walk, film

RATE = 8
SECONDS = 30
# Seed, height, female, and the colours of the top and the trousers.
CAST = {
    1: (3, 1.82, False, (170, 45, 45), (45, 60, 95)),
    2: (11, 1.64, True, (225, 190, 70), (30, 30, 34)),
    3: (5, 1.75, False, (50, 80, 140), (170, 150, 115)),
    4: (21, 1.70, True, (60, 125, 85), (75, 95, 130)),
    5: (8, 1.88, False, (70, 70, 76), (40, 48, 70)),
}
SCRIPT = [
    (1, [(0.2, -2.6, 3.3), (2.2, -0.2, 3.0), (4.4, 2.6, 3.2)]),
    (2, [(4.2, 2.6, 3.3), (8.2, -2.6, 3.3)]),
    (3, [(8.0, -2.2, 2.6), (12.2, 2.8, 3.4)]),
    (4, [(8.0, 3.1, 4.2), (10.2, 0.3, 4.0), (12.6, -2.6, 3.2)]),
    (2, [(12.2, -2.6, 3.2), (14.0, -0.9, 3.1), (16.0, -0.9, 3.1), (18.8, 2.0, 2.3)]),
    (1, [(12.8, 3.0, 4.1), (15.0, 0.7, 3.7), (16.4, 0.7, 3.7), (19.6, -3.0, 4.0)]),
    (4, [(19.6, -3.0, 4.1), (22.0, -1.2, 3.6), (26.0, -1.2, 3.6), (27.8, -2.8, 3.2)]),
    (3, [(20.0, 2.6, 3.2), (22.2, 1.1, 3.3), (26.0, 1.1, 3.3), (27.6, 2.8, 3.5)]),
    (
        5,
        [
            (22.0, 3.1, 4.3),
            (24.4, 0.1, 4.2),
            (25.4, -0.1, 3.1),
            (26.4, -0.1, 3.1),
            (28.8, -2.0, 2.0),
        ],
    ),
]


def office() -> Room:
    rng = np.random.default_rng(4)
    room = empty_room(rng, 7.5, 5.8)
    # Plain surfaces keep the file small.
    room.materials[:] = room.materials.mean((1, 2), keepdims=True)
    room.materials[[FLOOR, WALL, OTHER_WALL]] = np.array(
        [(150, 140, 128), (228, 226, 220), (205, 215, 220)]
    )[:, None, None]
    for maker, at in (
        (furniture.desk, (-1.6, 5.3)),
        (furniture.chair, (-1.9, 4.9)),
        (furniture.shelves, (0.6, 5.5)),
    ):
        room.add(rng, maker(rng), at, 0)
    room.add(rng, furniture.sofa(rng), (2.4, 5.3), 0)
    return room


def main() -> None:
    bodies = {}
    for person, (seed, height, female, top, trousers) in CAST.items():
        rng = np.random.default_rng(seed)
        bodies[person] = Body(
            rng, height, female, random_outfit(rng, female, colors=(top, trousers))
        )
    walks = [Walk(person, bodies[person], waypoints) for person, waypoints in SCRIPT]
    camera = Camera(np.array([0, 0, 1.25]), 640, 480, 1, pitch=0.12)
    times = np.arange(RATE * SECONDS) / RATE
    lighting = Lighting(crease=(0, 0, 0.6))
    shots = film(
        np.random.default_rng(0),
        Renderer(),
        office(),
        lambda _: camera,
        walks,
        times,
        lighting,
        0.5,
        0.3,
        2,
    )
    record(Path(sys.argv[1]), shots, quality=70)


if __name__ == "__main__":
    main()
