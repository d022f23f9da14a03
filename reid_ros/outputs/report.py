"""One self-contained page that answers "why did it give that name?"."""

from base64 import b64encode
from collections import defaultdict
from html import escape
from math import isnan
from pathlib import Path

import numpy as np

from reid_ros.identity.records import Status
from reid_ros.outputs.annotate import color_of, title
from reid_ros.outputs.history import Decision, History, Stretch
from reid_ros.settings import MatchSettings

STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 1000px; margin: 2em auto; padding: 0 1em; color: #222 }
table { border-collapse: collapse; width: 100% }
td, th { padding: 4px 10px; text-align: left; border-top: 1px solid #ddd }
img { vertical-align: middle; margin: 1px; border-radius: 3px } td img { height: 64px }
figure { display: inline-block; margin: 0 14px 10px 0 }
figcaption, p, svg text { color: #555; font-size: 13px; fill: #555 } svg { width: 100%; max-height: 90vh }
a { color: inherit }
.who { padding: 1px 7px; border-radius: 9px; text-decoration: none; white-space: nowrap }
:target { background: #fff6cc }
"""
WORDS = {Status.NEW: "new", Status.REIDENTIFIED: "recognised", Status.AMBIGUOUS: "unsure"}


def _ink(person_id: int | None) -> str:
    return "rgb({},{},{})".format(*color_of(person_id)) if person_id else "#bbb"


def _picture(jpeg: bytes) -> str:
    return f'<img alt="" src="data:image/jpeg;base64,{b64encode(jpeg).decode()}">' if jpeg else ""


def _number(value: float) -> str:
    return "–" if isnan(value) else f"{value:.2f}"


class Report(History):
    def __init__(self, path: Path, source: str, match: MatchSettings) -> None:
        super().__init__()
        self._path, self._source, self._match = path, escape(source), match

    def close(self) -> None:
        people: dict[int | None, list[Stretch]] = defaultdict(list)
        for stretch in sorted(self.stretches, key=lambda stretch: stretch.person_id or np.inf):
            people[stretch.person_id].append(stretch)
        page = [
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{self._source}</title><style>{STYLE}</style>',
            '<meta name="viewport" content="width=device-width">',
            f"<h1>{self._source}</h1><p>People: {len(people.keys() - {None})}. Length: {self.seconds:.1f} s. "
            "This page holds pictures of them: share it with care.</p>",
            "<h2>Who was in view</h2><p>Grey is the time before a name was given.</p>" + self._timeline(people),
            "<h2>Decisions</h2>" + self._decisions(people),
            "<h2>Passes</h2>" + "".join(self._passes(person_id, stretches) for person_id, stretches in people.items()),
            "<h2>Paths from above</h2>" + self._paths(),
        ]
        self._path.write_text("\n".join(page), encoding="utf-8", errors="replace")

    def _title(self, person_id: int | None) -> str:
        return escape(title(person_id, self.names.get(person_id or 0, ""))) if person_id else "undecided"

    def _who(self, person_id: int | None) -> str:
        style = f'style="background:{_ink(person_id)}"'
        return f'<a class="who" href="#person{person_id}" {style}>{self._title(person_id)}</a>'

    def _timeline(self, people: dict[int | None, list[Stretch]]) -> str:
        scale, shapes, bottom = 860 / max(self.seconds, 1e-3), [], 24 * len(people)
        for time in np.linspace(0, self.seconds, 7):
            shapes.append(f'<path d="M{110 + time * scale:.0f} 0V{bottom}" stroke="#eee"/>')
            shapes.append(
                f'<text x="{110 + time * scale:.0f}" y="{bottom + 16}" text-anchor="middle">{time:.1f} s</text>'
            )
        for row, (person_id, stretches) in enumerate(people.items()):
            shapes.append(f'<a href="#person{person_id}"><text y="{24 * row + 16}">{self._title(person_id)}</text>')
            for s in stretches:
                for start, ink in ((s.start, _ink(None)), (min(s.named_at, s.end), _ink(person_id))):
                    left, wide = 110 + start * scale, (s.end - start) * scale + 2
                    box = f'x="{left:.1f}" y="{24 * row + 3}" width="{wide:.1f}" height="18"'
                    shapes.append(f'<rect {box} fill="{ink}"><title>{s.start:.1f} to {s.end:.1f} s</title></rect>')
            shapes.append("</a>")
        return f'<svg viewBox="0 0 1000 {bottom + 24}" style="max-height:none">{"".join(shapes)}</svg>'

    def _decisions(self, people: dict[int | None, list[Stretch]]) -> str:
        def known(person_id: int | None) -> str:
            return _picture(people[person_id][0].portrait if person_id in people else b"") + " " + self._who(person_id)

        def cells(decision: Decision) -> list[str]:
            person, rival = decision.person, decision.person.runner_up
            verdict = WORDS[person.status] + " " + (known(person.person_id) if person.person_id else "")
            runner_up = f"{known(rival)} {_number(person.runner_up_score)}" if rival else "nobody possible"
            numbers = [_number(value) for value in (person.score, person.confidence, person.height)]
            return [_picture(decision.thumbnail), verdict, numbers[0], runner_up, *numbers[1:]]

        rows = [(decision.time, "".join(f"<td>{cell}" for cell in cells(decision))) for decision in self.decisions]
        for time, event in self.events:
            into = f" into {self._who(event.merged_into)}" if event.merged_into else ""
            rows.append((time, f'<td><td colspan="5">{self._who(event.person_id)} {event.type.name.lower()}{into}'))
        match = self._match
        scale = "probability" if match.rule == "online" else "similarity"
        return (
            f"<p>The score is the best candidate's {scale}: {match.accept:g} or more can recognise, and under "
            f"{match.reject:g} is new. Being in view together, or of another height, counts against a candidate.</p>"
            "<table><tr><th>Time<th>Seen<th>Decision<th>Score<th>Runner-up<th>Confidence<th>Height"
            + "".join(f"<tr><td>{time:.1f} s{row}" for time, row in sorted(rows, key=lambda row: row[0]))
            + "</table>"
        )

    def _passes(self, person_id: int | None, stretches: list[Stretch]) -> str:
        figures = [
            f"<figure>{''.join(map(_picture, s.thumbnails))}"
            f"<figcaption>{s.start:.1f} to {s.end:.1f} s, track {s.track_id}</figcaption></figure>"
            for s in stretches
        ]
        return f'<section id="person{person_id}"><h3>{self._who(person_id)}</h3>{"".join(figures)}</section>'

    def _paths(self) -> str:
        walked = [stretch for stretch in self.stretches if stretch.path]
        if not walked:
            return "<p>No positions were measured: that needs depth and a calibration.</p>"
        side, far = (int(value) + 1 for value in np.abs(np.concatenate([stretch.path for stretch in walked])).max(0))
        grid = "".join(f"M{x} 0V{-far}" for x in range(-side, side + 1)) + "".join(
            f"M{-side} {-z}H{side}" for z in range(far + 1)
        )
        shapes = [f'<path d="{grid}" stroke="#e4e4e4" stroke-width=".015"/><path d="M0 0l-.12 -.2h.24z"/>']
        for s in walked:
            points, (x, z) = " ".join(f"{x:.2f},{-z:.2f}" for x, z in s.path), s.path[-1]
            shapes.append(
                f'<g stroke="{_ink(s.person_id)}" stroke-width=".03"><title>{self._title(s.person_id)}</title>'
            )
            shapes.append(f'<polyline points="{points}" fill="none"/><circle cx="{x:.2f}" cy="{-z:.2f}" r=".015"/></g>')
        return (
            "<p>Relative to the camera, which is at the bottom. A square is one metre, and a dot ends each path.</p>"
            f'<svg viewBox="{-side} {-far} {2 * side} {far + 0.1}">{"".join(shapes)}</svg>'
        )
