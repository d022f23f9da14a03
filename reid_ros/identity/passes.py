"""What is known of one track on its way past a camera."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import inf, nan

from reid_ros.gallery.album import Album
from reid_ros.gallery.entry import MOST_COMPANIONS, Entry
from reid_ros.identity.continuity import Doubt
from reid_ros.identity.reasons import candidates
from reid_ros.identity.records import Reason, Status
from reid_ros.identity.site import Claims, Weighing

SETTLED = 0.9  # seconds of good views


@dataclass(eq=False)
class Pass:
    """It lasts as long as the track, or until that is split."""

    camera: str
    started: float
    visible: bool = True
    album: Album | None = None
    evidence: float = 0.0  # seconds of good views
    height: float = nan
    height_agreed: bool = False  # with that of its person, at any time
    looked: float = -inf  # the time of its last view
    hidden: float = 0.0  # seconds out of sight since its last view
    doubt: Doubt = field(default_factory=Doubt)
    forgotten: bool = False  # on request, while in view
    echo: bool = False  # it shows someone whom another track has
    trusted: bool = False  # it is the person being followed, and teaches the gallery at once
    splits: int = 0

    # Those seen together share their claims, so that a name that is corrected no longer rules
    # anyone out.
    claims: Claims = field(default_factory=dict)
    rivals: dict[object, Claims] = field(default_factory=dict)
    bystanders: list[Claims] = field(default_factory=list)  # rivals only while they are shown
    token: object = field(default_factory=object)

    status: Status = Status.PENDING
    person: Entry | None = None
    confidence: float = nan
    last_seen_before: float = nan
    score: float = nan
    runner_up: tuple[int | None, float] = (None, nan)
    reason: Reason | None = None

    @property
    def settled_height(self) -> float:
        """A height that is fit to be stored.

        A wrong one would keep a person's entries apart for good.
        """
        return self.height if self.evidence >= SETTLED else nan

    def claim(self, claims: Claims) -> None:
        """Replaces its claims in place, since its rivals hold the same dictionary."""
        self.claims.clear()
        self.claims.update(claims)

    def meet(self, others: Iterable["Pass"]) -> None:
        """Notes who else is in view. A track that may have jumped is no witness.

        Nor, yet, is one with no view since this pass began: it may be this person's last track,
        coasting on.
        """
        self.bystanders = []
        for other in others:
            if other is self or not other.visible or other.doubt.likely or other.echo:
                continue
            if other.looked >= self.started:
                self._note(other)
                other._note(self)
            else:
                self.bystanders.append(other.claims)

    def _note(self, other: "Pass") -> None:
        self.rivals.pop(other.token, None)
        self.rivals[other.token] = other.claims
        if len(self.rivals) > MOST_COMPANIONS:
            del self.rivals[next(iter(self.rivals))]

    def companions(self) -> set[int]:
        """The people who were more likely than not in view with it."""
        return {
            entry.id
            for claims in self.rivals.values()
            for entry, odds in claims.items()
            if odds > 1
        }

    def explain(self, weighing: Weighing) -> None:
        """Takes the probabilities that are published from the weighing that decided."""
        best = weighing.best()
        rival = weighing.best(without=self.person)
        if self.status == Status.NEW:
            self.confidence = weighing.probability(None)
        elif self.person in weighing.people:
            self.confidence = weighing.probability(self.person)
        self.score = weighing.probability(best) if best else nan
        self.runner_up = (rival.id, weighing.probability(rival)) if rival else (None, nan)

    def note_height(self, weighing: Weighing) -> None:
        """Remembers that its height has fitted its name. A new entry's is its own."""
        if self.person:
            self.height_agreed |= self.status == Status.NEW or weighing.height_agrees(self.person)

    def give_reason(self, words: str, weighing: Weighing | None = None) -> None:
        """For the decision that has just been made."""
        self.reason = Reason(words, self.evidence, candidates(weighing) if weighing else ())

    def unname(self) -> None:
        """Takes the name back."""
        self.trusted = False
        self.height_agreed = False
        self.status = Status.PENDING
        self.person = None
        self.confidence = nan

    def restart(self, now: float) -> None:
        """The track has jumped to someone else."""
        vars(self).update(vars(Pass(self.camera, now, self.visible, splits=self.splits + 1)))
