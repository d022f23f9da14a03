"""Dressed, posable bodies, shaped by the Anny body model."""

from functools import cache

import anny
import numpy as np
import torch
from scipy import sparse

from training.simulator import outfits
from training.simulator.outfits import Outfit
from training.simulator.poses import Limb, Pose, walking
from training.simulator.shapes import Mesh, ball, joined, lathe, turn
from training.simulator.textures import Rng

# Each segment moves rigidly about its first bone; the bones below it in Anny's rig go with it.
SEGMENTS = ["root", "spine03", "neck02"] + [
    f"{bone}.{side}"
    for side in "LR"
    for bone in ("upperarm01", "lowerarm01", "upperleg01", "lowerleg01", "foot")
]
PARENTS = [0, 0, 1, 1, 3, 0, 5, 6, 1, 8, 0, 10, 11]
HIPS = 0
CHEST = 1
HEAD = 2
ARMS = (3, 8)
LEGS = (5, 10)


class Template:
    """What all bodies share: the mesh, the skinning weights and the texture coordinates."""

    def __init__(self) -> None:
        self.model = anny.Anny(topology="notoes_collapse10pc")
        labels = self.model.bone_labels
        self.bones = [labels.index(name) for name in [*SEGMENTS, "wrist.L", "wrist.R"]]
        self.faces = self.model.faces.numpy()
        segment = [0] * len(labels)
        for bone, name in enumerate(labels):
            segment[bone] = (
                SEGMENTS.index(name) if name in SEGMENTS else segment[self.model.bone_parents[bone]]
            )
        one_hot = np.eye(len(SEGMENTS))[segment][self.model.vertex_bone_indices.numpy()]
        self.weights = (one_hot * self.model.vertex_bone_weights.numpy()[..., None]).sum(1)
        edges = self.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
        neighbours = sparse.csr_matrix((np.ones(len(edges)), tuple(edges.T)))
        self.smooth = sparse.diags(1 / np.asarray(neighbours.sum(1)).ravel()) @ neighbours
        self.wrap = self._wrap(*self.shape(gender=0.5, age=0.8, height=0.45))

    def shape(self, **phenotype: float) -> tuple[np.ndarray, np.ndarray]:
        """Rest vertices and joints of a body one unit tall, standing on z = 0."""
        with torch.no_grad():
            body = self.model(phenotype_kwargs=phenotype)
        vertices = body["rest_vertices"][0].numpy()
        joints = body["rest_bone_heads"][0].numpy()[self.bones]
        sole = np.array([0, 0, vertices[:, 2].min()])
        tall = np.ptp(vertices[:, 2])
        return (vertices - sole) / tall, (joints - sole) / tall

    def _wrap(self, vertices: np.ndarray, joints: np.ndarray) -> np.ndarray:
        """For each vertex.

        Direction around its limb (2), level on the body, distance down the arm, share of arm.
        """
        x, y, level = vertices.T
        hip = joints[LEGS[0]]
        ankle = joints[LEGS[0] + 2]
        axis = np.interp(level, [0, hip[2] - 0.08, hip[2] - 0.02], [ankle[0], hip[0], 0]) * np.sign(
            x
        )
        around = np.c_[x - axis, np.interp(level, [0.8, 0.9], [-0.012, -0.025]) - y]
        shoulder = joints[ARMS[0]]
        wrist = joints[-2]
        down_arm = (
            (np.c_[np.abs(x), y, level] - shoulder)
            @ (wrist - shoulder)
            / np.sum((wrist - shoulder) ** 2)
        )
        arm = self.weights[:, [3, 4, 8, 9]].sum(1)
        return np.c_[around, level, (0.05 + 0.45 * down_arm).clip(0.01, 0.65), arm]


template = cache(Template)


class Body:
    """One person. The `height` attribute is to the top of the head, standing straight in shoes."""

    def __init__(self, rng: Rng, height: float, female: bool, outfit: Outfit) -> None:
        base = template()
        vertices, joints = base.shape(
            gender=rng.uniform(0.75, 1) if female else rng.uniform(0, 0.25),
            age=rng.uniform(0.62, 1) if height > 1.45 else rng.uniform(0.25, 0.45),
            muscle=rng.uniform(0.2, 0.7),
            weight=rng.uniform(0.3, 1),
            height=rng.uniform(0.25, 0.5),
        )
        self.height = height
        self.outfit = outfit
        self.joints = joints * height
        self.weights = base.weights
        self.wrap = base.wrap
        self.rest = self._clothed(rng, Mesh(vertices * height, base.faces))
        self._accessorise(rng)
        self.height = float(self.posed(walking(0, 0), np.zeros(2), 0)[0].vertices[:, 2].max())

    def _clothed(self, rng: Rng, skin: Mesh) -> Mesh:
        """Cloth hides the muscles and stands off the skin."""
        outfit = self.outfit
        (level, down_arm, arm) = self.wrap[:, 2:].T
        top = np.where(
            arm > 0.5, down_arm < outfit.sleeve, (level > outfit.hem) & (level < outfits.NECK)
        )
        trousers = (arm <= 0.5) & (level <= outfit.hem) & (level > outfit.cuff)
        covered = (top | trousers)[:, None]
        smoothed = Mesh(
            skin.vertices + 0.6 * covered * (template().smooth @ skin.vertices - skin.vertices),
            skin.faces,
        )
        gap = top * (outfit.looseness + 0.008) * (1 - 0.3 * arm) + trousers * rng.uniform(
            0.008, 0.024
        )
        gap = gap * rng.normal(1, 0.15, len(gap)) + 0.008 * (level < 0.05)
        return Mesh(smoothed.vertices + gap[:, None] * smoothed.normals(), skin.faces)

    def _accessorise(self, rng: Rng) -> None:
        h = self.height
        outfit = self.outfit
        if outfit.backpack:
            size = (rng.uniform(0.26, 0.34), rng.uniform(0.14, 0.24), rng.uniform(0.36, 0.48))
            self.attach(ball(0.6).placed(size, (0, 0.16, 0.7 * h)), outfits.BAG_ROW, {CHEST: 1})
        if outfit.long_hair:
            length = rng.uniform(0.22, 0.42)
            hair = ball(0.8).placed((0.2, 0.17, length), (0, 0.015, h - length / 2 - 0.005))
            self.attach(hair, outfits.HAIR_ROW, {HEAD: 0.75, CHEST: 0.25})
        if outfit.skirt:
            waist = self.rest.vertices[
                (np.abs(self.wrap[: len(template().wrap), 2] - 0.5) < 0.04).nonzero()
            ]
            width = np.abs(waist[np.abs(waist[:, 0]) < 0.16 * h, 0]).max()
            cone = lathe(
                np.array([rng.uniform(1.1, 1.4), 1.1, 1.02, 0.8]),
                np.linspace(outfit.skirt, 0.59, 4),
            )
            skirt = cone.placed((width, 0.85 * width, h), (0, -0.02, 0))
            follow = np.repeat([0.9, 0.7, 0.3, 0], 12)
            left = (0.5 + skirt.vertices[:, 0] / width).clip(0, 1)
            weights = {HIPS: 1 - follow, LEGS[0]: follow * left, LEGS[1]: follow * (1 - left)}
            self.attach(skirt, outfits.SKIRT_ROW, weights)

    def attach(self, mesh: Mesh, row: float, follows: dict, span: float = 0.07) -> None:
        """Adds a solid that is coloured by a band of the texture, and moves with segments."""
        x, y, z = (mesh.vertices - mesh.vertices.mean(0)).T
        weights = np.zeros((len(x), len(SEGMENTS)))
        for segment, weight in follows.items():
            weights[:, segment] = weight
        self.rest = joined([self.rest, mesh])
        self.weights = np.r_[self.weights, weights]
        self.wrap = np.r_[self.wrap, np.c_[x, -y, z, row + span * z / np.ptp(z), np.ones(len(x))]]

    def posed(self, pose: Pose, at: np.ndarray, heading: float) -> tuple[Mesh, np.ndarray]:
        """The mesh standing on the floor with its hips over `at` (x, y), and the torso's centre.

        Heading 0 faces -y.
        """
        joints = self.joints
        rotations = np.tile(np.eye(3), (len(SEGMENTS), 1, 1))
        rotations[[HIPS, CHEST, HEAD]] = pose.hips, pose.chest, pose.chest @ pose.head
        for side, (arm, leg) in enumerate(zip(ARMS, LEGS, strict=True)):
            rotations[arm : arm + 2] = pose.chest @ _aim(
                joints[[arm, arm + 1, side - 2]], pose.arms[side], side
            )
            rotations[leg : leg + 2] = _aim(joints[leg : leg + 3], pose.legs[side], side)
            rotations[leg + 2] = turn(0, -0.5 * pose.legs[side][2])
        moved = joints[: len(SEGMENTS)].copy()
        for segment, parent in list(enumerate(PARENTS))[1:]:
            moved[segment] = moved[parent] + rotations[parent] @ (joints[segment] - joints[parent])
        shifts = moved - np.einsum("sij,sj->si", rotations, joints[: len(SEGMENTS)])
        blend = (self.weights @ rotations.reshape(-1, 9)).reshape(-1, 3, 3)
        vertices = np.einsum("vij,vj->vi", blend, self.rest.vertices) + self.weights @ shifts
        place = np.array([*at, -vertices[:, 2].min()])
        spin = turn(heading)
        torso = rotations[CHEST] @ [0, -0.02, 0.69 * self.height] + shifts[CHEST]
        return Mesh(vertices @ spin.T + place, self.rest.faces), spin @ torso + place


def _aim(joints: np.ndarray, limb: Limb, side: int) -> np.ndarray:
    """Rotations that point a limb's two halves as asked.

    The lower half inherits the upper's twist.
    """
    rotations = [np.eye(3)]
    for rest, (forward, out) in zip(np.diff(joints, axis=0), (limb[:2], limb[2:]), strict=True):
        a = rotations[-1] @ rest / np.linalg.norm(rest)
        b = np.array(
            [
                (1 - 2 * side) * np.sin(out),
                -np.sin(forward) * np.cos(out),
                -np.cos(forward) * np.cos(out),
            ]
        )
        skew = np.outer(b, a) - np.outer(a, b)
        rotations.append((np.eye(3) + skew + skew @ skew / (1.0001 + a @ b)) @ rotations[-1])
    return np.array(rotations[1:])


def random_body(rng: Rng, photos: list[np.ndarray], model: np.ndarray | None = None) -> Body:
    female = rng.random() < 0.42
    height = (
        rng.uniform(1.05, 1.45)
        if rng.random() < 0.04
        else rng.normal(1.65 if female else 1.78, 0.075)
    )
    return Body(rng, height, female, outfits.random_outfit(rng, female, photos, model=model))
