"""The reid-ros command."""

import logging
import os
import signal
import sys

import click

from reid_ros.cli.calibrate import calibrate
from reid_ros.cli.doctor import doctor
from reid_ros.cli.evaluate_passes import passes
from reid_ros.cli.evaluate_ranking import ranking
from reid_ros.cli.evaluate_tracking import tracking
from reid_ros.cli.evaluate_visits import visits as evaluate_visits
from reid_ros.cli.gallery import gallery
from reid_ros.cli.play import play
from reid_ros.cli.replay import replay
from reid_ros.cli.visits import visits
from reid_ros.errors import InputError
from reid_ros.models.threads import limit_library_threads


@click.group(commands=[tracking, passes, evaluate_visits, ranking])
def evaluate() -> None:
    """Score a method on labelled data."""


@click.group(
    commands=[replay, play, visits, evaluate, calibrate, gallery, doctor],
    context_settings={"help_option_names": ["-h", "--help"]},
)
def cli() -> None:
    """Recognise people in recordings, and look after the reid node."""


def main() -> None:
    """Turns whatever a user can cause into one line and an exit status."""
    limit_library_threads()
    # Errors are reported here, in one line; OpenCV and FFmpeg would add their own.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    logging.basicConfig(format="%(levelname)s: %(message)s")
    logging.addLevelName(logging.WARNING, "warning")
    # Leaving by an exception closes the gallery and the outputs, and removes what was unpacked.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        cli(prog_name="reid-ros", standalone_mode=False)
    except click.Abort:
        sys.exit(130)
    except click.ClickException as error:
        message = error.format_message()
        click.echo(message if message.startswith("Usage:") else f"error: {message}", err=True)
        sys.exit(error.exit_code)
    except InputError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(
            f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}"
        )
