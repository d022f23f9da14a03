import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from reid_ros.models.threads import limit_library_threads

limit_library_threads()
# No test may talk to a robot on the same network.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def same_noise():
    """Made-up views must not depend on which tests ran before."""
    from test.views import NOISE

    NOISE.bit_generator.state = type(NOISE.bit_generator)(0).state


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the real recordings and third-party models in ../shared are not here")
    return folder


@pytest.fixture(scope="session")
def bridge():
    """The real cv_bridge: ROS's own, or else Debian's."""
    sys.path.append("/usr/lib/python3/dist-packages")
    try:
        import numpy

        if numpy.__version__ >= "2" and "REID_ROS_WHEELS" in os.environ:
            raise ImportError("Debian's cv_bridge needs NumPy 1")
        from cv_bridge import CvBridge

        made = CvBridge()
        assert made.encoding_to_dtype_with_channels("16UC1") == ("uint16", 1)
        return made
    except ImportError as error:
        if os.environ.get("REID_ROS_REQUIRE_CV_BRIDGE"):
            raise
        pytest.skip(f"cv_bridge is not usable here: {error}")
    finally:
        sys.path.pop()


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs reid-ros in this process, and returns its exit status, stdout and stderr."""
    from reid_ros.cli.main import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["reid-ros", *map(str, arguments)])
        try:
            main()
            status = 0
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return (1, out, f"{err}{status}\n") if isinstance(status, str) else (int(status), out, err)

    return run
