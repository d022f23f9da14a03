"""Films the short scenes that the tests use: python -m training.make_fixtures test/fixtures"""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from training.make_demo import office
from training.simulator.bodies import Body, template
from training.simulator.outfits import NECK, Outfit, cloth, front, random_outfit, rows
from training.simulator.poses import GESTURES, walking
from training.simulator.recorder import record
from training.simulator.renderer import Camera, Lighting, Renderer
from training.simulator.shapes import Mesh, cylinder
from training.simulator.stage import Walk, film

HEIGHT = 1.76
HEADINGS = 12


@dataclass
class Stand(Walk):
    """At its one waypoint, with another heading each second.

    After a whole turn, one arm goes up, and then both.
    """

    def posed(self, time: float) -> tuple[Mesh, np.ndarray] | None:
        pose = walking(0, 0)
        for arm in range(round(time) - HEADINGS + 1):
            pose.arms[arm] = GESTURES["raised"]
        return self.body.posed(pose, np.array(self.waypoints[0][1:]), 2 * np.pi * time / HEADINGS)


@dataclass
class Coat(Walk):
    """The top of an outfit, hung up with nobody in it."""

    def posed(self, time: float) -> tuple[Mesh, np.ndarray] | None:
        mesh, torso = self.body.posed(
            walking(0, 0), np.array(self.waypoints[0][1:]), self.waypoints[0][0]
        )
        level, down_arm, arm = self.body.wrap[:, 2:].T
        cloth_only = np.where(arm > 0.5, down_arm < 0.47, (level > 0.36) & (level < NECK))
        cloth_only[len(template().wrap) :] = False
        # Empty cloth hangs narrow.
        vertices = torso + (mesh.vertices - torso) * (0.65, 0.65, 1.15) + (0, 0, 0.15)
        return Mesh(vertices, mesh.faces[cloth_only[mesh.faces].all(1)]), torso


def two_sided(rng: np.random.Generator) -> Outfit:
    """A dark jacket that is open over a shirt, with a red backpack."""
    outfit = random_outfit(rng, False, colors=((40, 48, 70), (150, 135, 105)))
    outfit.texture[rows(outfit.hem, NECK), front(0.07), :3] = cloth(rng, np.full(3, 225))[
        0, 0
    ].clip(0, 255)
    outfit.texture[rows(0.69, 0.79), outfit.texture.shape[1] // 2 :, :3] = (160, 40, 40)
    outfit.backpack = True
    return outfit


def main() -> None:
    rng = np.random.default_rng(7)
    renderer = Renderer()
    camera = Camera(np.array([0, 0, 1.25]), 640, 480, 1, pitch=0.06)
    rack = office()
    rack.solids.append((cylinder().placed((0.04, 0.04, 1.9), (0.4, 3.0, 0.95)), 5))
    rack.solids.append((cylinder().placed((0.45, 0.45, 0.04), (0.4, 3.0, 0.02)), 5))
    coats: list[Walk] = [
        Coat(
            0,
            Body(rng, 1.8, False, random_outfit(rng, False)),
            [(turn, 0.4 + 0.1 * np.sin(turn), 3 - 0.1 * np.cos(turn))],
        )
        for turn in (-1.2, 0.3, 1.7)
    ]
    turner: list[Walk] = [Stand(1, Body(rng, HEIGHT, False, two_sided(rng)), [(0, 0.0, 3.2)])]
    scenes = {"turning": (office(), turner, HEADINGS + 2), "coat_rack": (rack, coats, 1)}
    for name, (room, cast, count) in scenes.items():
        lighting = Lighting(crease=(0, 0, 0.6))
        shots = film(
            rng, renderer, room, lambda _: camera, cast, np.arange(count), lighting, 0.5, 0.3, 2
        )
        record(Path(sys.argv[1]) / name, shots, quality=70)


if __name__ == "__main__":
    main()
