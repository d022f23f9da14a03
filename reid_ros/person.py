"""What the pipeline says of one person in one frame."""

from dataclasses import dataclass
from math import isnan, nan

from reid_ros.identity.records import Status, Verdict
from reid_ros.people.track import Track

UNKNOWN = (nan, nan, nan)


@dataclass(frozen=True)
class Person:
    """What is not measured is NaN. Times are on the frames' own clock."""

    track_id: int
    person_id: int | None
    status: Status
    confidence: float
    uuid: str
    name: str
    box: tuple[float, float, float, float]  # x, y, width, height in the colour image
    position: tuple[float, float, float]
    velocity: tuple[float, float, float]
    height: float
    first_seen: float
    last_seen: float
    score: float  # the best candidate's probability; in the papers' rules, its similarity
    runner_up: int | None
    runner_up_score: float

    @staticmethod
    def of(track: Track, verdict: Verdict, stamp: float, now: float) -> "Person":
        x1, y1, x2, y2 = track.body.box.tolist()
        motion = None if isnan(track.body.position[0]) else track.world
        return Person(
            track.id,
            verdict.person_id,
            verdict.status,
            verdict.confidence,
            verdict.uuid,
            verdict.name,
            (x1, y1, x2 - x1, y2 - y1),
            tuple(motion.position.tolist()) if motion else UNKNOWN,
            tuple(motion.velocity.tolist()) if motion and motion.updates else UNKNOWN,
            track.height,
            stamp - (now - track.started if isnan(verdict.first_age) else verdict.first_age),
            stamp - (now - track.seen),
            verdict.score,
            verdict.runner_up,
            verdict.runner_up_score,
        )
