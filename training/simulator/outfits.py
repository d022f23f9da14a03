"""What a person wears, painted on a texture.

The texture's left half wraps the body: the column is the angle around it, with the front in the
middle, and the row is the level, from the soles (0) to the crown (1). The right half wraps the
arms, from shoulder (0) to wrist (0.5), and has accessories in its upper rows. Alpha holds the body
part.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from training.simulator.textures import Rng, near, patch, pattern, vivid

HEAD, UPPER, LOWER, FEET = range(4)
WIDE = 128
TALL = 256
NECK = 0.853
BAG_ROW = 0.74
HAIR_ROW = 0.84
SKIRT_ROW = 0.94

# Real wardrobes are mostly dark or grey, and those are the people who are hard to tell apart.
PLAIN = [
    (22, 22, 25), (28, 27, 30), (35, 35, 38), (28, 34, 60), (40, 52, 90),
    (62, 62, 66), (115, 115, 120), (175, 175, 180), (232, 232, 232), (240, 238, 232),
    (72, 60, 48), (68, 74, 54), (85, 30, 42), (190, 172, 145), (150, 175, 210),
]  # fmt: skip
TROUSERS = [
    (22, 22, 25), (32, 32, 36), (30, 38, 62), (45, 60, 95), (52, 66, 92),
    (80, 102, 135), (125, 148, 175), (70, 72, 78), (125, 125, 128), (175, 155, 120),
    (82, 66, 50), (215, 210, 200),
]  # fmt: skip
SKIN = [
    (232, 190, 168),
    (222, 172, 145),
    (205, 155, 125),
    (178, 126, 92),
    (130, 88, 62),
    (88, 58, 44),
]
HAIR = [
    (20, 17, 16),
    (26, 21, 18),
    (48, 34, 26),
    (85, 58, 38),
    (170, 135, 85),
    (150, 148, 145),
    (125, 62, 32),
]
PATTERNS = {
    "plain": 0.62,
    "stripes": 0.12,
    "plaid": 0.1,
    "print": 0.06,
    "blocks": 0.07,
    "pinstripes": 0.03,
}


@dataclass
class Outfit:
    texture: np.ndarray
    hem: float
    sleeve: float
    cuff: float
    looseness: float
    skirt: float | None
    long_hair: bool
    backpack: bool


def cloth_color(rng: Rng) -> np.ndarray:
    return near(rng, PLAIN) if rng.random() < 0.62 else vivid(rng)


def cloth(rng: Rng, base: np.ndarray) -> np.ndarray:
    return pattern(
        rng,
        base,
        cloth_color(rng),
        WIDE,
        TALL,
        rng.choice(list(PATTERNS), p=list(PATTERNS.values())),
    )


def copied(
    model: np.ndarray,
    down: tuple[float, float],
    across: tuple[float, float],
    levels: tuple[float, float],
) -> np.ndarray:
    """Cloth from an area of a photograph, wrapped around the body between two levels."""
    (top, bottom) = np.multiply(down, len(model)).astype(int)
    (left, right) = np.multiply(across, model.shape[1]).astype(int)
    band = rows(*levels)
    piece = cv2.resize(model[top:bottom, left:right][::-1], (WIDE // 3 + 2, band.stop - band.start))
    side = (WIDE - piece.shape[1]) // 2
    return cv2.copyMakeBorder(
        piece, band.start, TALL - band.stop, side, side, cv2.BORDER_REFLECT
    ).astype(np.float32)


def wear(rng: Rng, outfit: Outfit, top: np.ndarray, legs: np.ndarray | None) -> None:
    """Repaints an outfit from RGBA photographs of garments.

    A print on the chest is seldom on the back too.
    """
    trunk = outfit.texture[:, :WIDE, :3]
    arms = outfit.texture[:, WIDE:, :3]
    dim = rng.uniform(0.45, 1)  # the photographs are brightly lit
    chest = dim * copied(top[..., :3], (0.1, 0.88), (0.3, 0.7), (outfit.hem, NECK))
    rest = dim * copied(top[..., :3], (0.6, 0.88), (0.32, 0.68), (0.55, 0.68))
    if rng.random() < 0.75:
        back = np.abs(np.arange(WIDE) - WIDE / 2) > WIDE / 6 + 2
        chest[:, back] = rest[:, back]
    trunk[rows(outfit.hem, NECK - 0.012)] = chest[rows(outfit.hem, NECK - 0.012)]
    arms[rows(0, outfit.sleeve)] = rest[rows(0, outfit.sleeve)]
    if legs is not None:
        trousers = dim * copied(legs[..., :3], (0.1, 0.4), (0.25, 0.75), (0.3, outfit.hem))
        trunk[rows(outfit.cuff, outfit.hem)] = trousers[rows(outfit.cuff, outfit.hem)]
        arms[rows(SKIRT_ROW - 0.05, 1)] = trousers[rows(SKIRT_ROW - 0.05, 1)]


def rows(low: float, high: float) -> slice:
    return slice(int(low * TALL), int(high * TALL))


def front(half_width: float) -> slice:
    return slice(round(WIDE * (0.5 - half_width)), round(WIDE * (0.5 + half_width)))


def paint_head(
    rng: Rng, body: np.ndarray, skin: np.ndarray, hair: np.ndarray, female: bool
) -> None:
    body[rows(NECK, 1)] = skin
    from_front = np.abs(np.linspace(-1, 1, WIDE))
    hairline = np.interp(
        from_front,
        [0.2, 0.4, 0.6, 1],
        [rng.uniform(0.968, 0.99), 0.95, 0.915, rng.uniform(0.88, 0.91)],
    )
    level = np.linspace(0, 1, TALL)[:, None]
    balding = not female and rng.random() < 0.15
    body[(level > hairline) & (level < (0.955 if balding else 2))] = hair
    if not female and rng.random() < 0.3:
        body[rows(0.87, 0.908), front(0.17)] = 0.7 * hair + 0.3 * skin
    body[rows(0.896, 0.901), front(0.04)] = skin * [0.75, 0.5, 0.5]
    for eye in (slice(54, 61), slice(67, 74)):
        body[rows(0.934, 0.94), eye] = skin * 0.35
        body[rows(0.946, 0.95), eye] = 0.6 * hair + 0.4 * skin


def paint_top(rng: Rng, top: np.ndarray, photos: Sequence[np.ndarray]) -> np.ndarray:
    """Adds an open jacket, a zip or a print, and a collar."""
    top = top.copy()
    style = rng.random()
    if style < 0.25:
        opening = front(rng.uniform(0.025, 0.09))
        top[:, opening] = cloth(rng, cloth_color(rng))[:, opening]
    elif style < 0.4:
        top[:, front(0.008)] = cloth_color(rng)
    elif style < 0.62:
        low = rng.uniform(0.62, 0.74)
        area = top[rows(low, 0.79), front(rng.uniform(0.04, 0.12))]
        ink = pattern(rng, area.mean((0, 1)), cloth_color(rng), WIDE, TALL, "print")[
            : len(area), : area.shape[1]
        ]
        area[:] = patch(rng, photos, *area.shape[1::-1]) if photos and rng.random() < 0.5 else ink
    if rng.random() < 0.3:
        top[rows(rng.uniform(0.825, 0.845), 1)] = cloth_color(rng)
    return top


def random_outfit(
    rng: Rng,
    female: bool,
    photos: Sequence[np.ndarray] = (),
    colors: tuple[Sequence[int], Sequence[int]] | None = None,
    model: np.ndarray | None = None,
) -> Outfit:
    """`colors` fixes the main colours of the top and the trousers; `photos` supply prints.

    `model` is a photograph of someone standing, whose clothes are copied.
    """
    top_color = cloth_color(rng)
    leg_color = near(rng, TROUSERS) if rng.random() < 0.9 else vivid(rng)
    if colors:
        top_color, leg_color = np.array(colors, float)
    skin = near(rng, SKIN, 0.02)
    hair = near(rng, HAIR, 0.03)
    top = cloth(rng, top_color)
    if photos and rng.random() < 0.06:
        top = patch(rng, photos, WIDE, TALL).astype(np.float32)
    legs = (
        cloth(rng, leg_color)
        if rng.random() < 0.1
        else pattern(rng, leg_color, leg_color, WIDE, TALL, "plain")
    )
    if model is not None:
        top = copied(model, (0.22, 0.46), (0.3, 0.7), (0.47, NECK))
        legs = (
            copied(model, (0.55, 0.7), (0.35, 0.65), (0.04, 0.58)) if rng.random() < 0.4 else legs
        )
    hem = rng.uniform(0.47, 0.58)
    sleeve = rng.choice([rng.uniform(0.15, 0.24), rng.uniform(0.3, 0.42), 0.49], p=[0.3, 0.1, 0.6])
    skirt = rng.uniform(0.2, 0.4) if rng.random() < (0.25 if female else 0.06) else None
    cuff = rng.uniform(0.25, 0.4) if rng.random() < (0.5 if skirt and female else 0.12) else 0.045
    backpack = rng.random() < 0.18
    bag = cloth_color(rng)

    body, arms = np.empty((2, TALL, WIDE, 3), np.float32)
    body[:] = skin
    arms[:] = skin
    body[rows(0, 0.05)] = cloth_color(rng)
    body[rows(cuff, hem)] = legs[rows(cuff, hem)]
    body[rows(hem, NECK)] = paint_top(rng, top, photos)[rows(hem, NECK)]
    body[rows(rng.uniform(0.81, NECK), NECK), front(0.04)] = skin
    if backpack:
        body[rows(0.68, 0.84), 47:51] = bag
        body[rows(0.68, 0.84), 77:81] = bag
    paint_head(rng, body, skin, hair, female)
    arms[rows(0, sleeve)] = (top if rng.random() < 0.92 else cloth(rng, cloth_color(rng)))[
        rows(0, sleeve)
    ]
    arms[rows(BAG_ROW - 0.05, 1)] = bag
    arms[rows(HAIR_ROW - 0.05, 1)] = hair
    coat = not female or rng.random() < 0.5
    arms[rows(SKIRT_ROW - 0.05, 1)] = (top if coat else legs)[rows(SKIRT_ROW - 0.05, 1)]

    level = np.linspace(0, 1, TALL)
    body_part = np.array([FEET, LOWER, UPPER, HEAD])[np.digitize(level, [0.14, hem, NECK])]
    arm_part = np.array([UPPER, HEAD, LOWER])[
        np.digitize(level, [HAIR_ROW - 0.05, SKIRT_ROW - 0.05])
    ]
    color = cv2.blur(np.hstack([body, arms]), (2, 2)).clip(0, 255)
    texture = np.dstack([color, np.repeat(np.c_[body_part, arm_part], WIDE, 1)]).astype(np.uint8)
    long_hair = rng.random() < (0.7 if female else 0.04)
    return Outfit(
        texture, hem, float(sleeve), cuff, rng.uniform(0.006, 0.032), skirt, long_hair, backpack
    )
