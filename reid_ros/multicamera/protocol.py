"""What a camera and a shared gallery tell each other.

Neither carries an image, or a time of day.
"""

from dataclasses import dataclass, field

from reid_ros.appearance.quality import Look
from reid_ros.gallery.events import Event
from reid_ros.identity.records import Sighting, Verdict

MOST_TRACKS = 128  # in one report
MOST_LOOKS = 12  # for one track
TIMEOUT = 2.5  # seconds of silence after which either side gives the other up


@dataclass
class Report:
    """Every living track, with its unacknowledged looks, so that a lost report costs nothing."""

    camera: str
    session: str  # changes when the camera restarts
    epoch: str  # the gallery's, as last heard
    number: int
    descriptor: str
    # A look has the number of the first report to carry it.
    tracks: list[tuple[Sighting, list[tuple[int, Look]]]]
    gallery: str = ""  # the run of the gallery node that it last heard from
    highest_id: int = 0  # of all that it has ever been given


@dataclass
class Reply:
    """`number` is that of the latest report that has been taken in."""

    session: str
    epoch: str  # changes when the gallery has lost what the camera told it
    number: int
    verdicts: dict[int, Verdict] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    gallery_size: int = 0
    refusal: str = ""
    gallery: str = ""  # changes when the gallery node restarts
