"""What a few of a camera's frames say about how it is mounted and calibrated."""

from collections.abc import Sequence
from dataclasses import replace
from math import log, nan
from statistics import median
from typing import Any

import numpy as np

from reid_ros import methods
from reid_ros.camera.floor import Floor, FloorFinder
from reid_ros.camera.frame import Frame
from reid_ros.camera.scene import Scene, view_for
from reid_ros.people.boxes import cut_out
from reid_ros.people.detection import Detector
from reid_ros.settings import Settings

HIGHEST_MOUNT = 3.2  # metres; a floor further off is usually a ceiling, or a wrong unit
USUAL_SIZE = 1.4  # metres that a person's box spans, between someone whole and someone cut off
USUAL_DISTANCE = 3.0  # metres, of a typical pixel indoors
SIZE_SLACK = 2.3  # the factors by which those can be off under a right unit
DISTANCE_SLACK = 3.0
SURELY_A_PERSON = 0.7
UNITS = (0.0001, 0.00025, 0.001, 0.01)  # metres, that drivers are known to use


def survey(frames: Sequence[Frame], settings: Settings) -> tuple[dict[str, Any], list[str]]:
    """What was measured, and the problems in words."""
    found: dict[str, Any] = {
        "size": "{}×{}".format(*frames[-1].size) if frames else None,
        "rotation": None,
        "registered": None,
        "depth_known": nan,
        "camera_height": nan,
    }
    if not frames:
        return found, []
    bundled = Settings(runtime=settings.runtime)
    detect = methods.make_detector(bundled)
    found["rotation"] = _rotation(frames, bundled, detect)
    given = settings.camera.rotation
    roll = (found["rotation"] or 0) if given == "auto" else int(given)
    problems = []
    if found["rotation"] not in (None, roll):
        problems.append(
            f"camera.rotation is {given}, but people stand upright at {found['rotation']}"
        )
    scenes = [Scene(f, view_for(f, roll=roll)) for f in frames if f.depth is not None]
    if not scenes:
        return found, problems
    found["registered"] = not scenes[-1].frame.depth_intrinsics
    found["depth_known"] = float(np.mean(np.asarray(scenes[-1].frame.depth) > 0))
    if floor := _floor(scenes):
        found["camera_height"] = floor.height
        found["camera_pitch"] = float(np.degrees(np.arcsin(-floor.up[2])))
    problem = _depth_problem(scenes, found, _depth_error(scenes, detect, floor), settings)
    return found, [*problems, problem] if problem else problems


def _rotation(frames: Sequence[Frame], settings: Settings, detect: Detector) -> int | None:
    """None unless someone was there to show it."""
    orientation = methods.make_orientation(settings, detect)
    for second, frame in enumerate(frames):
        orientation.update(frame, None, second)
    return round(orientation.roll) if orientation.roll or orientation.settled else None


def _floor(scenes: Sequence[Scene]) -> Floor | None:
    finder = FloorFinder()
    floors = [
        finder.update(scene, now) for now, scene in enumerate(scenes) if scene.frame.intrinsics
    ]
    return next(filter(None, reversed(floors)), None)


def _depth_error(scenes: Sequence[Scene], detect: Detector, floor: Floor | None) -> float:
    """How many times too large the depths are: by people's sizes, or else by the room's."""
    sizes = [size for scene in scenes for size in _sizes(scene, detect)]
    if len(sizes) >= 3:
        error = median(sizes) / USUAL_SIZE
        return error if abs(log(error)) > log(SIZE_SLACK) else 1.0
    known = scenes[-1].depth[scenes[-1].depth > 0]
    if not len(known) or (floor and floor.height < HIGHEST_MOUNT):
        return 1.0
    error = float(np.median(known)) / USUAL_DISTANCE
    return error if error > DISTANCE_SLACK or error < DISTANCE_SLACK**-2 else 1.0


def _sizes(scene: Scene, detect: Detector) -> list[float]:
    """Of those who are found in colour alone, in metres as depth would have it."""
    sizes = []
    for person in detect(Scene(replace(scene.frame, depth=None), scene.view), SURELY_A_PERSON):
        box = person.box * scene.scale
        width, height = box[2:] - box[:2]
        torso = cut_out(scene.depth, box + np.array([width, height, -width, -height]) / 3)
        if torso.any():
            sizes.append(
                float(np.median(torso[torso > 0])) * max(height, 2 * width) / scene.lens.fy
            )
    return sizes


def _depth_problem(
    scenes: Sequence[Scene], found: dict[str, Any], error: float, settings: Settings
) -> str:
    if found["depth_known"] < 0.1:
        return (
            "depth is almost all holes: the camera may be covered, in sunlight, or too near a wall"
        )
    if not scenes[-1].frame.intrinsics:
        return ""
    if error != 1:
        present = settings.camera.depth_scale or 0.001
        unit = min(UNITS, key=lambda unit: abs(log(unit * error / present)))
        return (
            f"depth is about {error:.2g} times what it should be: "
            f"set camera.depth_scale to {unit:g}"
        )
    if np.isnan(found["camera_height"]):
        return "no floor is in view, so height will be NaN: tilt the camera down"
    if found["camera_height"] > HIGHEST_MOUNT:
        return (
            f"the floor seems {found['camera_height']:.1f} m away, which is too high a mount, or "
            "else it is the ceiling: stand in view and run this again, or set camera.rotation"
        )
    return ""
