"""Draws the people of the following demo from every side: python -m training.make_cast demo"""

import sys
from pathlib import Path

import cv2
import numpy as np

from demo.world import CAST, HEADINGS, PHASES, RELIEF_STEP, SPRITE, SPRITE_METRES
from training.simulator.bodies import Body
from training.simulator.outfits import random_outfit
from training.simulator.poses import walking
from training.simulator.renderer import Camera, Lighting, Renderer

DISTANCE = 8.0  # metres: far enough to have next to no perspective
# Each pair of look-alikes has a top and trousers in common, and two heights.
PAIRS = [
    ((150, 45, 50), (45, 55, 85), (1.80, 1.71)),
    ((55, 60, 70), (35, 35, 40), (1.66, 1.76)),
    ((205, 205, 200), (70, 90, 125), (1.86, 1.75)),
    ((65, 105, 150), (150, 135, 105), (1.62, 1.72)),
]


def sprites(renderer: Renderer, body: Body) -> tuple[np.ndarray, np.ndarray]:
    """One row of the sheet: colour, and relief in which 0 is nobody and 128 the body's axis."""
    width, height = SPRITE
    position = np.array([0, -DISTANCE, SPRITE_METRES[1] / 2])
    camera = Camera(position, 2 * width, 2 * height, 2 * height * DISTANCE / SPRITE_METRES[1])
    colors = []
    reliefs = []
    for heading in range(HEADINGS):
        for phase in range(PHASES):
            pose = walking(2 * np.pi * phase / PHASES, 0.28)
            mesh = body.posed(pose, np.zeros(2), 2 * np.pi * heading / HEADINGS)[0]
            view = renderer.draw(camera, Lighting(lamp=(1, -2, 2.7)), [(body, mesh)])
            inside = view.person > 0
            # Colour bleeds past the outline, so that scaling leaves no dark fringe.
            color = np.where(inside[..., None], view.color, cv2.dilate(view.color, np.ones((9, 9))))
            colors.append(cv2.resize(color, SPRITE, interpolation=cv2.INTER_AREA))
            relief = (128 + (view.depth - DISTANCE) / RELIEF_STEP).clip(1, 255) * inside
            reliefs.append(relief[::2, ::2].round().astype(np.uint8))
    return np.hstack(colors), np.hstack(reliefs)


def main() -> None:
    renderer = Renderer()
    rows = []
    for number in range(CAST):
        rng = np.random.default_rng(50 + number)
        top, trousers, heights = PAIRS[number // 2]
        female = heights[number % 2] < 1.73
        colors = [(each + rng.normal(0, 6, 3)).clip(0, 255).tolist() for each in (top, trousers)]
        outfit = random_outfit(rng, female, colors=(colors[0], colors[1]))
        rows.append(sprites(renderer, Body(rng, heights[number % 2], female, outfit)))
    color, relief = map(np.vstack, zip(*rows, strict=True))
    folder = Path(sys.argv[1])
    cv2.imwrite(str(folder / "cast.jpg"), color[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 75])
    cv2.imwrite(str(folder / "cast_relief.png"), relief, [cv2.IMWRITE_PNG_COMPRESSION, 9])


if __name__ == "__main__":
    main()
