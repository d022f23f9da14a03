"""reid-ros play"""

from pathlib import Path

import click

from reid_ros.cli.options import PATH, needs_ros, with_settings
from reid_ros.settings import Settings
from reid_ros.streams.drivers import DRIVERS


@click.command()
@click.argument("source", metavar="INPUT", type=PATH)
@click.option(
    "--as",
    "driver",
    type=click.Choice(list(DRIVERS)),
    help="Driver to imitate.  [default: camera.driver]",
)
@click.option("--loop", is_flag=True, help="Start again at the end; the stamps jump back.")
@click.option("--rate", type=click.FloatRange(0.01, 1000), default=1.0, help="Times real speed.")
@click.option(
    "--wait", type=click.FloatRange(0), default=5.0, help="Seconds to wait for a subscriber first."
)
@click.option("--namespace", default="", help="Namespace for the topics.")
@with_settings
def play(
    source: Path,
    driver: str | None,
    loop: bool,
    rate: float,
    wait: float,
    namespace: str,
    settings: Settings,
) -> None:
    """Publish a recording over DDS as a camera driver would."""
    from reid_ros.recordings.reading import open_recording

    recording = open_recording(source, settings.camera)
    with needs_ros("play"):
        from reid_ros.ros.player import play_recording
    imitated = DRIVERS.get(driver or settings.camera.driver, DRIVERS["kinect_ros2"])
    play_recording(recording, imitated, loop=loop, rate=rate, wait=wait, namespace=namespace)
