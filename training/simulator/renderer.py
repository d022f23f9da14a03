"""Draws rooms and bodies with OpenGL.

Mesa's software rasteriser is enough: no GPU or display is needed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import moderngl
import numpy as np

from training.simulator.bodies import Body
from training.simulator.rooms import MATERIALS, TILE, Room
from training.simulator.shapes import Mesh, joined, turn
from training.simulator.textures import Rng, noise

NEAR = 0.15
FAR = 30.0
VERTEX = """#version 330
uniform mat4 project;
in vec3 position, normal; in vec4 wrap; in float arm;
out vec3 p, n; out vec4 w; out float a;
void main() {
    p = position; n = normal; w = wrap; a = arm;
    gl_Position = project * vec4(position, 1);
}
"""
LIGHT = """#version 330
uniform vec3 lamp, sun, strength;
in vec3 p, n; in vec4 w; in float a; out vec4 color;
float light(vec3 normal) {
    vec3 to = lamp - p;
    float lit = strength.x * (0.8 + 0.2 * normal.z) + strength.y * max(dot(normal, sun), 0);
    return sqrt(lit + strength.z * max(dot(normal, normalize(to)), 0) / (1 + 0.06 * dot(to, to)));
}
"""
ROOM = """uniform sampler2DArray materials;
void main() {
    vec3 side = abs(n);
    vec2 uv = side.z > 0.7 ? p.xy : vec2(side.x > side.y ? p.y : p.x, -p.z);
    color = vec4(texture(materials, vec3(uv * w.y, w.x)).rgb * light(normalize(n)) * a, 0);
}
"""
BODY = """uniform sampler2D outfit, folds; uniform vec3 crease; uniform float label;
void main() {
    float around = clamp(atan(w.x, w.y) / 6.2832 + 0.5, 0.01, 0.99);
    vec2 uv = a > 0.5 ? vec2(0.5 + around / 2, w.w) : vec2(around / 2, w.z);
    vec4 cloth = texture(outfit, uv);
    float part = round(cloth.a * 255);
    vec3 fold = (texture(folds, uv * vec2(1.5, 1) + crease.xy).rgb - 0.5) * crease.z;
    fold *= (part > 0 ? 1 : 0.3);
    float lit = light(normalize(normalize(n) + fold));
    color = vec4(cloth.rgb * lit * (1 + 0.3 * fold.x), (label + part) / 255);
}
"""


@dataclass
class Camera:
    """Yaw 0 looks along +y; positive pitch looks down."""

    position: np.ndarray
    width: int
    height: int
    focal: float
    yaw: float = 0.0
    pitch: float = 0.0
    roll: float = 0.0
    centre: tuple[float, float] | None = None

    @property
    def rotation(self) -> np.ndarray:
        """World to optical frame: x right, y down, z forward."""
        return (
            np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]) @ turn(self.yaw, -self.pitch, self.roll).T
        )

    def optical(self, points: np.ndarray) -> np.ndarray:
        return (points - self.position) @ self.rotation.T

    def projection(self) -> np.ndarray:
        cx, cy = self.centre or ((self.width - 1) / 2, (self.height - 1) / 2)
        lens = np.array([
            [2 * self.focal / self.width, 0, (2 * cx + 1) / self.width - 1, 0],
            [0, 2 * self.focal / self.height, (2 * cy + 1) / self.height - 1, 0],
            [0, 0, (FAR + NEAR) / (FAR - NEAR), -2 * FAR * NEAR / (FAR - NEAR)],
            [0, 0, 1, 0],
        ])  # fmt: skip
        return lens @ np.r_[np.c_[self.rotation, -self.rotation @ self.position], [[0, 0, 0, 1]]]


@dataclass
class Lighting:
    lamp: tuple[float, ...] = (0.0, 2.0, 2.7)
    sun: tuple[float, ...] = (0.4, -0.7, 0.6)
    strength: tuple[float, ...] = (0.45, 0.35, 0.45)  # ambient, sun, lamp
    crease: tuple[float, ...] = (0.0, 0.0, 1.0)  # where the folds in cloth lie, and how deep

    @staticmethod
    def random(rng: Rng) -> "Lighting":
        sun = rng.normal(0, 1, 3) + np.array([0, 0, 0.6])
        lamp = (rng.uniform(-3, 3), rng.uniform(-1, 5), rng.uniform(2, 2.8))
        strength = (rng.uniform(0.12, 0.65), rng.uniform(0, 0.8), rng.uniform(0.1, 0.9))
        return Lighting(
            lamp,
            tuple(sun / np.linalg.norm(sun)),
            strength,
            (*rng.random(2), rng.uniform(0.3, 1.8)),
        )


@dataclass
class View:
    color: np.ndarray
    depth: np.ndarray  # metres
    person: np.ndarray  # 1-based index into the bodies drawn; 0 elsewhere
    part: np.ndarray


class Renderer:
    def __init__(self) -> None:
        self.gl = moderngl.create_context(standalone=True, backend="egl")
        self.gl.gc_mode = "auto"
        self.gl.enable(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self.gl.front_face = "cw"  # rows run downwards, which mirrors the winding
        self.room_program, self.body_program = (
            self.gl.program(VERTEX, LIGHT + code) for code in (ROOM, BODY)
        )
        rng = np.random.default_rng(0)
        folds = np.dstack(
            [
                noise(rng, 256, 256, (20, 18)) + 0.6 * noise(rng, 256, 256, (30, 70))
                for _ in range(3)
            ]
        )
        self.folds = self.gl.texture(
            (256, 256), 3, (128 + 32 * folds).clip(0, 255).astype(np.uint8)
        )
        self.folds.use(1)
        self.body_program["folds"] = 1
        self.targets: dict[tuple[int, int], moderngl.Framebuffer] = {}
        self.room: moderngl.VertexArray | None = None

    def set_room(self, room: Room) -> None:
        scales = np.random.default_rng(len(room.solids)).uniform(0.25, 1.2, MATERIALS)
        material = np.concatenate([np.full(len(mesh.vertices), k) for mesh, k in room.solids])
        attributes = np.c_[
            material, scales[material], np.zeros((len(material), 2)), np.ones(len(material))
        ]
        self.room = self._upload(
            self.room_program, joined([mesh for mesh, _ in room.solids]), attributes
        )
        self.materials = self.gl.texture_array((TILE, TILE, MATERIALS), 3, room.materials)

    def draw(self, camera: Camera, lighting: Lighting, people: Sequence[tuple[Body, Mesh]]) -> View:
        size = (camera.width, camera.height)
        if size not in self.targets:
            self.targets[size] = self.gl.framebuffer(
                self.gl.texture(size, 4), self.gl.depth_texture(size)
            )
        target = self.targets[size]
        target.use()
        target.clear()
        for program in (self.room_program, self.body_program):
            program["project"].write(camera.projection().T.astype("f4").tobytes())
            program["lamp"] = lighting.lamp
            program["sun"] = lighting.sun
            program["strength"] = lighting.strength
        self.body_program["crease"] = lighting.crease
        if self.room:
            self.materials.use(0)
            self.room.render()
        for number, (body, mesh) in enumerate(people, 1):
            outfit = self.gl.texture(body.outfit.texture.shape[1::-1], 4, body.outfit.texture)
            outfit.use(0)
            self.body_program["label"] = 4 * number
            self._upload(self.body_program, mesh, body.wrap).render()
        rgba = np.frombuffer(target.read(components=4), np.uint8).reshape(*size[::-1], 4)
        z = np.frombuffer(target.depth_attachment.read(), np.float32).reshape(size[::-1])
        return View(
            rgba[..., :3].copy(),
            FAR * NEAR / (FAR - z * (FAR - NEAR)),
            rgba[..., 3] >> 2,
            rgba[..., 3] & 3,
        )

    def _upload(
        self, program: moderngl.Program, mesh: Mesh, attributes: np.ndarray
    ) -> moderngl.VertexArray:
        vertices = self.gl.buffer(
            np.c_[mesh.vertices, mesh.normals(), attributes].astype("f4", order="C")
        )
        faces = self.gl.buffer(mesh.faces.astype("i4", order="C"))
        return self.gl.vertex_array(
            program, [(vertices, "3f 3f 4f 1f", "position", "normal", "wrap", "arm")], faces
        )
