"""One person in one frame: their box, their silhouette, and what depth says of their position and height."""

from dataclasses import dataclass, field
from math import hypot, isnan, nan

import cv2
import numpy as np

from reid_ros.camera.scene import Scene
from reid_ros.people.detection import Detection
from reid_ros.people.segmentation import Segmenter, Silhouette, middle

HALF_TORSO = 0.16  # metres from the surface that the camera sees to the centre, between a front and a side view
TORSO_BAND = (0.35, 0.72)  # metres below the top of the head
HEAD_BAND = 0.14  # likewise
HEAD_WIDTH = (0.11, 0.34)  # metres, with hair or a hat, from any side
UPRIGHT_CAMERA = np.array([0.0, -1.0, 0.0])


@dataclass
class Body:
    box: np.ndarray
    score: float
    silhouette: Silhouette | None = None
    distance: float = nan
    outline: np.ndarray | None = None  # the silhouette's own box, in the colour image
    position: np.ndarray = field(default_factory=lambda: np.full(3, nan))  # optical frame
    height: float = nan
    border_height: float = nan  # metres from the top of the person to the bottom of the image, at their distance


def measure_all(scene: Scene, detections: list[Detection], segment: Segmenter, taken: np.ndarray) -> list[Body]:
    """Nearer people claim their pixels in `taken` first."""
    bodies = [Body(detection.box, detection.score) for detection in detections]
    if scene.frame.depth is None:
        return bodies
    nearness = [-d.box[3] if isnan(d.distance) else d.distance for d in detections]
    for index in np.argsort(nearness, kind="stable"):
        body, detection = bodies[index], detections[index]
        if silhouette := segment(scene, body.box * scene.scale, detection.distance, taken):
            taken[silhouette.window] |= silhouette.mask
            _measure(scene, body, silhouette, detection.upright)
    return bodies


def _measure(scene: Scene, body: Body, silhouette: Silhouette, upright: float) -> None:
    (rows, columns), mask, floor = silhouette.window, silhouette.mask, scene.floor
    x, y, w, h = cv2.boundingRect(mask.view(np.uint8))
    x, y = x + columns.start, y + rows.start
    body.silhouette, body.distance = silhouette, silhouette.distance
    body.outline = np.array([x, y, x + w, y + h]) / scene.scale
    body.border_height = (scene.size[1] - y) * body.distance / scene.lens.fy
    if not scene.frame.intrinsics:
        return
    # Every other column is plenty.
    area, mask = (rows, slice(columns.start, columns.stop, 2)), mask[:, ::2]
    levels = scene.along(floor.up if floor else UPRIGHT_CAMERA, area)
    heights = levels[mask]
    if len(heights) < 2:
        return
    crown = float(np.partition(heights, -2)[-2])
    metres = body.distance / scene.lens.fy  # in one grid pixel
    top = body.box[1] * scene.scale[1]
    # The depth camera sees less than the colour camera, so a head can be in one image and not the other.
    head_seen = y > 1 and top > 1 and (y - top) * metres < (0.14 if scene.depth[y - 2].any() else 0.04)
    if floor and head_seen:
        tall = crown + floor.height + metres / 2
        slim = tall > 1.45 and w * metres < 0.6 * tall
        standing = slim if isnan(upright) else upright > 0.6
        if standing and 0.8 < tall < 2.3 and _head_on_top(scene, area, mask, crown - levels):
            body.height = tall
    elif floor:
        crown = max(crown, 1.72 - floor.height)
    torso = mask & (levels < crown - TORSO_BAND[0]) & (levels > crown - TORSO_BAND[1])
    if np.count_nonzero(torso) < 0.05 * len(heights):
        torso = mask
    (across, down), count = scene.rays, np.count_nonzero(torso)
    ray = np.array([torso.sum(0) @ across[area[1]] / count, torso.sum(1) @ down[rows] / count, 1.0])
    body.position = ray * (middle(scene.depth[area][torso]) + HALF_TORSO / hypot(*ray))


def _head_on_top(scene: Scene, area: tuple[slice, slice], mask: np.ndarray, below: np.ndarray) -> bool:
    """Whether the top of a silhouette is as wide as a head, and over the torso. A hand or a carried box is neither."""
    across = scene.depth[area] * scene.rays[0][area[1]]
    head = across[mask & (below < HEAD_BAND)]
    torso = across[mask & (below > TORSO_BAND[0]) & (below < 2 * TORSO_BAND[1])]
    if not len(torso):
        return True
    # The mask has every other column, so a width is short by about two pixels.
    width = np.ptp(head) + 2 * middle(scene.depth[area][mask]) / scene.lens.fx
    return HEAD_WIDTH[0] < width < HEAD_WIDTH[1] and abs(middle(head) - middle(torso)) < HEAD_WIDTH[1] / 2
