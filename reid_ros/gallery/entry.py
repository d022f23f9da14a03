"""One remembered person."""

from dataclasses import dataclass, field
from math import isnan, nan
from uuid import uuid4

from reid_ros.gallery.album import Album
from reid_ros.gallery.events import Event, EventType

MOST_COMPANIONS = 32
NEW_HEIGHT = 0.3  # the share that one more pass has in a person's height


@dataclass(eq=False)
class Entry:
    """Two entries are equal only if they are the same one."""

    id: int
    album: Album
    first_seen: float  # on the gallery's clock
    last_seen: float
    height: float = nan
    uuid: str = field(default_factory=lambda: str(uuid4()))
    name: str = ""
    kept: bool = False  # never expires
    # From a file that did not say what its expiry was; does not expire until one is set.
    exempt: bool = False
    # Seen at the same time by one camera, so someone else.
    companions: set[int] = field(default_factory=set)
    first_stamp: float = nan  # the frames' own times, for people to read
    last_stamp: float = nan
    last_camera: str = ""  # never stored

    @property
    def can_expire(self) -> bool:
        return not (self.kept or self.exempt)

    def event(self, kind: EventType, camera: str = "", into: "Entry | None" = None) -> Event:
        """`camera` is for LEFT, and `into` for MERGED."""
        merged = (into.id, into.uuid) if into else ()
        return Event(kind, self.id, self.uuid, self.name, camera, *merged)

    def has_met(self, other: "Entry") -> bool:
        """Whether the two were in view together, on a pass that is over."""
        return other.id in self.companions or self.id in other.companions

    def meet(self, others: set[int]) -> None:
        """Notes ids that were in view with them. Only the newest are kept."""
        self.companions = set(sorted((self.companions | others) - {self.id})[-MOST_COMPANIONS:])

    def measure(self, height: float) -> None:
        """Moves the height some way towards one more pass's."""
        if not isnan(height):
            self.height = (
                height if isnan(self.height) else self.height + NEW_HEIGHT * (height - self.height)
            )

    def absorb(self, other: "Entry") -> None:
        """Takes over all but the album of someone who has proved to be this person."""
        self.name = self.name or other.name
        self.kept |= other.kept
        self.exempt |= other.exempt
        earliest = min((self, other), key=lambda entry: entry.first_seen)
        self.first_seen = earliest.first_seen
        self.first_stamp = earliest.first_stamp
        latest = max((self, other), key=lambda entry: entry.last_seen)
        self.last_seen = latest.last_seen
        self.last_stamp = latest.last_stamp
        self.last_camera = latest.last_camera
        self.measure(other.height)
        self.meet(other.companions)
        self.companions.discard(other.id)
