"""Rooms: walls, floor and furniture, with the textures that cover them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from training.simulator import furniture
from training.simulator.shapes import Mesh, cube, turn
from training.simulator.textures import Rng, near, patch, pattern, vivid

TILE = 128
MATERIALS = 16
FLOOR, WALL, OTHER_WALL, FIRST_LOOSE = range(4)
SURFACES = [
    (235, 232, 225),
    (225, 225, 228),
    (200, 195, 185),
    (150, 150, 155),
    (175, 135, 90),
    (120, 85, 55),
]
DARK = [(20, 20, 22), (35, 35, 40), (70, 70, 75), (30, 35, 60)]


@dataclass
class Room:
    """Spans -width/2..width/2 in x and 0..length in y."""

    width: float
    length: float
    materials: np.ndarray
    solids: list[tuple[Mesh, int]] = field(default_factory=list)
    occupied: list[np.ndarray] = field(default_factory=list)
    pieces: list[np.ndarray] = field(default_factory=list)
    seats: list[tuple[np.ndarray, float]] = field(default_factory=list)

    def add(self, rng: Rng, piece: furniture.Piece, at: Sequence[float], heading: float) -> None:
        materials = rng.integers(FIRST_LOOSE, MATERIALS, 3)
        placed = [
            (mesh.placed(1, (at[0], at[1], 0), turn(heading)), int(materials[k]))
            for mesh, k in piece
        ]
        self.solids += placed
        self.pieces.append(np.array(at[:2]))
        self.occupied += [mesh.vertices[:, :2].mean(0) for mesh, _ in placed]

    def is_free(self, spot: np.ndarray, clearance: float = 0.35) -> bool:
        inside = abs(spot[0]) < self.width / 2 - 0.25 and 0.2 < spot[1] < self.length - 0.25
        return inside and (
            not self.occupied or np.linalg.norm(self.occupied - spot, axis=1).min() > clearance
        )


def random_materials(rng: Rng, photos: Sequence[np.ndarray]) -> np.ndarray:
    tiles = []
    for index in range(MATERIALS):
        if photos and rng.random() < 0.25:
            tiles.append(patch(rng, photos, TILE, TILE))
            continue
        palette = SURFACES if index < FIRST_LOOSE or rng.random() < 0.55 else DARK
        color = near(rng, palette, 0.025) if rng.random() < 0.8 else vivid(rng, (0.1, 0.8))
        kind = rng.choice(
            ["plain", "tiles", "stripes", "print", "plaid"], p=[0.65, 0.15, 0.08, 0.06, 0.06]
        )
        tiles.append(pattern(rng, color, color * rng.uniform(0.5, 1.1), TILE, TILE, kind))
    return np.clip(tiles, 0, 255).astype(np.uint8)


def empty_room(rng: Rng, width: float, length: float, photos: Sequence[np.ndarray] = ()) -> Room:
    """Bare walls, with doors, boards and pictures on them."""
    room = Room(width, length, random_materials(rng, photos))
    high = rng.uniform(2.8, 3.6)
    slabs = [
        ((width, length + 2, 0.1), (0, length / 2, -0.05), FLOOR),
        ((width, length + 2, 0.1), (0, length / 2, high), WALL),
        ((width, 0.1, high), (0, length + 0.05, high / 2), WALL),
        ((0.1, length + 2, high), (-width / 2 - 0.05, length / 2, high / 2), OTHER_WALL),
        ((0.1, length + 2, high), (width / 2 + 0.05, length / 2, high / 2), WALL),
    ]
    for _ in range(rng.integers(3, 12)):
        wide = rng.uniform(0.3, 1.6)
        thick = rng.choice([0.02, 0.06, 0.3])
        tall = rng.uniform(0.3, 2.1)
        z = rng.uniform(tall / 2, 2.3 - tall / 2)
        material = int(rng.integers(FIRST_LOOSE, MATERIALS))
        if rng.random() < 0.4:
            slabs.append(
                ((wide, thick, tall), (rng.uniform(-0.5, 0.5) * width, length, z), material)
            )
        else:
            slabs.append(
                (
                    (thick, wide, tall),
                    (rng.choice([-0.5, 0.5]) * width, rng.uniform(0, length), z),
                    material,
                )
            )
    room.solids += [(cube().placed(size, at), material) for size, at, material in slabs]
    return room


def random_room(rng: Rng, photos: Sequence[np.ndarray] = ()) -> Room:
    """Anything from a bare corridor to a packed office."""
    width = rng.uniform(1.8, 3) if rng.random() < 0.15 else rng.uniform(3.5, 10)
    room = empty_room(rng, width, rng.uniform(3.5, 11), photos)
    for _ in range(min(int(rng.uniform(0.03, 0.7) * width * room.length), 34)):
        maker = furniture.MAKERS[rng.integers(len(furniture.MAKERS))]
        at = np.array([rng.uniform(-0.5, 0.5) * width, rng.uniform(0.8, room.length)])
        heading = rng.integers(4) * np.pi / 2 if rng.random() < 0.5 else rng.uniform(0, 2 * np.pi)
        if maker in (furniture.armchair, furniture.sofa) and rng.random() < 0.6:
            # From behind, they are the hardest to tell from their sitter.
            heading = rng.normal(np.pi, 0.9)
        if room.is_free(at, 0.3):
            room.add(rng, maker(rng), list(at), heading)
            if maker in (furniture.chair, furniture.armchair, furniture.sofa, furniture.wheelchair):
                room.seats.append((at, heading))
    return room
