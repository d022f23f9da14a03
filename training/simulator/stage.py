"""Scripted scenes: people who walk set paths, filmed by a Kinect, with exact labels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from reid_ros.streams.drivers import KINECT_COLOR, KINECT_DEPTH, Lens
from training.simulator.bodies import Body
from training.simulator.poses import walking
from training.simulator.renderer import Camera, Lighting, Renderer
from training.simulator.rooms import Room
from training.simulator.sensor import kinect_depth
from training.simulator.shapes import Mesh
from training.simulator.textures import Rng

STRIDE = 1.35  # metres in one gait cycle
DEPTH_OFFSET = -0.025


@dataclass
class Walk:
    """One appearance of a person, through waypoints of (seconds, x, y)."""

    person: int
    body: Body
    waypoints: Sequence[tuple[float, float, float]]

    def _at(self, times: np.ndarray) -> np.ndarray:
        when, x, y = np.array(self.waypoints).T
        return np.c_[np.interp(times, when, x), np.interp(times, when, y)]

    def posed(self, time: float) -> tuple[Mesh, np.ndarray] | None:
        start = self.waypoints[0][0]
        end = self.waypoints[-1][0]
        if not start <= time <= end:
            return None
        around = self._at(time + np.linspace(-0.3, 0.3, 7))
        speed = np.linalg.norm(around[-1] - around[0]) / 0.6
        steps = np.diff(self._at(np.linspace(start, time + 0.3, 200)), axis=0)
        lengths = np.linalg.norm(steps, axis=1)
        # Someone who has stopped faces the way that they were last going.
        dx, dy = (
            around[-1] - around[0] if speed > 0.15 else steps[np.flatnonzero(lengths > 1e-6)[-1]]
        )
        pose = walking(2 * np.pi * lengths.sum() / STRIDE, 0.33 * min(speed, 1.2))
        return self.body.posed(pose, around.mean(0), np.arctan2(dx, -dy))


@dataclass
class Shot:
    time: float
    color: np.ndarray
    depth: np.ndarray  # from the depth camera, so not registered
    # Person, x, y, w, h, 1 if clearly in view, position in the optical frame (3), height.
    labels: list[list[float]]


def through(camera: Camera, lens: Lens, scale: float, offset: float = 0.0) -> Camera:
    width, height, focal, _, cx, cy = lens
    position = camera.position + offset * camera.rotation[0]
    centre = ((cx + 0.5) * scale - 0.5, (cy + 0.5) * scale - 0.5)
    return Camera(
        position,
        round(width * scale),
        round(height * scale),
        focal * scale,
        camera.yaw,
        camera.pitch,
        camera.roll,
        centre,
    )


def film(
    rng: Rng,
    renderer: Renderer,
    room: Room,
    camera_at: Callable[[float], Camera],
    walks: Sequence[Walk],
    times: np.ndarray,
    lighting: Lighting,
    depth_scale: float = 1.0,
    roughness: float = 1.0,
    smoothing: int = 1,
) -> Iterator[Shot]:
    """Colour is drawn `smoothing` times too large and shrunk."""
    renderer.set_room(room)
    for time in times:
        present = [(walk, *posed) for walk in walks if (posed := walk.posed(time))]
        people = [(walk.body, mesh) for walk, mesh, _ in present]
        camera = camera_at(time)
        view = renderer.draw(through(camera, KINECT_COLOR, smoothing), lighting, people)
        depth_camera = through(camera, KINECT_DEPTH, depth_scale, DEPTH_OFFSET)
        depth = kinect_depth(
            rng, renderer.draw(depth_camera, lighting, people).depth, depth_camera.focal, roughness
        )
        labels = []
        owners = view.person[::smoothing, ::smoothing]
        for number, (walk, _, torso) in enumerate(present, 1):
            if (mask := owners == number).any():
                position = camera.optical(torso)
                clear = np.count_nonzero(mask) * (position[2] / KINECT_COLOR[2]) ** 2 > 0.16
                labels.append(
                    [
                        walk.person,
                        *cv2.boundingRect(mask.view(np.uint8)),
                        clear,
                        *position,
                        walk.body.height,
                    ]
                )
        yield Shot(
            float(time),
            cv2.resize(view.color, KINECT_COLOR[:2], interpolation=cv2.INTER_AREA),
            depth,
            labels,
        )
