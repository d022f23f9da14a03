"""Two rooms and a doorway, drawn without OpenGL: walls by casting rays, and people as reliefs.

The people were drawn beforehand by the training simulator, from twelve sides and in four steps.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from reid_ros.camera.frame import Frame
from reid_ros.camera.lens import Intrinsics

CAST = 8  # people; 0 and 1 look alike, and so do 2 and 3, and so on
HEADINGS = 12
PHASES = 4
SPRITE = (128, 256)
SPRITE_METRES = (1.0, 2.0)
RELIEF_STEP = 0.015  # metres
STRIDE = 1.3  # metres in one cycle of the gait

SIZE = (480, 360)
LENS = Intrinsics(395.0, 395.0, 239.5, 179.5)  # a Kinect's view
CAMERA_HEIGHT = 1.1
CEILING = 2.7
NEAREST_DEPTH = 0.45
TEXELS = 40  # in a metre
# Each is x and y of one end, and of the other. The doorway is at x = 8, about y = 0.
WALLS = np.array([
    (0, -4, 16, -4), (0, 4, 16, 4), (0, -4, 0, 4), (16, -4, 16, 4),
    (8, -4, 8, -0.55), (8, 0.55, 8, 4),
], float)  # fmt: skip


@dataclass
class Pose:
    """On the floor plan. A heading of 0 is along x, and it grows anticlockwise."""

    place: np.ndarray
    heading: float

    @property
    def ahead(self) -> np.ndarray:
        return np.array([np.cos(self.heading), np.sin(self.heading)])

    @property
    def right(self) -> np.ndarray:
        return np.array([np.sin(self.heading), -np.cos(self.heading)])


@dataclass
class Figure(Pose):
    """One of the cast, who has walked so many metres."""

    who: int
    walked: float = 0.0


@cache
def _sheets() -> tuple[np.ndarray, np.ndarray]:
    folder = Path(__file__).parent
    color = cv2.cvtColor(cv2.imread(str(folder / "cast.jpg")), cv2.COLOR_BGR2RGB)
    return color, cv2.imread(str(folder / "cast_relief.png"), cv2.IMREAD_GRAYSCALE)


def distances_to_walls(start: np.ndarray, rays: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each of N×2 rays: how many times its length it goes, and how far along which wall."""
    spans = WALLS[:, 2:] - WALLS[:, :2]
    offsets = WALLS[:, :2] - start
    turn = np.array([[0, -1], [1, 0]])
    crossings = rays @ (spans @ turn).T + 1e-12
    reaches = (offsets * (spans @ turn)).sum(1) / crossings
    shares = (rays @ turn) @ offsets.T / crossings
    reaches = np.where((reaches > 0) & (shares >= 0) & (shares <= 1), reaches, 99.0)
    wall = reaches.argmin(1)
    along = shares[np.arange(len(rays)), wall] * np.linalg.norm(spans, axis=1)[wall]
    return reaches.min(1), along + 7 * wall


class World:
    """Its surfaces and its light are drawn from `rng`."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._walls = self._surface(rng.uniform(175, 220), rows=round(CEILING * TEXELS), patches=45)
        self._floor = self._surface(rng.uniform(90, 150), rows=16 * TEXELS, patches=12)
        self._casts = np.exp(rng.normal(0, 0.05, (2, 3)) + rng.normal(0, 0.1, (2, 1)))
        self._across = ((np.arange(SIZE[0]) - LENS.cx) / LENS.fx).astype(np.float32)
        self._down = ((np.arange(SIZE[1]) - LENS.cy) / LENS.fy).astype(np.float32)[:, None]

    def _surface(self, grey: float, rows: int, patches: int) -> np.ndarray:
        """Plain, with doors, boards and pictures on it."""
        rng = self._rng
        image = (grey + rng.normal(0, 6, 3) + rng.normal(0, 3, (rows, 24 * TEXELS, 1))).clip(0, 255)
        for _ in range(patches):
            x, y = (rng.random(2) * image.shape[1::-1]).astype(int)
            width, height = (rng.uniform(0.2, 1.1, 2) * TEXELS).astype(int)
            image[y : y + height, x : x + width] = rng.uniform(50, 200) + rng.uniform(-30, 30, 3)
        return image.astype(np.uint8)

    def frame(self, stamp: float, robot: Pose, figures: Sequence[Figure]) -> Frame:
        """What the robot's camera sees. Each room has a light of its own."""
        color, depth = self._rooms(robot)
        for figure in figures:
            _draw(color, depth, robot, figure)
        second_room = np.clip(robot.place[0] - 7.5, 0, 1)
        cast = (1 - second_room) * self._casts[0] + second_room * self._casts[1]
        color = cv2.GaussianBlur(cv2.transform(color, np.diag(cast)), (3, 3), 0.6)
        millimetres = 348_000 / np.round(348 / depth)  # a Kinect's steps
        millimetres[(depth < NEAREST_DEPTH) | (depth > 9)] = 0
        return Frame(stamp, color, millimetres.astype(np.uint16), LENS)

    def _rooms(self, robot: Pose) -> tuple[np.ndarray, np.ndarray]:
        rays = (robot.ahead + self._across[:, None] * robot.right).astype(np.float32)
        to_wall, along = (each.astype(np.float32) for each in distances_to_walls(robot.place, rays))
        levels = np.where(self._down > 0, CAMERA_HEIGHT, CAMERA_HEIGHT - CEILING)
        to_level = (levels / self._down).astype(np.float32)
        heights = (CEILING - CAMERA_HEIGHT + self._down * to_wall) * TEXELS
        wrapped = {"interpolation": cv2.INTER_LINEAR, "borderMode": cv2.BORDER_WRAP}
        color = cv2.remap(self._walls, np.tile(along * TEXELS, (SIZE[1], 1)), heights, **wrapped)
        depth = np.minimum(to_wall, to_level)
        x, y = ((float(robot.place[k]) + depth * rays[:, k]) * TEXELS for k in (0, 1))
        floor = cv2.remap(self._floor, x, y + 4 * TEXELS, **wrapped)
        return cv2.copyTo(floor, (to_level < to_wall).view(np.uint8), color), depth


def _draw(color: np.ndarray, depth: np.ndarray, robot: Pose, figure: Figure) -> None:
    offset = figure.place - robot.place
    distance = offset @ robot.ahead
    if distance < 0.3:
        return
    scale = LENS.fx / distance * SPRITE_METRES[1] / SPRITE[1]
    left = LENS.cx + LENS.fx * (offset @ robot.right - SPRITE_METRES[0] / 2) / distance
    top = LENS.cy + LENS.fy * (CAMERA_HEIGHT - SPRITE_METRES[1]) / distance
    first = max(int(left), 0)
    last = min(int(left + scale * SPRITE[0]), SIZE[0])
    if last <= first:
        return
    turned = figure.heading - np.arctan2(-offset[1], -offset[0])
    heading = round(turned / (2 * np.pi) * HEADINGS) % HEADINGS
    column = heading * PHASES + int(figure.walked / STRIDE * PHASES) % PHASES
    cell = np.s_[figure.who * SPRITE[1] :, column * SPRITE[0] :]
    picture, relief = (sheet[cell][: SPRITE[1], : SPRITE[0]] for sheet in _sheets())
    placing = np.array([[scale, 0, left - first], [0, scale, top]])
    size = (last - first, SIZE[1])
    relief = cv2.warpAffine(relief, placing, size, flags=cv2.INTER_NEAREST)
    own_depth = np.maximum(distance + (relief - np.float32(128)) * RELIEF_STEP, 0.1)
    shown = (relief > 0) & (own_depth < depth[:, first:last])
    np.copyto(depth[:, first:last], own_depth, where=shown)
    np.copyto(color[:, first:last], cv2.warpAffine(picture, placing, size), where=shown[..., None])
