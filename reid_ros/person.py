"""What the pipeline says of one person in one frame."""

from dataclasses import dataclass, replace
from math import isnan, nan

from reid_ros.camera.view import View
from reid_ros.identity.records import Reason, Status, Verdict
from reid_ros.people.track import POSITION_NOISE, Track
from reid_ros.streams.clock import Timeline

Vector = tuple[float, float, float]
UNKNOWN = (nan, nan, nan)


@dataclass(frozen=True)
class Person:
    """What is not measured is NaN. Times are on the frames' own clock."""

    track_id: int
    person_id: int | None
    status: Status
    confidence: float = nan
    uuid: str = ""
    name: str = ""
    box: tuple[float, float, float, float] = (0, 0, 0, 0)  # x, y, width, height, as published
    position: Vector = UNKNOWN
    velocity: Vector = UNKNOWN
    height: float = nan
    first_seen: float = 0.0
    last_seen: float = 0.0
    score: float = nan  # the best candidate's probability; in the papers' rules, its similarity
    runner_up: int | None = None
    runner_up_score: float = nan
    presence: float = nan  # the detector's score that this is a person
    deviation: float = nan  # of the position along each axis, in metres
    distance: float = nan  # from the camera, in metres
    splits: int = 0  # how often the track has been found to have jumped to someone else
    reason: Reason | None = None  # in a decision that this machine's gallery has made

    @property
    def located(self) -> bool:
        """Whether there is a position."""
        return not isnan(self.position[0])

    @staticmethod
    def of(track: Track, verdict: Verdict, view: View, time: Timeline) -> "Person":
        """As a frame shows them."""
        left, top, right, bottom = view.published_box(track.body.box).tolist()
        motion = None if track.body.position is None else track.world
        first_age = time.now - track.started if isnan(verdict.first_age) else verdict.first_age
        return Person(
            track_id=track.id,
            person_id=verdict.person_id,
            status=verdict.status,
            confidence=verdict.confidence,
            uuid=verdict.uuid,
            name=verdict.name,
            box=(left, top, right - left, bottom - top),
            position=tuple(motion.position.tolist()) if motion else UNKNOWN,
            velocity=tuple(motion.velocity.tolist()) if motion and motion.updates else UNKNOWN,
            height=track.height,
            first_seen=time.stamp - first_age,
            last_seen=time.stamp - (time.now - track.seen),
            score=verdict.score,
            runner_up=verdict.runner_up,
            runner_up_score=verdict.runner_up_score,
            presence=track.body.score,
            deviation=motion.deviation(motion.time, POSITION_NOISE) if motion else nan,
            distance=float(track.body.distance) if motion else nan,
            splits=verdict.splits,
        )

    @staticmethod
    def decided(track: Track, verdict: Verdict, view: View, time: Timeline) -> "Person":
        """As a decision announces them: with its reason, and when they were last here."""
        person = Person.of(track, verdict, view, time)
        before = time.stamp - verdict.absence if verdict.absence else person.last_seen
        return replace(person, last_seen=before, reason=verdict.reason)
