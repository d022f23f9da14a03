"""Postures: how the trunk and head turn, and where each limb points."""

from dataclasses import dataclass

import numpy as np

from training.simulator.shapes import turn
from training.simulator.textures import Rng

# (forward swing, outward swing) of the upper and the lower half of a limb, in radians from hanging
# down.
Limb = tuple[float, float, float, float]
GESTURES: dict[str, Limb] = {
    "hanging": (0.0, 0.12, 0.25, 0.05),
    "pocket": (-0.25, 0.25, 0.5, -0.2),
    "crossed": (0.35, 0.1, 1.9, -1.15),
    "holding": (0.1, 0.12, 1.6, -0.35),
    "phone": (0.6, 0.2, 2.9, -0.2),
    "hip": (-0.3, 0.7, 0.4, -0.6),
    "behind": (-0.4, 0.15, -0.5, -0.7),
    "reaching": (0.9, 0.2, 1.2, 0.0),
    "waving": (0.4, 1.1, 2.9, 0.3),
    "out": (0.1, 0.7, 0.3, 0.9),
    "raised": (2.7, 0.3, 3.0, 0.1),
}
GESTURE_ODDS = np.array([8, 2, 2.5, 3, 1, 1, 1, 2, 0.6, 0.8, 1.4])


@dataclass
class Pose:
    hips: np.ndarray
    chest: np.ndarray
    head: np.ndarray
    arms: list[Limb]
    legs: list[Limb]
    upright: bool = True


def walking(phase: float, stride: float = 0.38) -> Pose:
    """One gait cycle takes 2π of phase; a stride of 0 stands still."""
    arms = []
    legs = []
    for p in (phase, phase + np.pi):
        thigh = stride * (np.sin(p) + 0.2)
        knee = stride * (0.2 + 2.3 * max(np.cos(p + 0.5), 0) ** 2)
        swing = -0.8 * stride * np.sin(p)
        legs.append((thigh, 0.01, thigh - knee, 0.0))
        arms.append((swing, 0.14, 1.4 * swing + 0.3, 0.05))
    twist = 0.2 * stride * np.sin(phase)
    return Pose(turn(-twist), turn(twist, 0.1 * stride), turn(), arms, legs)


def jittered(rng: Rng, limb: Limb, spread: float) -> Limb:
    a, b, c, d = np.array(limb) + rng.normal(0, spread, 4) * [1, 0.4, 1, 0.4]
    return a, b, c, d


def random_pose(rng: Rng, kind: str) -> Pose:
    """`kind` is walking, standing, handling, seated, bending or crouching."""
    pose = walking(
        rng.uniform(0, 2 * np.pi),
        rng.uniform(0.2, 0.5) if kind == "walking" else rng.uniform(0, 0.12),
    )
    pose.upright = kind in ("walking", "standing")
    lean = rng.normal(0.03, 0.06)
    if kind == "seated":
        lean = rng.uniform(-0.65, 0.6)
        thigh = rng.uniform(1.35, 1.8)
        pose.legs = [(thigh, rng.uniform(0, 0.3), rng.uniform(-0.4, 0.7), 0.0) for _ in range(2)]
    elif kind == "bending":
        lean = rng.uniform(0.5, 1.4)
    elif kind == "crouching":
        lean = rng.uniform(0.3, 0.8)
        pose.legs = [(rng.uniform(1.4, 1.9), 0.25, rng.uniform(-1.0, -0.6), 0.0) for _ in range(2)]
    elif kind == "standing":
        pose.legs = [
            (a, rng.uniform(-0.02, 0.12), c, rng.uniform(-0.03, 0.1)) for a, _, c, _ in pose.legs
        ]
    if kind != "walking" or rng.random() < 0.35:
        first, second = rng.choice(list(GESTURES), 2, p=GESTURE_ODDS / GESTURE_ODDS.sum())
        pose.arms = [GESTURES[first], GESTURES[first if rng.random() < 0.55 else second]]
        # A hand over the head is the top of the box, and is not height.
        pose.upright &= GESTURES["raised"] not in pose.arms
    if kind == "handling":
        lean = rng.uniform(0, 0.35)
        pose.arms = [
            (
                rng.uniform(0.1, 1.1),
                rng.uniform(-0.5, 0.8),
                rng.uniform(0.8, 1.7),
                rng.uniform(-0.6, 0.6),
            )
        ] * 2
    if kind == "bending":
        pose.arms = [(a + 0.8 * lean, b, c + 0.6 * lean, d) for a, b, c, d in pose.arms]
    pose.arms = [jittered(rng, arm, 0.13) for arm in pose.arms]
    pose.hips = turn(0, 0.6 * lean)
    pose.chest = turn(rng.normal(0, 0.15), lean, rng.normal(0, 0.05))
    pose.head = turn(rng.normal(0, 0.4), rng.normal(0.08, 0.17))
    return pose
