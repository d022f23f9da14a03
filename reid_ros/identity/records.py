"""What passes between a camera and the gallery."""

from dataclasses import dataclass
from enum import IntEnum
from math import nan

from reid_ros.appearance.quality import Look

# Seconds for which the target can be out of sight, and still be predicted and keep their name.
HIDDEN_FOR = 1.5


class Status(IntEnum):
    """As in the PersonIdentity message."""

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
class Candidate:
    """The evidence that a pass is one known person.

    Factors multiply the odds against a stranger.
    """

    person_id: int
    likeness: float  # about 0 for strangers and 1 for the same pictures
    height_gap: float  # metres; NaN if either height is unknown
    probability: float = nan  # this and the factors are NaN in the papers' rules
    by_looks: float = nan
    by_height: float = nan
    by_company: float = nan  # under 1 if another track, in view with this one, is likely them
    by_habits: float = nan  # the odds before looking: how usual it is here that someone returns
    ruled_out: str = ""  # why, in words


@dataclass(frozen=True)
class Reason:
    """Why a decision was made."""

    words: str
    seconds: float  # of good views behind it
    candidates: tuple[Candidate, ...] = ()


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
    reason: Reason | None = None

    @property
    def key(self) -> tuple[Status, int | None]:
        """What must change for there to be a new decision."""
        return self.status, self.person_id


@dataclass(frozen=True)
class Wish:
    """Whom a camera is to follow: by one of these, or with none of them nobody."""

    person_id: int = 0
    name: str = ""
    track_id: int = 0


@dataclass(frozen=True)
class Chosen:
    """Who that is."""

    person_id: int
    uuid: str
    name: str
    unseen: float  # seconds since any camera saw them
