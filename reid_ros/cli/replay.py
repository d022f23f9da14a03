"""reid-ros replay"""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict
from functools import partial
from itertools import chain
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reid_ros.cli.options import PATH, json_option, print_json, print_table, with_settings
from reid_ros.cli.paths import check_outputs, note_inputs
from reid_ros.errors import InputError
from reid_ros.settings import Settings

if TYPE_CHECKING:  # --help must not wait for NumPy
    from reid_ros.identity.identifier import Identifier
    from reid_ros.outputs.summary import Summary
    from reid_ros.outputs.writers import Writer
    from reid_ros.pipeline import Pipeline
    from reid_ros.recordings.source import Recording

ONE_CAMERA_EACH = ("video", "mot", "jsonl")
file_option = partial(click.option, type=PATH, metavar="FILE")


@click.command()
@click.argument("sources", metavar="INPUT...", type=PATH, nargs=-1, required=True)
@file_option("--mot", help="Write MOTChallenge text.")
@file_option("--jsonl", help="Write one line of JSON a frame.")
@file_option("--video", help="Write an annotated video.")
@file_option("--report", help="Write a page that explains each decision, with pictures.")
@file_option("--bag-out", metavar="FOLDER", help="Write the node's topics as an MCAP bag.")
@file_option("--visits", help="Append each visit to this CSV file.")
@file_option("--gallery", help="Keep people in this file. A gallery.path in --params is not used.")
@click.option("--follow", metavar="WHO", help="Follow an id, a name, or the first to be 'nearest'.")
@json_option
@with_settings
def replay(
    sources: Sequence[Path],
    gallery: Path | None,
    follow: str | None,
    as_json: bool,
    settings: Settings,
    **outputs: Path | None,
) -> None:
    """Recognise people in a bag, TUM folder or video.

    Several inputs, or a bag with several cameras, are played together as one camera network.
    """
    from reid_ros.identity.identifier import Identifier
    from reid_ros.outputs.summary import Summary
    from reid_ros.pipeline import Pipeline
    from reid_ros.recordings.replay import Network
    from reid_ros.recordings.replay import replay as run

    # A robot's settings file names the robot's own files, which a recording must not change.
    typed = click.get_current_context().meta["overrides"]
    stored = gallery or typed.get("gallery.path", "").strip()
    if not outputs["visits"] and typed.get("visits.path", "").strip():
        outputs["visits"] = Path(settings.visits.path).expanduser()
    settings = settings.updated({"gallery.node": "", "gallery.path": stored})
    recordings = _open(sources, settings)
    note_inputs(stored)
    _check(recordings, outputs)
    summary = Summary()
    with ExitStack() as stack:
        if len(recordings) > 1:
            network = Network(recordings, settings)
            pipelines = network.pipelines
            identifier = network.identifier
            results = network.replay()
        else:
            pipeline = Pipeline(settings)
            assert isinstance(pipeline.identifier, Identifier)
            pipelines = {settings.camera.name: pipeline}
            identifier = pipeline.identifier
            results = run(recordings[settings.camera.name], pipeline)
        if identifier.gallery.notice:
            logging.warning(identifier.gallery.notice)
        stack.enter_context(closing(results))
        first = next(results)  # a recording that cannot be read leaves earlier outputs as they were
        kinds = _writers(list(recordings), ", ".join(source.name for source in sources), identifier)
        sinks: list[Writer] = [summary]
        for name, kind in kinds.items():
            if path := outputs[name]:
                sinks.append(stack.enter_context(closing(kind(path))))
        for result in chain([first], results):
            for sink in sinks:
                sink.write(result)
            if follow and result.capture:
                _try_to_follow(pipelines[result.camera], follow)
    if identifier.fault:
        raise InputError(identifier.fault)
    if follow and not any(each.following.person_id for each in pipelines.values()):
        logging.warning("there was never anyone to follow as '%s'", follow)
    _print(summary, recordings.values(), as_json)


def _open(sources: Sequence[Path], settings: Settings) -> dict[str, "Recording"]:
    """By camera name: the setting for one alone, and otherwise its file's or its topics'."""
    from reid_ros.recordings.reading import open_cameras

    named = []
    for source in sources:
        cameras = open_cameras(source, settings)
        for each in cameras:
            own = each.camera.name if each.camera and len(cameras) > 1 else each.path.resolve().stem
            named.append((own[-48:], each))
    if len(named) == 1:
        return {settings.camera.name: named[0][1]}
    counts = Counter(name for name, _ in named)
    return {
        name if counts[name] == 1 else f"{name}_{number}": recording
        for number, (name, recording) in enumerate(named, 1)
    }


def _check(recordings: Mapping[str, "Recording"], outputs: Mapping[str, Path | None]) -> None:
    from reid_ros.outputs.writers import path_for

    paths: list[Path | None] = []
    for name, path in outputs.items():
        split = path and name in ONE_CAMERA_EACH and len(recordings) > 1
        paths += [path_for(path, camera) for camera in recordings] if path and split else [path]
    for recording in recordings.values():
        check_outputs(recording.path, *paths)


def _writers(
    cameras: list[str], title: str, identifier: "Identifier"
) -> dict[str, Callable[[Path], "Writer"]]:
    """By option. Those that can refuse their path come first, before anything is overwritten."""
    from reid_ros.outputs import writers
    from reid_ros.outputs.video_writer import VideoWriter
    from reid_ros.outputs.visit_log import VisitLog

    def bag(path: Path) -> "Writer":
        from reid_ros.outputs.bag_writer import BagWriter  # rosbags is slow to import

        return BagWriter(path, namespaced=len(cameras) > 1)

    def report(path: Path) -> "Writer":
        from reid_ros.outputs.report import Report

        return Report(path, title, identifier.likely_duplicates)

    single: list[Callable[[Path], Writer]] = [
        VideoWriter,
        writers.MotWriter,
        writers.JsonLinesWriter,
    ]
    kinds: dict[str, Callable[[Path], Writer]] = {"visits": VisitLog, "bag_out": bag}
    for name, kind in zip(ONE_CAMERA_EACH, single, strict=True):
        kinds[name] = partial(writers.PerCamera, kind, cameras) if len(cameras) > 1 else kind
    return kinds | {"report": report}


def _try_to_follow(pipeline: "Pipeline", who: str) -> None:
    """They may not have come yet, so this is tried on every frame until it works."""
    if not pipeline.following.person_id:
        with suppress(InputError):
            if who.isdecimal():
                pipeline.follow(int(who))
            else:
                pipeline.follow(nearest=True) if who == "nearest" else pipeline.follow(name=who)


def _print(summary: "Summary", recordings: Iterable["Recording"], as_json: bool) -> None:
    people = summary.people
    skips = [recording.skipped for recording in recordings]
    if as_json:
        counts = {"frames": summary.frames, "skipped": sum(skips), "seconds": summary.seconds}
        print_json({**counts, "people": [asdict(seen) for seen in people]})
        return
    rows = []
    for seen in people:
        times = [f"{start:.1f}-{end:.1f}" for start, end in seen.visits]
        if len(skips) > 1:
            times = [f"{camera} {time}" for camera, time in zip(seen.cameras, times, strict=True)]
        height = "-" if isnan(seen.height) else f"{seen.height:.2f} m"
        rows.append((seen.person_id, seen.name, height, ", ".join(times)))
    if rows:
        print_table(["person", "name", "height", "in view (s)"], rows)
    count = "1 person" if len(people) == 1 else f"{len(people)} people"
    skipped = f"; {sum(skips)} could not be used" if any(skips) else ""
    click.echo(f"{count} in {summary.frames} frames, {summary.seconds:.1f} s{skipped}")
