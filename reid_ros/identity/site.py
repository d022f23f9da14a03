"""Weighs a pass against the gallery, with all that has been learned of the site."""

from collections.abc import Collection
from dataclasses import dataclass
from math import nan

import numpy as np

from reid_ros.gallery.album import Album
from reid_ros.gallery.entry import Entry
from reid_ros.gallery.memory import Gallery
from reid_ros.identity.evidence import CHANGED, SPREAD, UNCHANGED, Crowd, Evidence, Habits
from reid_ros.identity.space import TEACHERS, Fit, Space

# People who are compared closely; the rest of a large gallery are too unlike to matter.
SHORTLIST = 24
# How far being seen with someone lowers the odds of being them: there are mirrors and double boxes.
TOGETHER = 1e-4
NEARBY = 1.0  # how much likelier it is to be someone who was lost from sight just as the pass began
LINGER = 2.0  # seconds over which that fades

Claims = dict[Entry, float]  # a pass's odds of being each person, if no other pass wanted that one


@dataclass
class Weighing:
    """Whom a pass could be."""

    people: list[Entry]
    evidence: Evidence
    crowd: Crowd
    odds: np.ndarray  # against a stranger
    claims: Claims
    # What the odds were made of.
    habits: Habits
    likeness: np.ndarray
    height_gaps: np.ndarray  # metres
    free: np.ndarray  # the chance that no other pass in view is that person

    def probability(self, person: Entry | None) -> float:
        """That the pass is this person, or for None a stranger."""
        odds = (
            self.odds[self.people.index(person)] if person in self.people else float(person is None)
        )
        return float(odds / (1 + self.odds.sum()))

    def alone(self, person: Entry) -> float:
        """That the pass is this person, if nobody else were known."""
        odds = float(self.odds[self.people.index(person)]) if person in self.people else 0.0
        return odds / (1 + odds)

    def height_agrees(self, person: Entry) -> bool:
        """Whether both heights are known, and speak for this person."""
        return person in self.people and bool(self.evidence.height[self.people.index(person)] > 0)

    def best(self, without: Entry | None = None) -> Entry | None:
        """The likeliest known person, if there is one."""
        ranked = (self.people[index] for index in np.argsort(-self.odds))
        return next((person for person in ranked if person is not without), None)


class Site:
    """Owns the space, and keeps it up to date with the gallery."""

    def __init__(self, gallery: Gallery) -> None:
        self.gallery = gallery
        self._space = Space([])
        self._teachers: list[Entry] = []
        self._news = 0
        self._forgettings = 0

    def learn(self, weighing: Weighing) -> None:
        """From a pass that is over."""
        self.gallery.habits = Habits(self.gallery.habits).updated(weighing.evidence, weighing.crowd)
        self.note_change()

    def note_change(self) -> None:
        """Someone has been enrolled, or has taught the gallery something."""
        self._news += 1

    def space(self) -> Space:
        """Learned again when an eighth of it is out of date, or someone is forgotten."""
        self._news += self._gone()
        stale = 8 * self._news > len(self._teachers) or (self.gallery.people and not self._teachers)
        if stale or self._forgettings != self.gallery.forgettings:
            self._forgettings = self.gallery.forgettings
            self._teachers = self.gallery.latest(TEACHERS)
            albums = [entry.album for entry in self._teachers]
            self._space = Space(albums)
            self._news = 0
        return self._space

    def _gone(self) -> int:
        before = len(self._teachers)
        self._teachers = [entry for entry in self._teachers if entry.id in self.gallery.people]
        return before - len(self._teachers)

    def shows_in_turn(self, album: Album, one: Entry, other: Entry) -> bool:
        """Whether some of its views are plainly of one, and others plainly of the other."""
        views = [
            Album.of(album.views[row], 1.0, camera) for row, camera in enumerate(album.cameras)
        ]
        first, second = (self.space().fit(entry.album, views).scores for entry in (one, other))
        plain = np.maximum(first, second) > (CHANGED + UNCHANGED) / 2
        return bool(
            (plain & (first > second + SPREAD)).any() and (plain & (second > first + SPREAD)).any()
        )

    def weigh(
        self,
        album: Album,
        seconds: float,
        *,
        height: float = nan,
        tolerance: float = 0.0,
        started: float | None = None,
        rivals: Collection[Claims] = (),
        own: Entry | None = None,
        holding: Entry | None = None,
        height_agreed: bool = False,
    ) -> Weighing:
        """`rivals` were seen at the same time.

        `own` was made from this album, and `holding` is its name so far. `height_agreed` is
        whether the pass's height has ever agreed with that name.
        """
        space = self.space()
        shortlist = self.gallery.nearest(lambda: space.query(album), SHORTLIST)
        people = [
            entry for entry in dict.fromkeys([*shortlist, holding]) if entry and entry is not own
        ]
        fit = (
            space.fit(album, [entry.album for entry in people])
            if people
            else Fit(np.zeros(0), np.zeros(0))
        )
        height_gaps = np.abs(np.array([entry.height for entry in people]) - height)
        # Someone who has been recognised may stoop, and the camera may tilt. Neither explains a
        # first height that is too tall.
        excused = holding if holding and (height_agreed or height < holding.height) else None
        tolerances = [(tolerance or nan) * (2 if entry is excused else 1) for entry in people]
        evidence = Evidence.of(fit, seconds, height_gaps / tolerances)
        if started is not None:
            evidence = evidence.times(self._nearness(people, started))
        crowd = self._crowd(people, album.cameras[-1], own)
        habits = Habits(self.gallery.habits)
        alone = habits.odds(evidence, crowd)
        # One step of belief propagation shares the names out among those who are seen together.
        wanted = np.array([sum(claims.get(entry, 0.0) for claims in rivals) for entry in people])
        free = np.maximum(1 / (1 + wanted), TOGETHER)
        odds = alone * free
        claims = alone / (1 + np.maximum(odds.sum() - odds, 0))
        return Weighing(
            people,
            evidence.times(free),
            crowd,
            odds,
            claims=dict(zip(people, claims.tolist(), strict=True)),
            habits=habits,
            likeness=fit.scores,
            height_gaps=height_gaps,
            free=free,
        )

    def _nearness(self, people: list[Entry], started: float) -> np.ndarray:
        age = self.gallery.age
        absences = np.array([age(entry.last_seen) for entry in people]) - age(started)
        return 1 + NEARBY * np.exp(-np.abs(absences) / LINGER)

    def _crowd(self, people: list[Entry], camera: str, own: Entry | None) -> Crowd:
        return Crowd(
            known=len(self.gallery.people) - bool(own),
            known_here=self.gallery.known_to[camera] - bool(own and camera in own.album.cameras),
            here=np.array([camera in entry.album.cameras for entry in people], bool),
        )
