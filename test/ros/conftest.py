import os
from itertools import count

import pytest

from test.scenes import ROOT

# Each of the parallel workers has domains of its own.
WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
DOMAINS = count(os.getpid())


@pytest.fixture
def robot(request, monkeypatch, tmp_path):
    pytest.importorskip("rclpy", reason="ROS is not at hand: run ./dev test")
    from test.ros.robot import Robot

    monkeypatch.setenv("ROS_DOMAIN_ID", str(20 + 20 * (WORKER % 4) + next(DOMAINS) % 20))
    # As kinect.launch.py gives the driver. The demo's test runs without it.
    if request.node.name != "test_the_demo":
        monkeypatch.setenv(
            "FASTRTPS_DEFAULT_PROFILES_FILE",
            str(ROOT / "config/fastdds_large_images_localhost.xml"),
        )
    with Robot(tmp_path) as robot:
        yield robot
