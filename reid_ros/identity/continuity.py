"""Whether a track still follows the same person. Only a contest in the tracker lets appearance say otherwise."""

from dataclasses import dataclass, field

import numpy as np

from reid_ros.appearance.quality import Look
from reid_ros.gallery.album import Album
from reid_ros.gallery.memory import Entry
from reid_ros.identity.evidence import Evidence
from reid_ros.identity.site import Site

JUMP = 0.1  # the odds that a contest has led a track to someone else
PROVEN = 30.0  # odds at which it has; and under the inverse, it has not


@dataclass
class Doubt:
    """The odds that the track has jumped, and the views since then, which are held out of its album meanwhile."""

    odds: float = 0.0
    looks: list[Look] = field(default_factory=list)

    @property
    def proven(self) -> bool:
        return self.odds > PROVEN

    def weigh(self, site: Site, look: Look, camera: str, album: Album, person: Entry | None) -> None:
        """Sets a new view against the track's own album and person, and against everyone else and strangers."""
        glimpse = Album.of(look.view, look.worth, camera)
        fit = site.space().fit(glimpse, [album, person.album] if person else [album])
        # Moments apart, one person looks as they do at the steadiest kind of site.
        same = Evidence.of(fit, look.evidence).ratios[-1].max()
        others = site.weigh(glimpse, look.evidence, own=person)
        other = max(1.0, np.mean(others.evidence.ratios[-1])) if others.people else 1.0
        self.odds = max(self.odds, JUMP) * other / same
        self.looks.append(look)
