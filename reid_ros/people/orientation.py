"""Finds which way up the camera is, by turning the image until people are found in it."""

from collections.abc import Callable
from functools import cache
from math import inf

from reid_ros.camera.change import Thumbnail
from reid_ros.camera.floor import Floor
from reid_ros.camera.frame import Frame
from reid_ros.camera.scene import Scene, view_for

QUARTERS = (0.0, 90.0, 180.0, 270.0)
LEAN = 20.0  # degrees from level, up to which the detector does as well without turning the image
ALIKE = 6.0  # degrees within which two ways are one
DOUBTFUL = 0.55  # scores up to this are no evidence: furniture on its side reaches them
MARGIN = 0.15  # by which someone who bends, or is cut off, can score better on their side
MOST_EVIDENCE = 0.2  # from one frame
TURN = 0.35  # the evidence by which another way must lead, for the image to be turned
SETTLED = 0.9  # the lead from which the answer is seldom checked again
# Seconds between checks.
UNSURE = 0.25
SURE = 2.0
DOUBT = 0.7  # seconds for which a better look on another side casts doubt on the present one

Scorer = Callable[[Scene], float]  # how surely a scene shows someone upright


class Orientation:
    """Owns `roll`: the degrees by which the image must be turned clockwise to stand upright."""

    def __init__(self, roll: float = 0.0, score: Scorer | None = None) -> None:
        """Without a `score`, the roll stays as it is given."""
        self.roll = roll
        self._score = score
        self._leads: dict[float, float] = {}  # of each other way over the present one
        self._checked = -inf
        self._doubted = -inf
        self._seen: Thumbnail | None = None
        self._untried: list[float] = []  # since the image last changed

    @property
    def settled(self) -> bool:
        """Whether people have shown that it is right."""
        return not self._score or max(self._leads.values(), default=0.0) <= -SETTLED

    def in_doubt(self, now: float) -> bool:
        """Whether people may be on their side, and so unlike themselves."""
        return now - self._doubted < DOUBT

    def update(self, frame: Frame, floor: Floor | None, now: float, someone: bool = True) -> float:
        """The roll to use for this frame. `someone` is whether anyone is found the present way."""
        score = self._score
        if not score or now - self._checked < UNSURE:
            return self.roll
        rivals = self._rivals(floor, now)
        gaining = any(lead > 0 for lead in self._leads.values())
        if not rivals or not (gaining or self._untried or self._has_changed(frame)):
            return self.roll
        self._checked = now

        @cache
        def score_at(roll: float) -> float:
            return score(Scene(frame, view_for(frame, roll=roll)))

        if not (someone or gaining):
            # A robot can roam empty rooms for hours, so there the ways take turns.
            self._untried = self._untried or rivals.copy()
            if score_at(self._untried.pop()) < DOUBTFUL:
                return self.roll
        self._untried = []
        self._weigh({roll: score_at(roll) for roll in (self.roll, *rivals)})
        return self.roll

    def _rivals(self, floor: Floor | None, now: float) -> list[float]:
        """The other ways that are worth trying now."""
        ways = [roll for roll in QUARTERS if roll != self.roll]
        if floor and abs(floor.lean) > LEAN:
            ways.append(self._known_like((self.roll + floor.lean) % 360))
        # Someone who lies down can turn an upright camera, so a turned one is never final.
        if self.roll and now - self._checked >= SURE:
            return ways
        return [roll for roll in ways if self._leads.get(roll, 0.0) > -SETTLED]

    def _has_changed(self, frame: Frame) -> bool:
        """Since the last time that it had."""
        seen = Thumbnail(frame)
        if self._seen and not seen.differs_from(self._seen):
            return False
        self._seen = seen
        return True

    def _known_like(self, roll: float) -> float:
        """A way that has been tried, if one is about the same, so that its evidence adds up."""
        near = (way for way in (*QUARTERS, *self._leads) if _apart(way, roll) < ALIKE)
        return next(near, float(round(roll)))

    def _weigh(self, scores: dict[float, float]) -> None:
        present = scores.pop(self.roll)
        for roll, score in scores.items():
            # What leads by chance in an empty room must not add up over hours.
            lead = self._leads.get(roll, 0.0)
            lead = lead / 2 if lead > 0 and score < DOUBTFUL else lead
            evidence = _evidence(score, present, roll)
            self._leads[roll] = max(lead + evidence, -SETTLED)
            if roll in QUARTERS and min(evidence, self._leads[roll]) > 0:
                self._doubted = self._checked
        best = max(scores, key=self._leads.__getitem__)
        if self._leads[best] >= TURN:
            self.roll = best
            self._leads = {}
            self._doubted = -inf


def _evidence(score: float, present: float, roll: float) -> float:
    """For turning to `roll`, from the best scores there and in the present way."""
    if max(score, present) < DOUBTFUL:
        return 0.0
    if roll not in QUARTERS:  # the floor speaks for a lean, unless people speak against it
        return min(score - present + MARGIN, MOST_EVIDENCE)
    return min(score - max(present + MARGIN, DOUBTFUL), MOST_EVIDENCE)


def _apart(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)
