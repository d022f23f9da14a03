import numpy as np
import pytest

from reid_ros.camera.floor import FloorFinder
from reid_ros.camera.frame import Frame, Intrinsics, beside
from reid_ros.camera.registration import reproject
from reid_ros.camera.scene import Scene
from reid_ros.streams.drivers import KINECT_COLOR, KINECT_DEPTH

COLOR, DEPTH = Intrinsics(*KINECT_COLOR[2:]), Intrinsics(*KINECT_DEPTH[2:])


@pytest.mark.parametrize("offset", [-0.025, 0.05])
@pytest.mark.parametrize("column", [40, 320, 600])
def test_a_near_point_lands_where_the_pinhole_model_puts_it_and_hides_the_wall(column, offset):
    depth = np.full((480, 640), 6000, np.uint16)
    depth[98:103, column - 2 : column + 3] = 2000
    x, y = (column - DEPTH.cx) * 2 / DEPTH.fx + offset, (100 - DEPTH.cy) * 2 / DEPTH.fy
    found = np.argwhere(reproject(depth, DEPTH, COLOR, (640, 480), beside(offset)) == 2000).mean(0)
    assert found == pytest.approx([COLOR.fy * y / 2 + COLOR.cy, COLOR.fx * x / 2 + COLOR.cx], abs=1)


def room(height, pitch, table=False):
    y, x = np.mgrid[:480, :640]
    rise = -np.cos(pitch) * (y - COLOR.cy) / COLOR.fy - np.sin(pitch)
    ahead = np.cos(pitch) - np.sin(pitch) * (y - COLOR.cy) / COLOR.fy
    depth = np.minimum(np.where(rise < -1e-3, -height / np.minimum(rise, -1e-3), 99), 6 / ahead)
    if table:
        depth = np.where((x > 150) & (y > 250), (0.75 - height) / np.minimum(rise, -1e-3), depth)
    noisy = 1000 * depth * np.random.default_rng(0).normal(1, 0.004, depth.shape)
    return Scene(Frame(0, np.zeros((480, 640, 3), np.uint8), noisy.astype(np.uint16), COLOR))


@pytest.mark.parametrize(
    ("height", "pitch", "table"), [(0.4, -0.1, False), (1.3, 0.2, True), (2.6, 0.8, False)]
)
def test_the_floor_is_found_and_is_not_the_table(height, pitch, table):
    floor = FloorFinder().update(room(height, pitch, table), 0)
    assert (floor.height, np.arcsin(-floor.up[2])) == pytest.approx((height, pitch), abs=0.03)


def test_the_floor_follows_a_tilting_camera_and_is_given_up_when_long_unseen():
    finder = FloorFinder()
    for k in range(8):
        floor = finder.update(room(1.2, 0.1 + 0.03 * k), k / 4)
        assert np.arcsin(-floor.up[2]) == pytest.approx(0.1 + 0.03 * k, abs=0.01)
    assert finder.update(room(1.2, -0.5), 2.5) and not finder.update(room(1.2, -0.5), 9)
