"""What a Kinect does to perfect depth."""

import cv2
import numpy as np

from training.simulator.textures import Rng, noise

BASELINE = 0.075
DISPARITY_STEPS = 348.0  # a Kinect measures DISPARITY_STEPS / metres as a whole number


def kinect_depth(
    rng: Rng, depth: np.ndarray, focal: float, roughness: float = 1.0, reach: float = 9.0
) -> np.ndarray:
    """Millimetres, with ragged edges, shadows, steps, and holes on steep or far surfaces."""
    height, width = depth.shape
    y, x = np.indices(depth.shape, np.float32)
    cells = (width // 3, height // 3)
    wobble = roughness * width / 640
    dx, dy = (wobble * noise(rng, width, height, cells)[..., 0] for _ in range(2))
    depth = cv2.remap(depth, x + dx, y + dy, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    # A point is in shadow when one to its right lands further left in the projector's image.
    projected = x - focal * BASELINE / depth
    shadow = projected > np.minimum.accumulate(projected[:, ::-1], 1)[:, ::-1] + 0.7
    steepness = np.hypot(*np.gradient(depth)) * focal / depth
    if roughness < 1.25:  # only the worst sensors lose every outline
        steepness = cv2.erode(steepness, np.ones((3, 3)))
    speckle = noise(rng, width, height, (width // 6, height // 6))[..., 0]
    lost = (
        shadow
        | (steepness * roughness > 14 + 5 * speckle)
        | (depth > reach * (1 + 0.04 * speckle))
        | (depth < 0.45)
    )
    measured = DISPARITY_STEPS / np.round(DISPARITY_STEPS / depth + 0.35 * roughness * speckle)
    return np.where(lost, 0, 1000 * measured).astype(np.uint16)
