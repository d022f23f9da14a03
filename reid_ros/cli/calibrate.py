"""reid-ros calibrate"""

from collections import Counter
from pathlib import Path

import click

from reid_ros.cli.options import PATH, json_option, print_json, print_table, with_settings
from reid_ros.cli.paths import check_outputs
from reid_ros.settings import SPECS, Settings


@click.command()
@click.argument("data", type=PATH)
@click.option(
    "-o",
    "--output",
    type=PATH,
    required=True,
    metavar="YAML",
    help="Settings file to write, or to update.",
)
@json_option
@with_settings
def calibrate(data: Path, output: Path, as_json: bool, settings: Settings) -> None:
    """Learn thresholds and weights for a site.

    DATA is a labelled set of images or recording, or any recording in which people are seen
    together.
    """
    from reid_ros.evaluation.calibration import Pairs
    from reid_ros.evaluation.datasets import load_passes
    from reid_ros.evaluation.image_sets import is_image_set
    from reid_ros.evaluation.labels import Labels
    from reid_ros.evaluation.training_sets import Learner, described, halves
    from reid_ros.evaluation.unlabelled import from_tracks
    from reid_ros.settings.editing import write_settings_file

    node = click.get_current_context().meta["node"]
    check_outputs(
        data, output, edits=output if output.suffix.lower() in (".yaml", ".yml") else None
    )
    before = Settings.load(output, node=node) if output.exists() else Settings()
    learner = Learner(settings)
    if is_image_set(data) or Labels.folder(data).is_dir():
        examples = described(load_passes(data, settings), learner.features)
        if max(Counter(example.person for example in examples).values()) == 1:
            examples = [half for example in examples for half in halves(example)]
        pairs = Pairs.by_person(examples)
    else:
        examples, pairs = from_tracks(data, learner)
    learnt = learner.learn(examples, pairs)[0]
    values = {
        key: learnt[key]
        for key in SPECS
        if key.startswith("match.") or (learnt.chosen(key) and learnt[key] != before[key])
    }
    write_settings_file(output, values, node)
    if as_json:
        print_json(values)
    else:
        print_table(["setting", "value"], values.items())
        click.echo(f"Learnt from {len(examples)} passes, and written to {output}")
