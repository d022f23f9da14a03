"""What passes between a camera and the gallery."""

from dataclasses import dataclass
from enum import IntEnum
from math import nan

from reid_ros.appearance.quality import Look


class Status(IntEnum):
    PENDING = 0
    NEW = 1
    REIDENTIFIED = 2
    AMBIGUOUS = 3


@dataclass
class Sighting:
    """A camera's report on one living track. A track that is no longer reported has ended."""

    track_id: int
    visible: bool = True
    look: Look | None = None
    height: float = nan
    contested: bool = False  # it may just have jumped to someone else


@dataclass(frozen=True)
class Verdict:
    """Who a track is. Ages are in seconds before now, so that clocks need not agree."""

    status: Status = Status.PENDING
    person_id: int | None = None
    uuid: str = ""
    name: str = ""
    confidence: float = nan
    first_age: float = nan
    absence: float = 0.0  # since a returning person was seen before this track
    splits: int = 0  # how often the track has jumped to someone else
    score: float = nan  # of the best candidate when it was decided
    runner_up: int | None = None  # the best candidate who was not chosen
    runner_up_score: float = nan

    @property
    def key(self) -> tuple[Status, int | None]:
        """What must change for there to be a new decision."""
        return self.status, self.person_id
