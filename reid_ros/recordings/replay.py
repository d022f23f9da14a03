"""Runs the pipeline over a recording."""

from collections.abc import Generator

from reid_ros.pipeline import Pipeline
from reid_ros.recordings.progress import progress
from reid_ros.recordings.reading import read_ahead
from reid_ros.recordings.source import Recording
from reid_ros.session import Result, Session


def replay(recording: Recording, pipeline: Pipeline) -> Generator[Result, None, None]:
    """A result for each frame, and a last one, without a frame, as the tracks end."""
    session = Session(pipeline)
    try:
        for capture in progress(read_ahead(recording), recording.length, "frame"):
            yield session.frame(capture)
        yield session.end_tracks()
    finally:
        pipeline.close()
