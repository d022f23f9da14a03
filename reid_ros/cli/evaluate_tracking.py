"""reid-ros evaluate tracking"""

from pathlib import Path

import click

from reid_ros.cli.options import (
    PATH,
    json_option,
    plot_option,
    print_json,
    print_table,
    with_settings,
)
from reid_ros.cli.paths import check_outputs
from reid_ros.settings import Settings


@click.command()
@click.argument("data", type=PATH)
@plot_option
@json_option
@with_settings
def tracking(data: Path, plot: Path | None, as_json: bool, settings: Settings) -> None:
    """Boxes and ids on a recording with gt/gt.txt."""
    from reid_ros.evaluation.labels import Labels
    from reid_ros.evaluation.track_log import collect
    from reid_ros.evaluation.tracking import score_tracking
    from reid_ros.pipeline import Pipeline
    from reid_ros.recordings.reading import open_recording
    from reid_ros.recordings.replay import replay

    check_outputs(data, plot)
    recording = open_recording(data, settings.camera)
    labels = Labels.beside(data)
    live, final = collect(replay(recording, Pipeline(settings.updated({"gallery.path": ""}))))
    scores = score_tracking(labels, live) | {"idf1_final": score_tracking(labels, final)["idf1"]}
    if as_json:
        print_json(scores)
    else:
        print_table(list(scores), [list(scores.values())])
    if plot:
        from reid_ros.evaluation.plots import plot_tracking

        plot_tracking(labels.rows[labels.rows[:, 6] != 0], live, plot)
