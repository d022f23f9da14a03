"""The evidence that a track is a living person, and not a coat, a poster or a screen.

Each detection adds its score, less the threshold, to the track's credit. People move and are not flat, so both count
too. Stillness only raises the bar: someone who sits quietly, and is plainly a person, is named all the same.
"""

import numpy as np

from reid_ros.camera.change import Change
from reid_ros.camera.scene import Scene
from reid_ros.people.body import Body
from reid_ros.people.boxes import window

SHOWN = 0.1  # the credit from which a track is reported
NAMED = 0.25  # from which it may be named
PROVEN = 1.5  # and from which it can no longer be lost
STIRRING = 0.08  # added for a box that stirs
AT_REST = 0.12  # and taken off one that does not
RELIEF = 0.012  # metres from a plane, for each metre away, within which a surface is flat
FARTHEST_FLAT = 6.0  # metres; beyond, depth is too coarse and too far out of register to tell


def credit(scene: Scene, change: Change, body: Body, others: list[np.ndarray], stayed: bool, threshold: float) -> float:
    """`stayed` is whether the track has kept to where it began: a thing that a door uncovers changes too."""
    if is_flat(scene, body.box):
        return -1.0
    stir = change.stir(scene, body.box, others)
    at_rest = stir < 0 or (change.steady and stayed)
    return body.score - threshold + (-AT_REST if at_rest else STIRRING if stir > 0 else 0.0)


def is_flat(scene: Scene, box: np.ndarray) -> bool:
    """Whether one plane fills the box. Around and on a real person there is always relief."""
    if scene.frame.depth is None:
        return False
    depth = scene.depth[window(box * scene.scale, scene.size)]
    depth = depth[:: 1 + len(depth) // 16, :: 1 + depth.shape[1] // 12]
    rows, columns = np.nonzero(depth)
    known = depth[rows, columns]
    if len(known) < max(0.9 * depth.size, 20) or known.min() > FARTHEST_FLAT:
        return False
    # On a plane, inverse depth is linear in the pixel's place. The second fit leaves out the frame's edge.
    places = np.stack([rows, columns, np.ones(len(rows))], 1)
    near = np.ones(len(known), bool)
    for _ in range(2):
        plane = np.linalg.lstsq(places[near], 1 / known[near], rcond=None)[0]
        errors = np.abs(known * (places @ plane) - 1)
        near = errors <= np.partition(errors, len(errors) * 4 // 5)[len(errors) * 4 // 5]
    return bool(errors[near].max() < RELIEF)
