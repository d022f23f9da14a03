"""Draws the sheet of people on which a user's own embedder is centred.

python -m training.make_reference OUT.jpg
"""

import sys

import cv2
import numpy as np

from training.augment import Grade
from training.render_people import portrait
from training.simulator.bodies import random_body
from training.simulator.renderer import Renderer
from training.simulator.rooms import random_materials

PEOPLE = 32


def main() -> None:
    rng = np.random.default_rng(2)
    renderer = Renderer()
    crops = []
    for _ in range(PEOPLE):
        person = portrait(rng, renderer, random_body(rng, []), rng.uniform(0, 2 * np.pi))
        room = cv2.resize(np.vstack(random_materials(rng, [])[1::-1]), person.shape[1::-1])
        crop = Grade.random(rng, 0.2, 0.03, glare=False)(
            np.where(person[..., 3:] > 0, person[..., :3], room)
        )
        crops.append(cv2.resize(crop, (64, 128), interpolation=cv2.INTER_AREA))
    cv2.imwrite(sys.argv[1], np.hstack(crops)[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])


if __name__ == "__main__":
    main()
