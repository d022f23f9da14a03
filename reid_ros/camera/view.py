"""The upright camera that the pipeline looks through, whatever the real one's roll and lens.

A lens that distorts is unrolled on to a cylinder. That keeps people straight, and does not stretch
those at the sides as a wide pinhole would. Depth is then measured from the cylinder's axis.
"""

from functools import cached_property, lru_cache
from math import cos, radians, sin

import cv2
import numpy as np

from reid_ros.camera.lens import Intrinsics

ROWS = 192  # of the grid, as in training: someone who fills a much taller one is found in pieces
MOST_ROWS = 256  # for a view that is taller than the image, or than it is wide
TILE = 32  # the detector halves its input five times
UNNOTICED = 0.004  # of the image's width: distortion under one cell of the grid is left alone
WIDEST = np.array([radians(80), 1.2])  # on the cylinder: the angle across, and the slope up
UNSEEN = (114, 114, 114)

# A person does not fill the corners of their box. This outline is between a box and an ellipse.
_ANGLES = np.linspace(0, 2 * np.pi, 32, endpoint=False)
_CIRCLE = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)].round(9)
_OUTLINE = (1 + np.sign(_CIRCLE) * np.abs(_CIRCLE) ** (2 / 3)) / 2


class View:
    """An image of `bounds`, in which boxes are given, and a small grid of `size` over it.

    `roll` is in degrees: how far the published image must be turned clockwise to stand upright.
    """

    def __init__(self, camera: Intrinsics, size: tuple[int, int], roll: float, rows: int) -> None:
        self.camera = camera
        self.camera_size = size
        self.roll = roll
        self.curved = _distortion(camera, size) > UNNOTICED * max(size)
        self.warped = self.curved or roll % 90 != 0
        angle = radians(roll)
        # From the view's axes to the optical frame's.
        self.to_optical = np.array(
            [[cos(angle), sin(angle), 0], [-sin(angle), cos(angle), 0], [0, 0, 1]]
        ).round(12)
        self.intrinsics, (width, height) = self._framing()
        self.bounds = np.array([width, height] * 2, float)
        self._whole = self.bounds * (0, 0, 1, 1)
        cells = rows or min(ROWS * height / min(size), MOST_ROWS)
        self._set_grid(_whole_tiles(cells * width / height), _whole_tiles(cells))

    def _framing(self) -> tuple[Intrinsics, tuple[int, int]]:
        """The lens and the size that hold all that the camera sees."""
        camera = self.camera
        focal = np.array([camera.fx, camera.fy])[:: -1 if round(self.roll / 90) % 2 else 1]
        rim = self._flat(self._camera_rays(_rim(self.camera_size)) @ self.to_optical)
        rim = focal * (rim.clip(-WIDEST, WIDEST) if self.curved else rim)
        width, height = (np.ptp(rim, axis=0).round().astype(int) + 1).tolist()
        return Intrinsics(*focal.tolist(), *(-rim.min(0)).tolist()), (width, height)

    def _set_grid(self, columns: int, rows: int) -> None:
        self.size = (columns, rows)
        self.scale = np.array(self.size * 2) / self.bounds  # from a box to a box on the grid
        self.lens = self.intrinsics.scaled(*self.scale[:2].tolist())
        across = (np.arange(columns, dtype=np.float32) - self.lens.cx) / self.lens.fx
        # A cell's point is its depth times x of its column, y of its row, and z of its column.
        self.x = np.sin(across) if self.curved else across
        self.y = (np.arange(rows, dtype=np.float32) - self.lens.cy) / self.lens.fy
        self.z = np.cos(across) if self.curved else np.ones_like(across)

    def is_like(self, other: "View") -> bool:
        """Whether a box means the same in both."""
        return self is other or (self.roll == other.roll and (self.bounds == other.bounds).all())

    def on_grid(self, columns: int, rows: int) -> "View":
        """The same view, with a grid of another size."""
        view = View(self.camera, self.camera_size, self.roll, rows)
        view._set_grid(columns, rows)
        return view

    @cached_property
    def coarse(self) -> "View":
        """With a grid of half the size."""
        return self.on_grid(self.size[0] // 2, self.size[1] // 2)

    def _camera_rays(self, pixels: np.ndarray) -> np.ndarray:
        return (self.camera if self.curved else _pinhole(self.camera)).rays(pixels)

    def _flat(self, points: np.ndarray) -> np.ndarray:
        if not self.curved:
            return points[..., :2] / np.maximum(points[..., 2:], 1e-3)
        across = np.arctan2(points[..., 0], points[..., 2])
        return np.stack([across, points[..., 1] / self.depth_of(points)], -1)

    def depth_of(self, points: np.ndarray) -> np.ndarray:
        """What the view's depth image would hold for these points."""
        return np.hypot(points[..., 0], points[..., 2]) if self.curved else points[..., 2]

    def pixels(self, points: np.ndarray) -> np.ndarray:
        """Where points in the view's axes are in its image."""
        lens = self.intrinsics
        return self._flat(points) * (lens.fx, lens.fy) + (lens.cx, lens.cy)

    def rays(self, pixels: np.ndarray) -> np.ndarray:
        """The points at a depth of 1 that N×2 pixels of its image show."""
        rays = self.intrinsics.rays(pixels)
        if self.curved:
            return np.c_[np.sin(rays[:, 0]), rays[:, 1], np.cos(rays[:, 0])]
        return rays

    def grid_rays(self) -> np.ndarray:
        """Those of every cell: rows × columns × 3."""
        return np.stack(np.broadcast_arrays(self.x, self.y[:, None], self.z), -1)

    def published_pixels(self, rays: np.ndarray) -> np.ndarray:
        """Where directions in the view's axes are in the camera's own image."""
        lens = self.camera if self.curved else _pinhole(self.camera)
        return lens.pixels(rays @ self.to_optical.T)

    def published_box(self, box: np.ndarray) -> np.ndarray:
        """A person's box in the camera's own image."""
        if not (self.roll or self.curved):
            return box
        # Boxes count the edges of pixels, and lenses their centres.
        outline = box[:2] - 0.5 + _OUTLINE * (box[2:] - box[:2])
        points = self.published_pixels(self.rays(outline)) + 0.5
        return np.r_[points.min(0), points.max(0)].clip(0, self.camera_size * 2)

    @cached_property
    def _sources(self) -> np.ndarray:
        return self.published_pixels(self.grid_rays()).astype(np.float32)

    @cached_property
    def _image_maps(self) -> tuple[np.ndarray, np.ndarray]:
        sources = cv2.resize(self._sources, tuple(self.bounds[:2].astype(int).tolist()))
        return cv2.convertMaps(sources, None, cv2.CV_16SC2)

    def upright(self, color: np.ndarray) -> np.ndarray:
        """The camera's image as this view shows it."""
        if self.warped:
            return cv2.remap(color, *self._image_maps, cv2.INTER_LINEAR, borderValue=UNSEEN)
        return turned(color, self.roll)

    @cached_property
    def _seen(self) -> np.ndarray:
        return ((self._sources > -1) & (self._sources < self.camera_size)).all(-1)

    def limits(self, box: np.ndarray) -> np.ndarray:
        """Where the camera's image ends: to the left of a box, above, to the right, and below."""
        if not self.warped:
            return self._whole
        middle = (box[:2] + box[2:]) / 2 * self.scale[:2]
        column, row = middle.astype(int).clip(0, np.subtract(self.size, 1))
        across = self._seen[row]
        down = self._seen[:, column]
        ends = [len(line) - line[::-1].argmax() for line in (across, down)]
        return np.array([across.argmax(), down.argmax(), *ends]) / self.scale


def turned(image: np.ndarray, degrees: float) -> np.ndarray:
    """Clockwise, by whole quarters."""
    quarters = round(degrees / 90) % 4
    return cv2.rotate(image, quarters - 1) if quarters else image


def _whole_tiles(cells: float) -> int:
    return TILE * min(max(round(cells / TILE), 1), 64)


def _pinhole(lens: Intrinsics) -> Intrinsics:
    return Intrinsics(lens.fx, lens.fy, lens.cx, lens.cy)


def _rim(size: tuple[int, int]) -> np.ndarray:
    """The corners of an image, and the middles of its sides."""
    return np.array([(x, y) for x in (0, 0.5, 1) for y in (0, 0.5, 1)]) * np.subtract(size, 1)


def _distortion(lens: Intrinsics, size: tuple[int, int]) -> float:
    """The most pixels by which a lens differs from a pinhole."""
    rim = _rim(size)
    return float(np.abs(_pinhole(lens).pixels(lens.rays(rim)) - rim).max())


# Four quarter turns and a lean are tried on one camera, and a replay can have several cameras.
view_of = lru_cache(32)(View)
