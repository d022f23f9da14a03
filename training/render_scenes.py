"""Renders labelled colour and depth scenes for the detector.

python -m training.render_scenes PHOTOS OUT
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from tqdm import trange

from training.garments import coat_rack, load_wardrobe
from training.photos import backgrounds, cutouts, load_photos
from training.simulator.bodies import Body, random_body
from training.simulator.extras import add_extras
from training.simulator.poses import random_pose
from training.simulator.renderer import Camera, Lighting, Renderer, View
from training.simulator.rooms import Room, empty_room, random_room
from training.simulator.sensor import kinect_depth
from training.simulator.shapes import Mesh
from training.simulator.textures import Rng, noise

WIDTH = 320
HEIGHT = 240
MOST = 12
NOBODY = 63  # the number of a relief that gets no label
POSTURES = {
    "walking": 0.3,
    "standing": 0.14,
    "handling": 0.12,
    "seated": 0.35,
    "bending": 0.07,
    "crouching": 0.02,
}
# A label is x1, y1, x2, y2, metres away, upright with the head in view, and weight (0 for a sliver,
# to be ignored).
SCENE = np.dtype(
    [
        ("color", "u1", (HEIGHT, WIDTH, 3)),
        ("depth", "u2", (HEIGHT, WIDTH)),
        ("labels", "f4", (MOST, 7)),
    ]
)


def random_camera(rng: Rng, room: Room) -> Camera:
    high = rng.choice(
        [rng.uniform(0.3, 0.9), rng.uniform(0.9, 1.7), rng.uniform(1.9, 2.7)], p=[0.25, 0.45, 0.3]
    )
    pitch = np.arctan2(high - rng.uniform(0.5, 1.3), rng.uniform(1.4, 4)) + rng.normal(0, 0.08)
    if high < 0.9 and rng.random() < 0.6:  # a low robot's camera is level, and sees legs
        pitch = rng.normal(0.05, 0.1)
    position = np.array([rng.uniform(-0.35, 0.35) * room.width, rng.uniform(-0.3, 0.6), high])
    # The closer look sees a room as a lens of twice the length would.
    focal = WIDTH * (
        rng.uniform(0.72, 0.9) * rng.choice([1, 1, 2])
        if rng.random() < 0.8
        else rng.uniform(0.47, 0.72)
    )
    yaw = np.arctan2(position[0], room.length) + rng.normal(0, 0.25)
    if room.pieces and rng.random() < 0.35:  # a robot comes close to things
        ahead = rng.uniform(0.8, 3) * np.array([-np.sin(yaw), np.cos(yaw)])
        spot = room.pieces[rng.integers(len(room.pieces))] - ahead + rng.normal(0, 0.2, 2)
        position[:2] = spot if room.is_free(spot, 0.5) else position[:2]
    return Camera(position, WIDTH, HEIGHT, focal, yaw, pitch, rng.normal(0, 0.04))


def populate(
    rng: Rng, room: Room, camera: Camera, bodies: list[Body]
) -> list[tuple[Body, Mesh, bool]]:
    """People in view, often in a huddle or a queue."""
    people: list[tuple[Body, Mesh, bool]] = []
    spots = [camera.position[:2]]
    wanted = rng.choice([0, 1, 2, 3, 4, 6, 9], p=[0.06, 0.12, 0.16, 0.18, 0.18, 0.16, 0.14])
    farthest = np.log(room.length) - (0.9 if rng.random() < 0.25 else 0)
    for _ in range(4 * wanted):
        kind = rng.choice(list(POSTURES), p=list(POSTURES.values()))
        bearing = camera.yaw + rng.uniform(-1.1, 1.1) * np.arctan(WIDTH / 2 / camera.focal)
        spot = spots[0] + np.exp(rng.uniform(-0.4, farthest)) * np.array(
            [-np.sin(bearing), np.cos(bearing)]
        )
        heading = rng.uniform(0, 2 * np.pi)
        if kind == "seated" and room.seats:
            spot, heading = min(room.seats, key=lambda seat: np.linalg.norm(seat[0] - spot))
        elif kind == "handling" and room.pieces:
            # Right against a piece of furniture, which depth must not take for a part of them.
            piece = min(room.pieces, key=lambda at: np.linalg.norm(at - spot))
            spot = piece - rng.uniform(0.4, 0.65) * np.array([np.sin(heading), -np.cos(heading)])
            if not room.is_free(spot, 0.15):
                continue
        else:
            if len(spots) > 1 and rng.random() < 0.4:
                spot = spots[-1] + rng.normal(0, (0.45, 0.8))
            if kind == "seated" or not room.is_free(spot):
                continue
        if np.linalg.norm(spots - spot, axis=1).min() > 0.48 and len(people) < wanted:
            body = bodies[rng.integers(len(bodies))]
            pose = random_pose(rng, kind)
            people.append((body, body.posed(pose, spot, heading)[0], pose.upright))
            spots.append(spot)
    return people


def paste(rng: Rng, view: View, camera: Camera, cutout: np.ndarray, number: int) -> None:
    """Puts a photograph in the scene as a relief, or with number 0 as a flat poster."""
    tall = np.clip(0.62 * len(cutout) / cutout.shape[1], 0.8, 1.8)
    bearing = camera.yaw + rng.uniform(-0.5, 0.5)
    reach = rng.uniform(1.2, 5)
    top = np.r_[camera.position[:2] + reach * np.array([-np.sin(bearing), np.cos(bearing)]), tall]
    x, y, z = camera.optical(top)
    scale = camera.focal * tall / z / len(cutout) * (1 if number else 0.6)
    left = WIDTH / 2 + camera.focal * x / z - scale * cutout.shape[1] / 2
    layer = cv2.warpAffine(
        cutout,
        np.array([[scale, 0, left], [0, scale, HEIGHT / 2 + camera.focal * y / z]]),
        (WIDTH, HEIGHT),
    )
    shape = layer[..., 3] > 127
    if number:
        inset = cv2.distanceTransform(shape.astype(np.uint8), cv2.DIST_L2, 3) * z / camera.focal
        relief = z - 0.35 * np.sqrt(inset) + 0.025 * noise(rng, WIDTH, HEIGHT, (16, 12))[..., 0]
        shape &= relief < view.depth
        view.depth[shape] = relief[shape]
        view.person[shape] = number
    else:
        shape &= view.person == 0
    view.color[shape] = layer[..., :3][shape]


def label(
    view: View, camera: Camera, number: int, mesh: Mesh | None, upright: bool
) -> list[float] | None:
    mask = view.person == number
    pixels = np.count_nonzero(mask)
    if pixels < 12:
        return None
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(
        cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2)))
    )
    # A shoe that shows beside an armchair must not put the whole chair in the box.
    large = np.r_[False, stats[1:, cv2.CC_STAT_AREA] > 0.15 * pixels]
    x, y, w, h = cv2.boundingRect(large[pieces].view(np.uint8))
    if not w:
        return None
    distance = float(np.median(view.depth[mask]))
    standing = np.nan
    if mesh:
        crown = camera.optical(mesh.vertices[mesh.vertices[:, 2].argmax()])
        standing = (
            upright
            and y > 1
            and abs(HEIGHT / 2 + camera.focal * crown[1] / crown[2] - y) < 0.08 * h + 2
        )
    clear = (
        pixels * (distance / camera.focal) ** 2 > 0.06
        and h >= 16
        and w >= 7
        and pixels > 0.15 * w * h
    )
    # An opening with an even kernel moves the mask half a pixel right and down.
    return [x - 0.5, y - 0.5, x + w - 0.5, y + h - 0.5, distance, standing, clear]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("out", type=Path, help="a .npy file")
    parser.add_argument("--count", type=int, default=12000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    renderer = Renderer()
    photos = load_photos(args.photos)
    textures = backgrounds(photos)
    real_people = cutouts(photos)
    wardrobe = load_wardrobe(args.photos)
    bodies = [add_extras(rng, random_body(rng, textures), textures) for _ in range(30)]
    scenes = np.lib.format.open_memmap(args.out, "w+", SCENE, (args.count,))
    for index in trange(args.count, mininterval=20):
        if index % 5 == 0:
            hall = rng.random() < 0.2
            room = (
                empty_room(rng, 16, rng.uniform(12, 22), textures)
                if hall
                else random_room(rng, textures)
            )
            renderer.set_room(room)
        if index % 3 == 0:
            body = random_body(rng, textures)
            if index % 2:
                wardrobe.dress(rng, body.outfit)
            bodies[rng.integers(len(bodies))] = add_extras(rng, body, textures)
        camera = random_camera(rng, room)
        people = populate(rng, room, camera, bodies)
        view = renderer.draw(
            camera, Lighting.random(rng), [(body, mesh) for body, mesh, _ in people]
        )
        subjects: list[tuple[Mesh | None, bool]] = [(mesh, upright) for _, mesh, upright in people]
        poster = rng.random() < 0.08
        if poster:
            paste(rng, view, camera, real_people[rng.integers(len(real_people))], 0)
        if rng.random() < 0.3:
            paste(rng, view, camera, coat_rack(rng, wardrobe), NOBODY)
        for _ in range(rng.choice(3, p=[0.6, 0.25, 0.15])):
            subjects.append((None, False))
            paste(rng, view, camera, real_people[rng.integers(len(real_people))], len(subjects))
        labels = [
            row
            for k, subject in enumerate(subjects, 1)
            if (row := label(view, camera, k, *subject))
        ]
        scenes["color"][index] = view.color
        reach = 9.5 if poster else rng.uniform(4, 11)
        scenes["depth"][index] = kinect_depth(
            rng, view.depth, camera.focal, rng.uniform(0.3, 1.6), reach
        )
        scenes["labels"][index, : len(labels)] = np.reshape(labels, (-1, 7))
        # The last row marks scenes whose poster only depth can tell from a person.
        scenes["labels"][index, -1, -1] = -float(poster)
    scenes.flush()


if __name__ == "__main__":
    main()
