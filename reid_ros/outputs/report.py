"""One self-contained page that answers "why did it give that name?". report.html lays it out."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable
from math import inf, isnan
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from reid_ros.identity.records import Candidate
from reid_ros.outputs.annotate import color_of, title
from reid_ros.outputs.history import History, Moment, Stretch

TEMPLATE = Path(__file__).with_name("report.html")
TELLING = 1.5  # the factor from which a piece of evidence is worth a mention
Duplicates = Callable[[], list[tuple[int, int, float]]]


def _ink(person_id: int | None) -> str:
    return "rgb({},{},{})".format(*color_of(person_id)) if person_id else "#bbb"


def _times(factor: float) -> str:
    return (
        f"{factor:,.0f}×"
        if 10 <= factor < 1e4
        else "over 10,000×"
        if factor >= 10
        else f"{factor:.1f}×"
    )


def _evidence(candidate: Candidate) -> tuple[list[str], list[str]]:
    """What speaks for a candidate and what against, each with how far it moves the odds."""
    likeness = f"likeness {candidate.likeness:.2f}"
    gap = f"{100 * candidate.height_gap:.0f} cm apart"
    pieces = [
        (candidate.by_looks, f"looks alike, {likeness}", f"looks different, {likeness}"),
        (candidate.by_height, f"heights agree, {gap}", f"heights differ, {gap}"),
        (candidate.by_company, "", "someone else in view is likely them"),
        (candidate.by_habits, "returns are usual here", "before looking, a stranger is likelier"),
    ]
    pros = [f"{words} ({_times(factor)})" for factor, words, _ in pieces if factor >= TELLING]
    cons = [
        f"{words} ({_times(1 / max(factor, 1e-9))})"
        for factor, _, words in pieces
        if factor <= 1 / TELLING
    ]
    return pros, cons


class Report(History):
    """The page is written on closing."""

    def __init__(self, path: Path, source: str, duplicates: Duplicates) -> None:
        super().__init__()
        self._path = path
        self._source = source
        self._duplicates = duplicates

    def close(self) -> None:
        environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        environment.filters["base64"] = lambda data: b64encode(data).decode()
        environment.tests["measured"] = lambda value: not isnan(value)
        page = environment.from_string(TEMPLATE.read_text(encoding="utf-8")).render(
            source=self._source,
            seconds=self.seconds,
            network=len(self._frames) > 1,
            people=self._people(),
            entries=self._entries(),
            merges=[(event, moment) for event, moment in self.events.items() if event.merged_into],
            duplicates=self._duplicates(),
            maps=self._maps(),
            final=self._final,
            portrait=self._portraits(),
            title=lambda person_id: title(person_id, self.names.get(person_id, "")),
            ink=_ink,
            evidence=_evidence,
        )
        self._path.write_text(page, encoding="utf-8", errors="replace")

    def _final(self, person_id: int | None) -> int | None:
        return person_id and self.merges.final(person_id)

    def _people(self) -> dict[int | None, list[Stretch]]:
        """By their final ids, with the undecided last."""
        people = defaultdict(list)
        for stretch in sorted(self.stretches, key=lambda each: self._final(each.person_id) or inf):
            people[self._final(stretch.person_id)].append(stretch)
        return people

    def _portraits(self) -> dict[int, bytes]:
        """For each id that was ever given, a picture from its first stretch."""
        first = {each.person.person_id: each.picture for each in reversed(self.decisions)}
        first |= {each.person_id: each.portrait for each in reversed(self.stretches)}
        return {person_id: picture for person_id, picture in first.items() if person_id}

    def _entries(self) -> list[tuple[Moment, str, Any]]:
        """Splits, events and decisions, in the order in which they came."""
        entries: list[tuple[Moment, str, Any]] = []
        entries += [(each.start, "split", each) for each in self.stretches if each.follows_split]
        entries += [(moment, "event", event) for event, moment in self.events.items()]
        entries += [(decision.moment, "decision", decision) for decision in self.decisions]
        return sorted(entries, key=lambda entry: entry[0].seconds)

    def _maps(self) -> list[tuple[str, list[int], list[Stretch]]]:
        """For each camera: its name, whole metres that hold its paths, and the paths."""
        maps = []
        for camera in self._frames:
            walked = [each for each in self.stretches if each.path and each.start.camera == camera]
            if walked:
                points = np.concatenate([each.path for each in walked])
                limits = np.r_[np.floor(points.min(0) - 0.1), np.ceil(points.max(0) + 0.1)]
                maps.append((camera, limits.astype(int).tolist(), walked))
        return maps
