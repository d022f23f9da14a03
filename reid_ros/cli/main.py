"""The reid-ros command."""

import logging
import os
import sys

import click

from reid_ros.cli.evaluate import evaluate
from reid_ros.cli.play import play
from reid_ros.cli.replay import replay
from reid_ros.errors import InputError
from reid_ros.threads import limit_library_threads


@click.group(commands=[replay, play, evaluate], context_settings={"help_option_names": ["-h", "--help"]})
def cli() -> None:
    """Recognise people in recordings, and look after the reid node."""


def main() -> None:
    limit_library_threads()
    # Errors are reported here, in one line; OpenCV and FFmpeg would add their own.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    logging.basicConfig(format="%(levelname)s: %(message)s")
    logging.addLevelName(logging.WARNING, "warning")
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
        sys.exit(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
