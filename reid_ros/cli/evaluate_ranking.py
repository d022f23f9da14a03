"""reid-ros evaluate ranking"""

from pathlib import Path

import click

from reid_ros.cli.options import (
    PATH,
    json_option,
    plot_option,
    print_json,
    print_table,
    seed_option,
    with_settings,
)
from reid_ros.cli.paths import check_outputs
from reid_ros.settings import Settings


@click.command()
@click.argument("data", type=PATH)
@click.option("--splits", type=click.IntRange(1, 1000), default=10, show_default=True)
@click.option(
    "--compare",
    is_flag=True,
    help="Add the 2013 paper's descriptors and cascades; always on for the cascade.",
)
@click.option(
    "--halves",
    is_flag=True,
    help="For those who pass only once, compare the two halves of that pass.",
)
@seed_option
@plot_option
@json_option
@with_settings
def ranking(
    data: Path,
    splits: int,
    compare: bool,
    halves: bool,
    seed: int,
    plot: Path | None,
    as_json: bool,
    settings: Settings,
) -> None:
    """How often the right person is among the best few matches.

    DATA is CAMERA/PERSON_*.jpg as in VIPeR, PERSON/CAMERA/*.jpg, or a labelled recording.
    """
    from reid_ros.evaluation.datasets import load_passes
    from reid_ros.evaluation.image_sets import halved
    from reid_ros.evaluation.ranking import CASCADES, RANKS, at_ranks, run_ranking
    from reid_ros.evaluation.training_sets import described
    from reid_ros.methods import make_descriptor, uses_cascade
    from reid_ros.papers.derbel.cascade import FeatureSet
    from reid_ros.papers.derbel.features import FEATURES, kind_of
    from reid_ros.papers.derbel.sequences import similarity_table

    check_outputs(data, plot)
    descriptor = None if uses_cascade(settings) else make_descriptor(settings)
    labelled = load_passes(data, settings)
    features = FeatureSet(list(FEATURES)) if compare or not descriptor else None
    labelled = halved(labelled) if halves else labelled
    singles = (described(labelled, features), features) if features else None
    result = run_ranking(
        (described(labelled, descriptor), descriptor) if descriptor else None, singles, splits, seed
    )
    curves = {
        name: result.curve(name)
        for name in sorted(result.curves, key=lambda name: -result.curve(name)[:20].sum())
    }
    headline = "method" if descriptor else list(CASCADES)[settings.cascade.texture]
    ranks = {name: at_ranks(curve) for name, curve in curves.items()}
    table = similarity_table(*singles) if singles else {}
    if as_json:
        extras = {
            "gallery_size": result.size,
            "descriptors": ranks,
            "weights": result.weights,
            "similarity": table,
        }
        print_json(ranks[headline] | extras)
    else:
        print_table(
            [f"among {result.size}", *(f"rank {rank}" for rank in RANKS)],
            [[k, *v.values()] for k, v in ranks.items()],
        )
        for name, weights in result.weights.items():
            click.echo()
            print_table([name, "mean weight"], sorted(weights.items(), key=lambda item: -item[1]))
        if table:
            click.echo()
            headers = ["descriptor", "same person", "different people", "false alarms", "of"]
            print_table(headers, [[name, *row.values()] for name, row in table.items()])
    if plot:
        from reid_ros.evaluation.plots import plot_curves

        best = {kind_of(name) if name in FEATURES else name: name for name in reversed(curves)}
        plot_curves({name: curve for name, curve in curves.items() if name in best.values()}, plot)
