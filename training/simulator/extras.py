"""The small things that tell people in like clothes apart.

Bags, hair, hats, hoods, trim, prints and shoes.
"""

from collections.abc import Sequence
from string import ascii_letters

import cv2
import numpy as np

from training.simulator.bodies import ARMS, CHEST, HEAD, HIPS, Body
from training.simulator.outfits import (
    BAG_ROW,
    HAIR_ROW,
    NECK,
    TALL,
    WIDE,
    cloth,
    cloth_color,
    front,
    rows,
)
from training.simulator.shapes import ball
from training.simulator.textures import Rng, near, noise, patch

HAT_ROW = 0.672
SHOES = [
    (20, 20, 22),
    (25, 24, 24),
    (60, 42, 30),
    (110, 80, 55),
    (230, 230, 228),
    (225, 225, 225),
    (120, 120, 125),
]
LEATHER = [(20, 20, 22), (30, 28, 28), (70, 48, 34), (150, 110, 75), (110, 110, 112)]


def add_extras(rng: Rng, body: Body, photos: Sequence[np.ndarray]) -> Body:
    paint = body.outfit.texture[..., :3].astype(np.float32)
    trunk = paint[:, :WIDE]
    arms = paint[:, WIDE:]
    _trim(rng, body, trunk, arms, photos)
    _legs(rng, body, trunk)
    _bags(rng, body, trunk, arms, photos)
    _head(rng, body, trunk, arms)
    body.outfit.texture[..., :3] = paint.clip(0, 255)
    return body


def _logo(rng: Rng, area: np.ndarray, photos: Sequence[np.ndarray]) -> None:
    ink = np.zeros((40, 60), np.uint8)
    for line in range(rng.integers(1, 4)):
        word = "".join(rng.choice(list(ascii_letters), rng.integers(1, 7)))
        cv2.putText(
            ink, word, (2, 38 - 13 * line), int(rng.integers(8)), 2.6 / (len(word) + 1), 255, 2
        )
    share = cv2.resize(ink[::-1], area.shape[1::-1], interpolation=cv2.INTER_AREA)[..., None] / 255
    if rng.random() < 0.3:
        area[:] = patch(rng, photos, *area.shape[1::-1])
    else:
        area += share * (cloth_color(rng) - area)


def _trim(
    rng: Rng, body: Body, trunk: np.ndarray, arms: np.ndarray, photos: Sequence[np.ndarray]
) -> None:
    hem = body.outfit.hem
    sleeve = body.outfit.sleeve
    accent = cloth_color(rng)
    if rng.random() < 0.15:  # a shirt showing, a belt or a ribbed band
        trunk[rows(hem, hem + rng.uniform(0.008, 0.03))] = accent
    if rng.random() < 0.08:
        arms[rows(sleeve - 0.03, sleeve)] = accent
    if rng.random() < 0.06:
        arms[rows(0, sleeve), 28:36] = accent
        arms[rows(0, sleeve), 92:100] = accent
    if rng.random() < 0.07:  # a yoke or a band round the chest
        low = rng.uniform(0.68, 0.8)
        trunk[rows(low, min(low + rng.uniform(0.015, 0.1), NECK))] = accent
    if rng.random() < 0.08:  # a tie, a scarf or a lanyard
        trunk[rows(rng.uniform(0.58, 0.72), NECK), front(rng.uniform(0.008, 0.04))] = cloth_color(
            rng
        )
    if rng.random() < 0.15:
        _logo(
            rng, trunk[rows(rng.uniform(0.68, 0.75), 0.8), front(rng.uniform(0.05, 0.12))], photos
        )
    if rng.random() < 0.1:
        back = np.roll(trunk, WIDE // 2, 1)
        _logo(rng, back[rows(rng.uniform(0.62, 0.74), 0.8), front(rng.uniform(0.06, 0.13))], photos)
        trunk[:] = np.roll(back, WIDE // 2, 1)
    if rng.random() < 0.2:  # a hood, down
        size = (rng.uniform(0.2, 0.28), rng.uniform(0.16, 0.22), rng.uniform(0.12, 0.2))
        body.attach(ball(0.9).placed(size, (0, 0.06, 0.835 * body.height)), 0.06, {CHEST: 1})


def _legs(rng: Rng, body: Body, trunk: np.ndarray) -> None:
    legs = trunk[rows(body.outfit.cuff, body.outfit.hem)]
    if rng.random() < 0.35:  # denim fades on the thighs and the seat
        around = np.cos(np.linspace(0, 4 * np.pi, WIDE))
        level = np.sin(np.linspace(0, 2.6, len(legs))) ** 2
        fade = np.outer(level, around.clip(0))[..., None] * (
            1 + 0.4 * noise(rng, WIDE, len(legs), (6, 14))
        )
        legs += rng.uniform(8, 45) * fade
    if rng.random() < 0.04:
        legs[:, 30:34] = legs[:, 94:98] = cloth_color(rng)
    if rng.random() < 0.8:
        trunk[rows(0, 0.05 if rng.random() < 0.88 else rng.uniform(0.1, 0.25))] = near(
            rng, SHOES, 0.02
        )
    if rng.random() < 0.3:
        trunk[rows(0, 0.014)] = near(rng, SHOES, 0.02)


def _bags(
    rng: Rng, body: Body, trunk: np.ndarray, arms: np.ndarray, photos: Sequence[np.ndarray]
) -> None:
    color = near(rng, LEATHER, 0.03) if rng.random() < 0.55 else cloth_color(rng)
    band = rows(0.69, 0.79)
    arms[band] = (cloth(rng, color) if rng.random() < 0.8 else patch(rng, photos, WIDE, TALL))[band]
    if body.outfit.backpack:
        trunk[rows(0.68, 0.84), 47:51] = color
        trunk[rows(0.68, 0.84), 77:81] = color
    side = int(rng.integers(2))
    kind = rng.random()
    bag = ball(float(rng.choice([0.3, 0.5, 0.7])))
    sign = 1 - 2 * side
    size = (rng.uniform(0.07, 0.18), rng.uniform(0.2, 0.42), rng.uniform(0.18, 0.36))
    if kind < 0.2:
        at = (
            sign * rng.uniform(0.17, 0.25),
            rng.uniform(-0.04, 0.14),
            rng.uniform(0.45, 0.62) * body.height,
        )
        body.attach(bag.placed(size, at), BAG_ROW, {HIPS: 1})
        strap = np.zeros((TALL, WIDE), np.uint8)
        shoulder = rng.choice([-1, 1])
        for middle, way in ((WIDE // 2, sign), (0, -sign), (WIDE, -sign)):
            ends = (
                (middle + 28 * way, int(0.55 * TALL)),
                (int(middle + 18 * way * shoulder), int(0.84 * TALL)),
            )
            cv2.line(strap, *ends, 1, 3)
        trunk[strap > 0] = color
    elif kind < 0.32:
        elbow = body.joints[ARMS[side] + 1]
        wrist = body.joints[side - 2]
        along = (wrist - elbow) / np.linalg.norm(wrist - elbow)
        across = np.cross(along, [0, 1, 0])
        across /= np.linalg.norm(across)
        frame = np.c_[across, np.cross(along, across), along]
        body.attach(
            bag.placed(size, wrist + along * (0.1 + size[2] / 2), frame),
            BAG_ROW,
            {ARMS[side] + 1: 1},
        )


def _head(rng: Rng, body: Body, trunk: np.ndarray, arms: np.ndarray) -> None:
    top = body.height
    kind = rng.random()
    if kind < 0.1:
        arms[rows(0.655, 0.69)] = cloth_color(rng)
        body.outfit.texture[rows(0.655, 0.69), WIDE:, 3] = 0
        body.attach(
            ball().placed((0.2, 0.23, 0.15), (0, -0.03, top - 0.05)), HAT_ROW, {HEAD: 1}, 0.02
        )
        if rng.random() < 0.5:
            body.attach(
                ball().placed((0.17, 0.2, 0.02), (0, -0.14, top - 0.07)), HAT_ROW, {HEAD: 1}, 0.02
            )
    elif kind < 0.45:
        wide = rng.uniform(0.17, 0.25)
        long = rng.uniform(0.13, 0.24)
        body.attach(
            ball().placed((wide, wide + 0.02, long), (0, -0.005, top - long / 2 + 0.01)),
            HAIR_ROW,
            {HEAD: 1},
        )
    elif kind < 0.55:  # a bun or a ponytail
        long = rng.uniform(0.08, 0.3)
        body.attach(
            ball().placed((0.08, 0.09, long), (0, 0.09, top - 0.04 - long / 2)), HAIR_ROW, {HEAD: 1}
        )
    if rng.random() < 0.2:  # glasses
        trunk[rows(0.93, 0.945), front(0.16)] *= rng.uniform(0.2, 0.7)
