"""Who is recognised when many people come and go past one camera.

At home, in an office, and in a lobby.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from reid_ros.appearance.views import Descriptor
from reid_ros.errors import InputError
from reid_ros.evaluation.calibration import Example
from reid_ros.evaluation.passes import verdicts_of
from reid_ros.methods import make_identifier
from reid_ros.recordings.progress import progress
from reid_ros.settings import Settings

People = list[list[Example]]  # each person's passes
Rng: TypeAlias = np.random.Generator


def _draw(people: People, rng: Rng, passes: int, most: int) -> People:
    """Up to `most` of those who have this many passes, each with theirs in a random order."""
    able = [own for own in people if len(own) >= passes]
    return [
        [able[k][n] for n in rng.permutation(len(able[k]))]
        for k in rng.permutation(len(able))[:most]
    ]


def home(people: People, rng: Rng) -> list[Example]:
    """One to four people visit six times each, in one place.

    A visit shows up to half of one pass's views.
    """
    place = rng.choice([example.camera for own in people for example in own])
    there = [
        [example for example in own if example.camera == place and len(example.views) > 1]
        for own in people
    ]
    visits = []
    for own in _draw(there, rng, passes=1, most=rng.integers(1, 5)):
        for number in range(6):
            example = own[number % len(own)]
            count = len(example.views)
            steps = rng.choice([-1, 1]) * np.arange(rng.integers(1, count // 2 + 1))
            visits.append(
                replace(example, views=example.views[(rng.integers(count) + steps) % count])
            )
    return visits


def office(people: People, rng: Rng) -> list[Example]:
    """Fifteen people visit three or four times each, every time in another pass."""
    return [example for own in _draw(people, rng, passes=3, most=15) for example in own[:4]]


def lobby(people: People, rng: Rng) -> list[Example]:
    """A hundred people visit, and a fifth of them come back once."""
    cast = _draw(people, rng, passes=2, most=100)
    return [own[0] for own in cast] + [own[1] for own in cast[: len(cast) // 5]]


SCENES: dict[str, Callable[[People, Rng], list[Example]]] = {
    "home": home,
    "office": office,
    "lobby": lobby,
}


def judge(visits: Sequence[Example], settings: Settings, descriptor: Descriptor) -> Counter[str]:
    """A visit counts by its last id, which belongs to whoever first ended a visit with it."""
    identifier = make_identifier(
        settings.updated({"gallery.path": "", "gallery.expiry": 1e9}), descriptor
    )
    count = Counter[str]()
    owners: dict[int, str] = {}
    first_ids: dict[str, int] = {}
    came: set[str] = set()
    for track_id, visit in enumerate(visits):
        # One camera that moves from place to place is not told that it has moved.
        verdicts = verdicts_of(identifier, replace(visit, camera=settings.camera.name), track_id)
        named = [verdict for verdict in verdicts if verdict.person_id]
        returning = visit.person in came
        came.add(visit.person)
        count.update(visits=1, returns=returning, unnamed=not named)
        if named and (last := named[-1].person_id):
            right = owners[last] == visit.person if last in owners else not returning
            own = owners.setdefault(last, visit.person) == visit.person
            count.update(
                recognised=first_ids.get(visit.person) == last,
                misnamed=not own,
                changed=len({verdict.person_id for verdict in named}) > 1,
                right=right,
            )
            count["confidence"] += named[-1].confidence  # type: ignore[assignment]
            if own:
                first_ids.setdefault(visit.person, last)
    count.update(people=len(came), ids=len(owners))
    return count


def run_visits(
    examples: Sequence[Example], settings: Settings, descriptor: Descriptor, runs: int, seed: int
) -> dict[str, dict[str, float]]:
    """Figures for each scene that the data has enough passes for."""
    rng = np.random.default_rng(seed)
    people = defaultdict(list)
    for example in examples:
        people[example.person].append(example)
    table = {}
    for name, scene in SCENES.items():
        total = Counter[str]()
        for _ in progress(range(runs), runs, name):
            visits = scene(list(people.values()), rng)
            total.update(
                judge([visits[k] for k in rng.permutation(len(visits))], settings, descriptor)
            )
        if total["returns"]:
            named = max(total["visits"] - total["unnamed"], 1)
            table[name] = {
                "recognised": total["recognised"] / total["returns"],
                **{key: total[key] / total["visits"] for key in ("misnamed", "unnamed", "changed")},
                "ids_a_person": total["ids"] / total["people"],
                "confidence": total["confidence"] / named,
                "right": total["right"] / named,
                "visits": total["visits"],
            }
    if not table:
        raise InputError(
            "nobody can return: visits need people with several views, or several passes"
        )
    return table
