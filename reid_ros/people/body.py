"""One person in one frame: their box, their silhouette, and their position and height."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot, isnan, nan

import cv2
import numpy as np

from reid_ros.camera.floor import Floor
from reid_ros.camera.scene import Scene, Window
from reid_ros.people.detection import Detection
from reid_ros.people.segmentation import Segmenter, Silhouette, middle

# Metres.
HALF_TORSO = 0.16  # from the surface that is seen to the centre, between a front and a side view
TORSO_BAND = (0.35, 0.72)  # below the top of the head
HEAD_BAND = 0.14  # likewise
HEAD_WIDTH = (0.11, 0.34)  # with hair or a hat, from any side
HEIGHTS = (0.8, 2.3)  # of people who stand
USUAL_HEIGHT = 1.72
SHORTEST_ADULT = 1.45
HIGHEST_SHOULDER = 1.65

ROUNDED = 0.6  # of a head's width, under which its topmost row stays
RIM = 0.1  # of the image's width, within which a depth camera's view can end
LEVEL_CAMERA = Floor(np.array([0.0, -1.0, 0.0]), nan)


@dataclass
class Body:
    """Boxes are in the view's image. What is not measured is None or NaN."""

    box: np.ndarray
    score: float
    silhouette: Silhouette | None = None
    distance: float = nan
    outline: np.ndarray | None = None  # the silhouette's own box
    position: np.ndarray | None = None  # of the torso, in the frame in which positions are given
    height: float = nan
    border_height: float = nan  # metres from their top to the bottom of the image


def measure_all(
    scene: Scene,
    floor: Floor | None,
    detections: Sequence[Detection],
    segment: Segmenter,
    others: Sequence[Body] = (),
) -> list[Body]:
    """A body for each detection. `others`, and then nearer people, claim their cells first."""
    bodies = [Body(detection.box, detection.score) for detection in detections]
    if scene.frame.depth is None:
        return bodies
    claimed = [body.silhouette for body in others if body.silhouette]
    # Without a distance, whoever stands lower in the image is nearer.
    nearness = [-each.box[3] if isnan(each.distance) else each.distance for each in detections]
    for index in sorted(range(len(detections)), key=nearness.__getitem__):
        detection = detections[index]
        box = detection.box * scene.scale
        if silhouette := segment(scene, floor, box, detection.distance, claimed):
            claimed.append(silhouette)
            bodies[index] = _measured(scene, floor, detection, silhouette)
    return bodies


def _measured(
    scene: Scene, floor: Floor | None, detection: Detection, silhouette: Silhouette
) -> Body:
    rows, columns = silhouette.window
    left, top, width, height = cv2.boundingRect(silhouette.mask.view(np.uint8))
    left += columns.start
    top += rows.start
    outline = np.array([left, top, left + width, top + height]) / scene.scale
    body = Body(
        detection.box,
        detection.score,
        silhouette,
        distance=silhouette.distance,
        outline=outline,
        border_height=(scene.size[1] - top) * silhouette.distance / scene.lens.fy,
    )
    # Every other column is plenty.
    area = (rows, slice(columns.start, columns.stop, 2))
    mask = silhouette.mask[:, ::2]
    levels = scene.along((floor or LEVEL_CAMERA).up, area)
    heights = levels[mask]
    if len(heights) < 2 or not scene.frame.intrinsics:
        return body
    heights.partition(-2)
    crown = float(heights[-2])
    if floor and _shows_head(scene, detection, silhouette, top):
        cell = silhouette.distance / scene.lens.fy  # metres
        tall = crown + floor.height + cell / 2
        shoulder = tall < HIGHEST_SHOULDER and _runs_off_a_side(scene, detection, silhouette, top)
        stands = not shoulder and _stands(detection, tall, width * cell)
        if stands and _is_head(scene, area, mask, crown - levels):
            body.height = tall
    elif floor:
        crown = max(crown, USUAL_HEIGHT - floor.height)
    torso = mask & (levels < crown - TORSO_BAND[0]) & (levels > crown - TORSO_BAND[1])
    hidden = np.count_nonzero(torso) < 0.05 * len(heights)
    body.position = _centre(scene, area, mask if hidden else torso)
    return body


def _shows_head(scene: Scene, detection: Detection, silhouette: Silhouette, top: int) -> bool:
    """Whether the silhouette, which begins in row `top`, has the top of a head that is in view."""
    box_top = detection.box[1] * scene.scale[1]
    if min(top, box_top) <= 1 + scene.view.limits(detection.box)[1] * scene.scale[1]:
        return False
    cell = silhouette.distance / scene.lens.fy
    short_by = (top - box_top) * cell
    rows, columns = silhouette.window
    head = silhouette.mask[top - rows.start :][: round(HEAD_BAND / cell) + 1]
    if scene.depth[top - 2, columns][head[0]].any():
        return bool(short_by < HEAD_BAND)
    # With no depth above it, the head may be cut off where the depth camera's view ends.
    widths = head.sum(1)
    cut_off = (
        not scene.depth[: top - 1, columns][:, head[0]].any() and widths[0] > ROUNDED * widths.max()
    )
    return bool(short_by < HEAD_BAND and not cut_off)


def _runs_off_a_side(scene: Scene, detection: Detection, silhouette: Silhouette, top: int) -> bool:
    """Whether depth ends right beside the silhouette's top, as it does for someone half in view."""
    rows, columns = silhouette.window
    first, _, last, _ = (scene.view.limits(detection.box) * scene.scale).tolist()
    filled = columns.start + np.flatnonzero(silhouette.mask[top - rows.start :][:2].any(0))
    band = scene.depth[top : top + 2]
    rim = RIM * scene.size[0]
    by_left = filled[0] < first + rim and not band[:, : max(filled[0] - 1, 0)].any()
    by_right = filled[-1] > last - rim and not band[:, filled[-1] + 2 :].any()
    return bool(by_left or by_right)


def _stands(detection: Detection, tall: float, wide: float) -> bool:
    slim = tall > SHORTEST_ADULT and wide < 0.6 * tall
    upright = slim if isnan(detection.upright) else detection.upright > 0.6
    return upright and HEIGHTS[0] < tall < HEIGHTS[1]


def _is_head(scene: Scene, area: Window, mask: np.ndarray, below: np.ndarray) -> bool:
    """Whether the top is as wide as a head, and over the torso. A hand or a box is neither."""
    view = scene.view
    depth = scene.depth[area]
    distance = middle(depth[mask])
    if view.curved:
        across = np.broadcast_to(distance * np.arcsin(view.x[area[1]]), depth.shape)
    else:
        across = depth * view.x[area[1]]
    head = across[mask & (below < HEAD_BAND)]
    torso = across[mask & (below > TORSO_BAND[0]) & (below < 2 * TORSO_BAND[1])]
    if not len(torso):
        return True
    # The mask has every other column, so a width is short by about two cells.
    width = head.max() - head.min() + 2 * distance / scene.lens.fx
    aside = abs(middle(head) - middle(torso))
    return bool(HEAD_WIDTH[0] < width < HEAD_WIDTH[1] and aside < HEAD_WIDTH[1] / 2)


def _centre(scene: Scene, area: Window, torso: np.ndarray) -> np.ndarray:
    rows, columns = area
    view = scene.view
    moments = cv2.moments(torso.view(np.uint8), binaryImage=True)
    row = rows.start + round(moments["m01"] / moments["m00"])
    column = columns.start + round(columns.step * moments["m10"] / moments["m00"])
    ray = (float(view.x[column]), float(view.y[row]), float(view.z[column]))
    reach = middle(scene.depth[area][torso]) + HALF_TORSO / hypot(*ray)
    return scene.pose[:3] @ (reach * ray[0], reach * ray[1], reach * ray[2], 1.0)
