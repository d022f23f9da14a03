"""What is known of one track on its way past a camera."""

from dataclasses import dataclass, field
from math import nan

from reid_ros.appearance.quality import Look
from reid_ros.gallery.album import Album
from reid_ros.gallery.memory import Entry
from reid_ros.identity.records import Status


@dataclass(eq=False)
class Pass:
    camera: str
    started: float
    visible: bool = True
    album: Album | None = None
    evidence: float = 0.0  # seconds of good views
    best_quality: float = 0.0
    height: float = nan
    companions: set[int] = field(default_factory=set)
    doubts: list[Look] = field(default_factory=list)  # latest views that did not fit, held out of the album
    splits: int = 0

    status: Status = Status.PENDING
    person: Entry | None = None
    confidence: float = nan
    last_seen_before: float = nan
    score: float = nan
    runner_up: tuple[int | None, float] = (None, nan)

    def unname(self) -> None:
        self.status, self.person, self.confidence = Status.PENDING, None, nan

    def restart(self, now: float) -> None:
        """The track has jumped to someone else."""
        self.unname()
        self.album, self.evidence, self.height, self.companions = None, 0.0, nan, set()
        self.started, self.best_quality, self.splits = now, 0.0, self.splits + 1
