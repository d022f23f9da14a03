"""Whom a pass could be, how well each fits, and how far to trust the choice."""

from math import exp, log2

import numpy as np

from reid_ros.gallery.memory import Entry, Gallery
from reid_ros.identity.passes import Pass
from reid_ros.identity.records import Status
from reid_ros.settings import MatchSettings

SHORTLIST = 16
MARGIN = 0.05  # over the runner-up, and over another track that wants the same name
GLIMPSE, SETTLED = 0.25, 0.7  # seconds of evidence
HEIGHT_PENALTY = 0.1  # similarity lost at the height tolerance, roughly
OTHER_CAMERA = 0.24  # one person looks less alike from one camera to another, and so do strangers
FEW, PER_DOUBLING, MOST_FOR_SIZE = 4, 0.015, 0.12  # similarity taken off for each doubling of the gallery beyond FEW
COHORT, USUAL_RIVAL, LOOK_ALIKES = 4, 0.25, 0.5  # and this share of what the next best score above the usual
SOFTNESS = 0.055  # similarity that multiplies the odds by e

Ranking = list[tuple[float, Entry]]


def could_be(current: Pass, entry: Entry, gallery: Gallery) -> bool:
    return entry.id in gallery.people and (entry is current.person or entry.id not in current.companions)


def rank(current: Pass, gallery: Gallery, match: MatchSettings) -> Ranking:
    """Best first, without the entry that the pass made itself."""
    assert current.album
    tolerance, size = match.height_tolerance or np.inf, len(gallery.people)
    nearest = gallery.nearest(current.album, SHORTLIST + min(len(current.companions), SHORTLIST))
    entries = [entry for entry in nearest if entry is not current.person and could_be(current, entry, gallery)]
    if current.evidence >= SETTLED:
        entries = [entry for entry in entries if not abs(entry.height - current.height) > tolerance]
    if current.person and current.status == Status.REIDENTIFIED:
        entries.append(current.person)
    if not entries:
        return []
    scores = gallery.matcher.scores(current.album, [entry.album for entry in entries])
    apart = np.nan_to_num([abs(entry.height - current.height) / tolerance for entry in entries])
    scores -= _crowding(scores, size) + HEIGHT_PENALTY * (apart - 0.4).clip(0, 1)
    allowance = OTHER_CAMERA * size / (size + 2 * FEW)  # it grows as the cameras' biases become known
    scores += [allowance * (current.camera not in entry.album.cameras) for entry in entries]
    return sorted(zip(scores.tolist(), entries, strict=True), key=lambda item: -item[0])


def _crowding(scores: np.ndarray, size: int) -> float:
    """A good score means less when there were many to choose from, or when many others score well too."""
    others = np.sort(scores)[-2 : -2 - COHORT : -1]
    alike = float((others - USUAL_RIVAL).clip(0).sum()) / COHORT
    return min(PER_DOUBLING * max(log2(size / FEW), 0), MOST_FOR_SIZE) + LOOK_ALIKES * alike


def duplicates(person: Entry, score: float, other: Entry, gallery: Gallery, match: MatchSettings) -> bool:
    """Whether `other`, whom a pass fits by `score`, is `person` enrolled twice."""
    met = other.id in person.companions or person.id in other.companions
    unequal = abs(person.height - other.height) > (match.height_tolerance or np.inf) / 2
    if score < match.accept or met or unequal or (person.name and other.name):
        return False
    return bool(gallery.matcher.scores(person.album, [other.album])[0] >= match.accept + MARGIN)


def confidence(current: Pass, ranking: Ranking, person: Entry | None, match: MatchSettings) -> float:
    """The chosen one's share of the odds, among the candidates and 'nobody known' (None)."""
    softness = SOFTNESS * (1 + exp(-current.evidence / GLIMPSE))
    odds = {entry: exp((score - match.accept + MARGIN / 2) / softness) for score, entry in ranking}
    return (odds.get(person, 0.0) if person else 1.0) / (1 + sum(odds.values()))
