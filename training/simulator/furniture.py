"""Furniture and clutter, as (mesh, material) pairs around the origin, facing -y.

Material 0 is the piece's own; 1 and 2 are for its frame and for what lies on it.
"""

from collections.abc import Callable, Sequence

import numpy as np

from training.simulator.shapes import Mesh, ball, cube, cylinder, lathe, turn
from training.simulator.textures import Rng

Piece = list[tuple[Mesh, int]]


def legs(width: float, depth: float, height: float, thickness: float) -> Piece:
    corners = [(x * width / 2, y * depth / 2, height / 2) for x in (-0.9, 0.9) for y in (-0.9, 0.9)]
    return [(cube().placed((thickness, thickness, height), corner), 1) for corner in corners]


def lump(rng: Rng, size: object, at: object) -> Mesh:
    """Something soft and irregular: a bag, a coat, a bush."""
    mesh = ball(float(rng.choice([0.5, 0.7, 1.0])))
    bumps = 1 + rng.uniform(0, 0.25) * np.sin(mesh.vertices @ rng.normal(0, 7, (3, 2))).sum(
        1, keepdims=True
    )
    return Mesh(mesh.vertices * bumps, mesh.faces).placed(
        size, at, turn(rng.uniform(0, 6.3), rng.normal(0, 0.15))
    )


def trinket(rng: Rng, x: float, y: float, z: float, largest: float = 0.4) -> tuple[Mesh, int]:
    size = rng.uniform(0.05, largest, 3)
    solid = (cube(), cube(), cylinder(), ball(0.7))[rng.integers(4)]
    return solid.placed(size, (x, y, z + size[2] / 2), turn(rng.uniform(0, 3))), int(
        rng.integers(1, 3)
    )


def chair(rng: Rng) -> Piece:
    soft = ball(float(rng.choice([0.3, 0.5, 0.7]))) if rng.random() < 0.7 else cube()
    back = rng.uniform(0.25, 0.72)
    wide = rng.uniform(0.4, 0.55)
    top = rng.uniform(max(0.8, 0.48 + back), 0.62 + back + 0.15)
    piece = [
        (soft.placed((wide, 0.48, 0.08), (0, -0.08, 0.42)), 0),
        (
            soft.placed(
                (wide, 0.08, back), (0, 0.22, top - back / 2), turn(0, -rng.uniform(0, 0.2))
            ),
            0,
        ),
        (cube().placed((0.07, 0.03, 0.4), (0, 0.23, 0.6)), 1),
    ]
    if rng.random() < 0.55:
        piece.append((cylinder().placed((0.06, 0.06, 0.4), (0, -0.05, 0.22)), 1))
        piece += [
            (cube().placed((0.62, 0.04, 0.05), (0, -0.05, 0.06), turn(a)), 1)
            for a in (0, 1.05, 2.1)
        ]
    else:
        piece += legs(wide, 0.46, 0.4, 0.03)
    if rng.random() < 0.4:
        piece += [
            (cube().placed((0.05, 0.32, 0.04), (x * wide, 0, 0.66)), 1) for x in (-0.55, 0.55)
        ]
    if rng.random() < 0.12:
        piece.append((soft.placed((0.28, 0.08, 0.16), (0, 0.27, top + 0.1)), 0))
    if rng.random() < 0.2:
        piece.append((ball(0.6).placed((wide + 0.1, 0.2, 0.65), (0, 0.23, top - 0.3)), 2))
    return piece


def wheelchair(rng: Rng) -> Piece:
    wheel = cylinder().placed((0.6, 0.6, 0.03), 0, turn(0, 0, np.pi / 2))
    back = rng.uniform(0.35, 0.7)
    return [
        (cube().placed((0.46, 0.46, 0.06), (0, -0.08, 0.42)), 0),
        (cube().placed((0.46, 0.04, back), (0, 0.22, 0.48 + back / 2)), 0),
        (cube().placed((0.4, 0.16, 0.03), (0, -0.5, 0.06)), 1),
        *[(wheel.placed(1, (x, 0.1, 0.3)), 1) for x in (-0.3, 0.3)],
        *[(cube().placed((0.05, 0.36, 0.04), (x, -0.02, 0.68)), 1) for x in (-0.26, 0.26)],
        *legs(0.5, 0.66, 0.42, 0.03),
    ]


def sofa(rng: Rng) -> Piece:
    wide = rng.choice([0.7, 0.8, 1.5, 2.0])
    back = rng.uniform(0.65, 1.0)
    arm = rng.uniform(0.55, 0.75)
    soft = ball(0.3)
    piece = [
        (soft.placed((wide, 0.8, 0.42), (0, -0.05, 0.21)), 0),
        (soft.placed((wide, 0.22, back), (0, 0.33, back / 2)), 0),
    ]
    return piece + [
        (soft.placed((0.18, 0.85, arm), (x * wide, 0, arm / 2)), 0) for x in (-0.55, 0.55)
    ]


def armchair(rng: Rng) -> Piece:
    """Closed to the floor, so that from behind only the sitter's head and shoulders show."""
    solid = (cube(), ball(0.3))[rng.integers(2)]
    high = rng.uniform(0.6, 0.9)
    wide = rng.uniform(0.36, 0.45)
    panels = [
        (
            solid.placed(
                (0.42, 0.14, high + 0.1), turn(angle) @ (0, wide, high / 2 - 0.05), turn(angle)
            ),
            0,
        )
        for angle in np.linspace(-1.7, 1.7, 6)
    ]
    return [*panels, (cylinder().placed((2 * wide, 2 * wide, 0.42), (0, 0, 0.21)), 0)]


def desk(rng: Rng) -> Piece:
    wide = rng.uniform(0.8, 2.6)
    deep = rng.uniform(0.55, 0.9)
    high = rng.choice([0.72, 0.75, 0.75, 0.45, 1.0])
    piece = [(cube().placed((wide, deep, 0.04), (0, 0, high)), 0), *legs(wide, deep, high, 0.05)]
    for x in rng.uniform(-wide / 2.3, wide / 2.3, rng.integers(0, 4)):
        screen = (rng.uniform(0.35, 0.6), rng.choice([0.04, 0.05, 0.35]), rng.uniform(0.28, 0.4))
        piece.append((cube().placed(screen, (x, 0.1, high + 0.3), turn(rng.normal(0, 0.4))), 1))
        piece.append((cube().placed((0.08, 0.06, 0.2), (x, 0.12, high + 0.1)), 1))
    spots = rng.uniform(-0.45, 0.45, (rng.integers(0, 7), 2)) * (wide, deep)
    return piece + [trinket(rng, x, y, high) for x, y in spots]


def shelves(rng: Rng) -> Piece:
    wide = rng.uniform(0.5, 1.6)
    high = rng.uniform(0.9, 2.1)
    piece = [(cube().placed((0.03, 0.35, high), (x * wide, 0, high / 2)), 0) for x in (-0.5, 0.5)]
    for z in np.linspace(0.05, high, int(high / 0.4) + 1):
        piece.append((cube().placed((wide, 0.35, 0.03), (0, 0, z)), 0))
        piece += [
            trinket(rng, x * wide, 0, z, 0.33) for x in rng.uniform(-0.4, 0.4, rng.integers(0, 4))
        ]
    return piece


def block(rng: Rng) -> Piece:
    """A cabinet, a carton, a bin or a pillar."""
    size = (rng.uniform(0.25, 1.1), rng.uniform(0.25, 0.7), rng.uniform(0.3, 2.3))
    return [((cube() if rng.random() < 0.75 else cylinder()).placed(size, (0, 0, size[2] / 2)), 0)]


def stand(rng: Rng) -> Piece:
    """A plant, a lamp, a fan or a coat stand: as tall as a person, and not one."""
    high = rng.uniform(0.9, 1.9)
    piece = [(cylinder().placed((0.04, 0.04, high), (0, 0, high / 2)), 1), trinket(rng, 0, 0, 0)]
    for _ in range(rng.integers(1, 6)):
        size = rng.uniform(0.12, 0.45, 3) * (1, 1, rng.uniform(0.8, 2.2))
        piece.append(
            (
                lump(rng, size, (*rng.normal(0, 0.13, 2), high * rng.uniform(0.6, 1))),
                2 * int(rng.integers(2)),
            )
        )
    return piece


def vessel(rng: Rng) -> Piece:
    profile = lathe(np.r_[0, rng.uniform(0.05, 0.3, 6), 0], np.r_[0, np.linspace(0, 1, 6), 1])
    return [(profile.placed((1, rng.uniform(0.5, 1), rng.uniform(0.4, 1.7))), 0)]


def heap(rng: Rng) -> Piece:
    piece = [
        (lump(rng, rng.uniform(0.2, 0.7, 3), (*rng.normal(0, 0.2, 2), rng.uniform(0.1, 0.5))), 0)
    ]
    for _ in range(rng.integers(0, 6)):
        size = rng.uniform(0.02, 0.2, 3) * (1, 1, 7)
        at = (*rng.normal(0, 0.25, 2), rng.uniform(0.2, 0.8))
        piece.append((cube().placed(size, at, turn(*rng.normal(0, 0.6, 3))), int(rng.integers(3))))
    return piece


MAKERS: Sequence[Callable[[Rng], Piece]] = (
    [chair, desk, armchair, armchair] * 4
    + [block, shelves, stand, heap, sofa, wheelchair] * 2
    + [vessel]
)
