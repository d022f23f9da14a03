"""reid-ros replay"""

import logging
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import asdict
from functools import partial
from itertools import chain
from math import isnan
from pathlib import Path

import click

from reid_ros.cli.options import PATH, json_option, print_json, print_table, with_settings
from reid_ros.cli.paths import check_outputs, note_inputs
from reid_ros.errors import InputError
from reid_ros.settings import Settings


@click.command()
@click.argument("source", metavar="INPUT", type=PATH)
@click.option("--mot", type=PATH, metavar="FILE", help="Write MOTChallenge text.")
@click.option("--jsonl", type=PATH, metavar="FILE", help="Write one line of JSON a frame.")
@click.option("--video", type=PATH, metavar="FILE", help="Write an annotated video.")
@click.option("--report", type=PATH, metavar="FILE", help="Write a page that explains each decision, with thumbnails.")
@click.option("--bag-out", type=PATH, metavar="FOLDER", help="Write the identity topics as an MCAP bag.")
@click.option(
    "--gallery", type=PATH, metavar="FILE", help="Keep people in this file. A gallery.path in --params is not used."
)
@json_option
@with_settings
def replay(source: Path, gallery: Path | None, as_json: bool, settings: Settings, **outputs: Path | None) -> None:
    """Recognise people in a bag, TUM folder or video."""
    from reid_ros.identity.identifier import Identifier
    from reid_ros.outputs import writers
    from reid_ros.outputs.report import Report
    from reid_ros.outputs.summary import Summary
    from reid_ros.outputs.video_writer import VideoWriter
    from reid_ros.pipeline import Pipeline
    from reid_ros.recordings.reading import open_recording
    from reid_ros.recordings.replay import replay as run

    recording, summary = open_recording(source, settings.camera), Summary()
    # A robot's settings file names the robot's own gallery, which a recording must not change unasked.
    stored = gallery or click.get_current_context().meta["overrides"].get("gallery.path", "").strip()
    settings = settings.updated({"gallery.path": stored})
    note_inputs(stored)
    check_outputs(recording.path, *outputs.values())
    kinds: dict[str, Callable[[Path], writers.Writer]] = {
        "video": VideoWriter,
        "mot": writers.MotWriter,
        "jsonl": writers.JsonLinesWriter,
    }
    if outputs["bag_out"]:
        from reid_ros.outputs.bag_writer import BagWriter

        kinds = {"bag_out": partial(BagWriter, camera=settings.camera.name), **kinds}
    kinds["report"] = partial(Report, source=source.name, match=settings.match)
    with ExitStack() as stack:
        pipeline = Pipeline(settings)
        if isinstance(pipeline.identifier, Identifier) and pipeline.identifier.gallery.notice:
            logging.warning(pipeline.identifier.gallery.notice)
        results = stack.enter_context(closing(run(recording, pipeline)))
        first = next(results)  # a recording that cannot be read leaves earlier outputs as they were
        sinks: list[writers.Writer] = [summary]
        sinks += [stack.enter_context(closing(kind(path))) for name, kind in kinds.items() if (path := outputs[name])]
        for result in chain([first], results):
            for sink in sinks:
                sink.write(result)
    if pipeline.identifier.fault:
        raise InputError(pipeline.identifier.fault)

    people = [summary.people[person_id] for person_id in sorted(summary.people)]
    if as_json:
        counts = {"frames": summary.frames, "skipped": recording.skipped, "seconds": summary.seconds}
        print_json({**counts, "people": [asdict(seen) for seen in people]})
        return
    if people:
        print_table(
            ["person", "name", "height", "in view (s)"],
            [
                (
                    seen.person_id,
                    seen.name,
                    "-" if isnan(seen.height) else f"{seen.height:.2f} m",
                    ", ".join(f"{start:.1f}-{end:.1f}" for start, end in seen.visits),
                )
                for seen in people
            ],
        )
    count = "1 person" if len(people) == 1 else f"{len(people)} people"
    skipped = f"; {recording.skipped} could not be decoded" if recording.skipped else ""
    click.echo(f"{count} in {summary.frames} frames, {summary.seconds:.1f} s{skipped}")
