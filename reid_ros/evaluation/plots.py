"""The experiments' figures."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.dates import ConciseDateFormatter
from matplotlib.figure import Figure

from reid_ros.errors import InputError
from reid_ros.evaluation.passes import Outcome


def _save(figure: Figure, path: Path) -> None:
    try:
        figure.savefig(path, dpi=110)
    except ValueError as error:
        raise InputError(f"cannot write the plot {path}: {error}") from error


def plot_passes(outcome: Outcome, path: Path) -> None:
    bands = outcome.reliability()
    figures = outcome.figures()
    figure = Figure((10 if bands else 6, 4), layout="constrained")
    axes = figure.subplots(1, 2 if bands else 1, squeeze=False)[0]
    edges = np.histogram_bin_edges(np.concatenate(outcome.distances), 40)
    for values, label in zip(outcome.distances, ("same person", "different people"), strict=True):
        axes[0].hist(values, edges, density=bool(len(values)), alpha=0.6, label=label)
    if outcome.thresholds:
        axes[0].axvline(figures["t_i"], color="green", label="re-identify below ($t_i$)")
        axes[0].axvline(
            figures["t_n"], color="goldenrod", linestyle="--", label="new above ($t_n$)"
        )
    axes[0].set(xlabel="distance between passes", ylabel="density")
    axes[0].legend()
    if bands:
        axes[1].plot([0.4, 1], [0.4, 1], ":", color="grey")
        axes[1].plot(
            [band["confidence"] for band in bands], [band["right"] for band in bands], "o-"
        )
        axes[1].set(xlabel="confidence", ylabel="share of decisions that were right")
    _save(figure, path)


def plot_visits(table: Mapping[str, Mapping[str, float]], path: Path) -> None:
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    for place, key in enumerate(("recognised", "misnamed", "unnamed", "changed")):
        axes.bar(
            np.arange(len(table)) + 0.2 * place - 0.3,
            [row[key] for row in table.values()],
            0.2,
            label=key,
        )
    axes.set(xticks=range(len(table)), xticklabels=list(table), ylim=(0, 1))
    axes.set_ylabel("share of returns (recognised), or of visits")
    axes.legend()
    _save(figure, path)


def plot_curves(curves: Mapping[str, np.ndarray], path: Path) -> None:
    figure = Figure((7, 4.5), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.items():
        axes.plot(np.arange(1, min(len(curve), 50) + 1), curve[:50], label=name)
    axes.set(xlabel="rank", ylabel="recognition rate", ylim=(0, 1.02))
    axes.legend(fontsize="small")
    _save(figure, path)


def plot_tracking(labels: np.ndarray, result: np.ndarray, path: Path) -> None:
    """The frames in which each labelled person appears, above those in which each id was given."""
    figure = Figure((9, 5), layout="constrained")
    for axes, rows, name in zip(
        figure.subplots(2, sharex=True),
        (labels, result),
        ("labelled person", "given id"),
        strict=True,
    ):
        axes.scatter(
            rows[:, 0], rows[:, 1], c=rows[:, 1] % 10, cmap="tab10", vmin=0, vmax=10, marker="|"
        )
        axes.set(xlabel="frame", ylabel=name)
        axes.label_outer()
    _save(figure, path)


def plot_log(found: Mapping[str, Any], transits: Sequence[float], path: Path) -> None:
    """A visits log's visitors and dwell time by the hour, and the times from camera to camera."""
    count = 3 if "transit" in found else 2
    figure = Figure((9, 2.8 * count), layout="constrained")
    axes = figure.subplots(count)
    axes[1].sharex(axes[0])
    hours = found["hours"]
    starts = [datetime.fromisoformat(row["hour"]) for row in hours]
    bars = {"width": 0.9 / 24, "align": "edge"}
    axes[0].bar(starts, [row["visits"] for row in hours], label="visits", color="#c6dbef", **bars)
    axes[0].bar(starts, [row["visitors"] for row in hours], label="visitors", **bars)
    axes[0].legend()
    axes[1].bar(starts, [row["dwell"]["median"] for row in hours], **bars)
    axes[1].set_ylabel("median dwell (s)")
    axes[1].xaxis.set_major_formatter(ConciseDateFormatter(axes[1].xaxis.get_major_locator()))
    if transit := found.get("transit"):
        axes[2].hist(transits, bins=30)
        # Between dollar signs, a camera's name would be read as a formula.
        label = f"seconds from {transit['from']} to {transit['to']}".replace("$", r"\$")
        axes[2].set(xlabel=label, ylabel="journeys")
    _save(figure, path)
