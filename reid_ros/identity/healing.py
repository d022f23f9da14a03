"""Finds entries that are one person, enrolled twice, and says when they must stay apart anyway."""

from collections.abc import Collection
from dataclasses import dataclass
from math import inf

from reid_ros.gallery.album import Album
from reid_ros.gallery.entry import Entry
from reid_ros.identity.passes import Pass
from reid_ros.identity.site import Site, Weighing
from reid_ros.identity.space import TEACHERS

CERTAIN = 0.95  # the probability from which two entries are merged, since that cannot be undone
SUSPECT = 0.1  # and from which they are reported as likely duplicates


@dataclass(frozen=True)
class Duplicate:
    """Two entries of one person, and the reason in words."""

    entries: tuple[Entry, Entry]
    why: str
    joins_albums: bool = True

    def by_precedence(self) -> list[Entry]:
        """First the one whose id stays: the kept one, or else the older."""
        return sorted(self.entries, key=lambda entry: (not entry.kept, entry.id))

    def is_barred(self, passes: Collection[Pass], followed: Collection[Entry]) -> bool:
        """Never two people whom a user has named or kept, nor two whom one camera sees now."""
        one, other = self.entries
        if (one.name and other.name) or (one.kept and other.kept):
            return True
        # Elsewhere a mirror explains twins; here a look-alike would lead the robot away.
        if (one in followed or other in followed) and _have_met(one, other, passes):
            return True
        return bool(_cameras_on(one, passes) & _cameras_on(other, passes))


def by_likeness(person: Entry, weighing: Weighing) -> Duplicate | None:
    """`weighing` is of that person's own views, against everyone else."""
    other = weighing.best(without=person)
    if not other or weighing.probability(other) < CERTAIN:
        return None
    why = "With more views, two entries proved to be one person."
    return Duplicate((person, other), why, joins_albums=not (person.kept or other.kept))


def by_continuity(site: Site, album: Album, person: Entry, weighing: Weighing) -> Duplicate | None:
    """A track that turns from one entry into another shows them to be one person."""
    other = weighing.best(without=person)
    if not other or min(weighing.alone(person), weighing.alone(other)) < CERTAIN:
        return None
    if person.has_met(other) or not site.shows_in_turn(album, person, other):
        return None
    return Duplicate((person, other), "One unbroken track showed both entries in turn.")


def weigh_entry(site: Site, person: Entry, height_tolerance: float) -> Weighing:
    """Against everyone else, as if it were a long pass."""
    return site.weigh(
        person.album,
        float(person.album.masses.sum()),
        height=person.height,
        tolerance=height_tolerance,
        rivals=[dict.fromkeys(site.gallery.companions_of(person), inf)],
        own=person,
    )


def suspects(site: Site, height_tolerance: float) -> list[tuple[int, int, float]]:
    """Pairs of ids that may well be one person, with that probability. The likeliest is first."""
    pairs: dict[tuple[int, int], float] = {}
    for person in site.gallery.latest(TEACHERS):
        weighing = weigh_entry(site, person, height_tolerance)
        if other := weighing.best():
            pair = (min(person.id, other.id), max(person.id, other.id))
            pairs[pair] = max(pairs.get(pair, 0.0), weighing.probability(other))
    likely = [(*pair, chance) for pair, chance in pairs.items() if chance >= SUSPECT]
    return sorted(likely, key=lambda found: -found[2])


def _cameras_on(person: Entry, passes: Collection[Pass]) -> set[str]:
    return {each.camera for each in passes if each.visible and each.person is person}


def _have_met(one: Entry, other: Entry, passes: Collection[Pass]) -> bool:
    """On passes that are over, or that are still going on."""
    pairs = {(each.person, met) for each in passes for met in each.companions()}
    return one.has_met(other) or (one, other.id) in pairs or (other, one.id) in pairs
