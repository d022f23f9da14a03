"""Triangle meshes and the few solids that furniture and accessories are made of."""

from dataclasses import dataclass
from functools import cache

import numpy as np


@dataclass
class Mesh:
    vertices: np.ndarray
    faces: np.ndarray

    def placed(
        self, size: object = 1.0, at: object = 0.0, rotation: np.ndarray | None = None
    ) -> "Mesh":
        vertices = self.vertices * np.asarray(size)
        if rotation is not None:
            vertices = vertices @ rotation.T
        return Mesh(vertices + np.asarray(at), self.faces)

    def normals(self) -> np.ndarray:
        a, b, c = self.vertices[self.faces.T]
        each = np.repeat(np.cross(b - a, c - a), 3, 0)
        total = np.stack(
            [np.bincount(self.faces.ravel(), axis, len(self.vertices)) for axis in each.T], 1
        )
        return total / (np.linalg.norm(total, axis=1, keepdims=True) + 1e-12)


def joined(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes[:-1]])
    faces = [mesh.faces + start for mesh, start in zip(meshes, starts, strict=True)]
    return Mesh(np.concatenate([mesh.vertices for mesh in meshes]), np.concatenate(faces))


def turn(yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0) -> np.ndarray:
    """Rotation about z, x and y. A body faces -y, so positive pitch leans it forward."""
    (cz, cx, cy) = np.cos([yaw, pitch, roll])
    (sz, sx, sy) = np.sin([yaw, pitch, roll])
    about_z = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    about_x = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    return about_z @ about_x @ np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])


def lathe(radii: np.ndarray, heights: np.ndarray, sides: int = 12) -> Mesh:
    """The surface swept by a profile, given bottom to top, around z."""
    angles = np.arange(sides) * 2 * np.pi / sides
    rings = [
        np.outer(radii, np.cos(angles)),
        np.outer(radii, np.sin(angles)),
        np.outer(heights, np.ones(sides)),
    ]
    here = np.arange((len(radii) - 1) * sides)
    right = here - here % sides + (here + 1) % sides
    faces = np.r_[np.c_[here, right, right + sides], np.c_[here, right + sides, here + sides]]
    return Mesh(np.stack(rings, -1).reshape(-1, 3), faces)


@cache
def cube() -> Mesh:
    """Unit cube. Each side has its own corners, so that edges shade sharply."""
    square = np.array([[-1, -1, 1], [1, -1, 1], [1, 1, 1], [-1, 1, 1]]) / 2
    faces = np.array([[0, 1, 2], [0, 2, 3]])
    return joined(
        [Mesh(np.roll(side, k, 1), faces) for k in range(3) for side in (square, -square[::-1])]
    )


@cache
def cylinder() -> Mesh:
    return lathe(
        np.array([0, 0.5, 0.5, 0.5, 0.5, 0]), np.array([-0.5, -0.5, -0.49, 0.49, 0.5, 0.5])
    )


@cache
def ball(roundness: float = 1.0) -> Mesh:
    """Unit-diameter sphere; towards roundness 0 it becomes a cushion, then a cube."""
    latitude = np.linspace(-np.pi / 2, np.pi / 2, 9)
    sphere = lathe(np.cos(latitude), np.sin(latitude))
    return Mesh(
        np.sign(sphere.vertices) * np.abs(sphere.vertices.round(6)) ** roundness / 2, sphere.faces
    )
