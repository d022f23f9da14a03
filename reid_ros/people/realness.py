"""The evidence that a track is a living person, and not a coat, a poster or a screen.

Each detection adds its score, less the threshold, to the track's credit. People move and are not
flat, so both count too. Stillness only raises the bar: someone who sits quietly, and is plainly a
person, is named all the same.
"""

import numpy as np

from reid_ros.camera.change import Change
from reid_ros.camera.scene import Scene
from reid_ros.people.boxes import window

SHOWN = 0.1  # the credit from which a track is reported
NAMED = 0.25  # from which it may be named
PROVEN = 1.5  # and from which it can no longer be lost
STIRRING = 0.08  # added for a box that stirs
AT_REST = 0.12  # and taken off one that does not
RELIEF = 0.012  # metres from a plane, for each metre away, within which a surface is flat
FARTHEST_FLAT = 6.0  # metres; beyond, depth is too coarse and too far out of register to tell


def liveliness(
    scene: Scene, change: Change | None, box: np.ndarray, others: list[np.ndarray], stayed: bool
) -> float:
    """The credit for how a box looks, whatever its score.

    `stayed` is whether the track has kept to where it began: what a door uncovers changes too.
    """
    if is_flat(scene, box):
        return -PROVEN
    if not change:
        return 0.0
    stir = change.stir(scene, box, others)
    if stir < 0 or (change.steady and stayed):
        return -AT_REST
    return STIRRING * stir


def is_flat(scene: Scene, box: np.ndarray) -> bool:
    """Whether one plane fills the box. Around and on a real person there is always relief."""
    if scene.frame.depth is None:
        return False
    rows, columns = window(box * scene.scale, scene.size)
    rows = slice(rows.start, rows.stop, 1 + (rows.stop - rows.start) // 16)
    columns = slice(columns.start, columns.stop, 1 + (columns.stop - columns.start) // 12)
    depth = scene.depth[rows, columns]
    down, across = np.nonzero(depth)
    known = depth[down, across]
    if len(known) < max(0.9 * depth.size, 20) or known.min() > FARTHEST_FLAT:
        return False
    view = scene.view
    rays = np.stack([view.x[columns][across], view.y[rows][down], view.z[columns][across]], 1)
    points = rays * known[:, None].astype(float)
    # The second fit leaves out the worst fifth, such as a screen's frame.
    near = points
    for _ in range(2):
        plane = np.linalg.solve(near.T @ near + 1e-9 * np.eye(3), near.sum(0))
        errors = np.abs(points @ plane - 1)
        worst = np.sort(errors)[len(errors) * 4 // 5]
        near = points[errors <= worst]
    return bool(worst < RELIEF)
