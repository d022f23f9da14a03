"""Whether a track still follows the same person.

Only a contest in the tracker lets appearance say otherwise.
"""

from dataclasses import dataclass, field
from math import inf

import numpy as np

from reid_ros.appearance.quality import Look
from reid_ros.gallery.album import Album
from reid_ros.gallery.entry import Entry
from reid_ros.identity.evidence import Evidence
from reid_ros.identity.site import Site

CROSSING = 0.03  # the odds that a contest in plain view has led a track to someone else
HIDING = 0.3  # and what each second out of sight adds to them
PROVEN = 20.0  # the odds at which it has
LONGEST_DOUBT = 1.0  # seconds of good views after which the likelier answer is taken


@dataclass
class Doubt:
    """The odds that the track has jumped, and the views that are held back meanwhile."""

    odds: float = 0.0
    looks: list[Look] = field(default_factory=list)

    @property
    def open(self) -> bool:
        """Whether new views must still be weighed."""
        return self.odds > CROSSING / PROVEN

    @property
    def likely(self) -> bool:
        """Whether the track's name must be held back."""
        return self.odds > 1

    @property
    def proven(self) -> bool:
        """Whether the track must be split."""
        return self.odds > PROVEN or (self.likely and self._overdue)

    @property
    def holds(self) -> bool:
        """Whether its views must stay out of the album."""
        return self.odds > 1 / PROVEN and not self._overdue

    @property
    def _overdue(self) -> bool:
        return sum(look.evidence for look in self.looks) > LONGEST_DOUBT

    def contest(self, hidden: float) -> None:
        """Raises the odds after a contest, and `hidden` seconds out of sight."""
        self.odds = max(self.odds, CROSSING + HIDING * hidden)

    def challenge(self) -> None:
        """Another track looks just as this one did. If this one's own views do not, it jumped."""
        if self.holds and self.looks:
            self.odds = inf

    def weigh(
        self, site: Site, look: Look, camera: str, album: Album, person: Entry | None
    ) -> None:
        """Sets a new view against the track's own album and person, and against all others."""
        glimpse = Album.of(look.view, look.worth, camera)
        fit = site.space().fit(glimpse, [album, person.album] if person else [album])
        # Moments apart, one person looks as they do at the steadiest kind of site.
        same = Evidence.of(fit, look.evidence).ratios[-1].max()
        others = site.weigh(glimpse, look.evidence, own=person)
        self.odds *= np.mean([1.0, *others.evidence.ratios[-1]]).clip(1) / same
        self.looks.append(look)
