"""Renders identities from several viewpoints for the embedding.

python -m training.render_people PHOTOS OUT
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from tqdm import trange

from training.garments import load_wardrobe
from training.photos import backgrounds, boxed, load_photos
from training.simulator.bodies import Body, random_body
from training.simulator.extras import add_extras
from training.simulator.poses import random_pose
from training.simulator.renderer import Camera, Lighting, Renderer
from training.simulator.textures import Rng

WIDTH = 80
HEIGHT = 160
VIEWS = 6


def portrait(rng: Rng, renderer: Renderer, body: Body, heading: float) -> np.ndarray:
    """The body's bounding box as RGB and a fourth channel.

    0 for background, else 1 + the body part.
    """
    kind = rng.choice(["walking", "standing", "seated", "bending"], p=[0.65, 0.25, 0.06, 0.04])
    mesh, _ = body.posed(random_pose(rng, kind), np.zeros(2), heading)
    away = rng.uniform(1.2, 5)
    high = rng.uniform(0.3, 2.8)
    middle = mesh.vertices[:, 2].max() / 2
    focal = 75 * np.hypot(away, high - middle) / middle
    camera = Camera(
        np.array([0, -away, high]),
        160,
        208,
        focal,
        0,
        np.arctan2(high - middle, away),
        rng.normal(0, 0.05),
    )
    view = renderer.draw(camera, Lighting.random(rng), [(body, mesh)])
    x, y, w, h = cv2.boundingRect(view.person)
    # What lies deeper than its surroundings gets less light: under the arms, the hem and the chin.
    depth = np.where(view.person, view.depth, view.depth[view.person > 0].max())
    shade = 1 - (rng.uniform(0, 6) * (depth - cv2.blur(depth, (11, 11), anchor=(5, 8)))).clip(
        0, 0.5
    )
    image = np.dstack(
        [(view.color * shade[..., None]).astype(np.uint8), view.person * (view.part + 1)]
    )[y : y + h, x : x + w]
    return cv2.resize(image, (WIDTH, HEIGHT), interpolation=cv2.INTER_NEAREST_EXACT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("out", type=Path, help="a .npy file")
    parser.add_argument("--count", type=int, default=12000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    renderer = Renderer()
    photos = load_photos(args.photos)
    textures = backgrounds(photos)
    models = boxed(photos, 1.9)
    wardrobe = load_wardrobe(args.photos)
    people = np.lib.format.open_memmap(
        args.out, "w+", np.uint8, (args.count, VIEWS, HEIGHT, WIDTH, 4)
    )
    for index in trange(args.count, mininterval=20):
        body = random_body(
            rng, textures, models[index // 3 % len(models)] if index % 3 == 0 else None
        )
        if index % 3 == 1:
            wardrobe.dress(rng, body.outfit)
        add_extras(rng, body, textures)
        # Views 2k and 2k + 1 are from about the same side, as when someone walks past twice.
        headings = rng.uniform(0, 2 * np.pi, VIEWS // 2).repeat(2) + rng.normal(0, 0.45, VIEWS)
        people[index] = [portrait(rng, renderer, body, heading) for heading in headings]
    people.flush()


if __name__ == "__main__":
    main()
