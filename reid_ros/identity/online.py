"""The default rule: decide while the person is in view, as evidence adds up, and keep checking."""

from dataclasses import replace
from math import exp, isnan, log2, nan

import numpy as np

from reid_ros.appearance.observer import LEAST_QUALITY, Look
from reid_ros.identity.album import Album
from reid_ros.identity.gallery import Entry
from reid_ros.identity.identifier import Identifier
from reid_ros.identity.passes import Pass
from reid_ros.identity.records import EventType, Sighting, Status

SHORTLIST = 16
MARGIN = 0.05  # over the runner-up, and over another track that wants the same name
CAUTION, CAUTION_FADES = 0.1, 0.25  # extra similarity asked of a first glimpse; seconds of evidence
LEAST_TO_NAME, LEAST_TO_ENROL = 0.05, 0.15  # seconds of evidence
SHOWN = (0.22, 0.6)  # squared weight of the parts in a view, from worthless to enough
LONGEST_LOOK = 0.6  # seconds of evidence that one view can give
# Under match.reject, a view is not of the track's person: if the tracker had its doubts, and if it had none.
STRANGE, VERY_STRANGE = 0.11, 0.25
ENOUGH_DOUBT = 0.2  # seconds of such views that split a track
HEIGHT_APPEARS, HEIGHT_SETTLES = 0.25, 0.7  # seconds of evidence
HEIGHT_PENALTY = 0.1  # similarity lost at the height tolerance, roughly
OTHER_CAMERA = 0.28  # one person looks less alike, and so do strangers, from one camera to another
FEW, PER_DOUBLING, MOST_FOR_SIZE = 4, 0.02, 0.12  # similarity taken off for each doubling of the gallery beyond FEW
COHORT, USUAL_RIVAL, LOOK_ALIKES = 4, 0.25, 0.5  # and this share of what the next best score above the usual
SOFTNESS = 0.045  # similarity that multiplies the odds by e

Ranking = list[tuple[float, Entry]]


class OnlineIdentifier(Identifier):
    def _consider(self, looked: list[tuple[Pass, Sighting]]) -> None:
        fresh = [current for current, s in looked if s.look and self._absorb(current, s.look, s.contested)]
        for current in fresh:
            self._vouch(current)
        rankings = {current: self._rank(current) for current in fresh}
        # The surest go first; each name that is given narrows the choice for the rest.
        for current in sorted(fresh, key=lambda p: -rankings[p][0][0] if rankings[p] else 0):
            ranking = [(score, entry) for score, entry in rankings[current] if self._could_be(current, entry)]
            if current.person:
                self._review(current, ranking)
            else:
                rivals = [r for other, r in rankings.items() if other is not current and not other.person]
                self._decide(current, ranking, rivals)
            self._vouch(current)

    def _vouch(self, current: Pass) -> None:
        """Its name has just been confirmed by a view, so nobody else in this camera's view is that person."""
        for other in self.passes[current.camera].values():
            if current.person and current.visible and other.visible and other is not current:
                other.companions.add(current.person.id)

    def _in_use(self, current: Pass, person: Entry) -> bool:
        return any(p.visible and p.person is person and p is not current for p in self.passes[current.camera].values())

    def _conclude(self, ended: Pass) -> None:
        # A recognised pass joins the gallery only now, so that a wrong name cannot confirm itself meanwhile.
        if ended.person and ended.album and ended.status == Status.REIDENTIFIED:
            ended.person.measure(ended.height)
            self.gallery.update(ended.person, ended.person.album.joined(ended.album).compacted())

    def _absorb(self, current: Pass, look: Look, contested: bool) -> bool:
        """Adds a view to the pass, unless the track seems to have jumped to someone else."""
        look = replace(look, quality=look.quality * float(np.interp((look.view.weights**2).sum(), SHOWN, (0, 1))))
        if look.quality < LEAST_QUALITY:
            return False
        looks, current.doubts = [*current.doubts, look], []
        if not self._is_strange(current, look, contested or len(looks) > 1):
            looks = [look]
        elif len(looks) + contested < 2 or sum(each.quality * max(each.seconds, 0.15) for each in looks) < ENOUGH_DOUBT:
            current.doubts = looks
            return False
        else:
            self._end(current)
            current.restart(self.gallery.now)
        for each in looks:
            glimpse = Album.of(each.view, each.quality, current.camera)
            current.album = current.album.joined(glimpse).compacted() if current.album else glimpse
            current.evidence += each.quality * min(each.seconds, LONGEST_LOOK)
        if (person := current.person) and current.album and current.status == Status.NEW:
            person.height = person.height if isnan(current.height) else current.height
            # The entry is this pass, unless someone else's pass has been added to it meanwhile.
            alone = set(person.album.cameras) == {current.camera}
            self.gallery.update(person, current.album if alone else person.album.joined(glimpse).compacted())
        return True

    def _is_strange(self, current: Pass, look: Look, contested: bool) -> bool:
        # A first glimpse is too little to go by, unless the tracker has doubts too.
        if not current.album or (current.evidence < 2 * CAUTION_FADES and not contested):
            return False
        glimpse, match = Album.of(look.view, look.quality, current.camera), self.settings.match
        nearest = self.gallery.nearest(glimpse, 6) if contested and current.person else []
        others = [entry.album for entry in nearest if entry is not current.person]
        own, *rest = self.gallery.matcher.scores(glimpse, [current.album, *others])
        if own < match.reject - (STRANGE if contested else VERY_STRANGE):
            return True
        return max(rest, default=-1) > max(match.accept, own + 2 * MARGIN)

    def _could_be(self, current: Pass, entry: Entry) -> bool:
        return entry.id in self.gallery.people and (entry is current.person or entry.id not in current.companions)

    def _rank(self, current: Pass) -> Ranking:
        """The people whom this pass could be, best first, without the entry that it made itself."""
        assert current.album
        tolerance = self.settings.match.height_tolerance or np.inf
        nearest = self.gallery.nearest(current.album, SHORTLIST + min(len(current.companions), SHORTLIST))
        entries = [entry for entry in nearest if entry is not current.person and self._could_be(current, entry)]
        if current.evidence >= HEIGHT_SETTLES:
            entries = [entry for entry in entries if not abs(entry.height - current.height) > tolerance]
        if current.person and current.status == Status.REIDENTIFIED:
            entries.append(current.person)
        if not entries:
            return []
        scores = self.gallery.matcher.scores(current.album, [entry.album for entry in entries])
        apart = np.nan_to_num([abs(entry.height - current.height) / tolerance for entry in entries])
        scores -= self._crowding(scores) + HEIGHT_PENALTY * (apart - 0.4).clip(0, 1)
        allowance = OTHER_CAMERA * self.size / (self.size + 2 * FEW)  # it grows as the cameras' biases become known
        scores += [allowance * (current.camera not in entry.album.cameras) for entry in entries]
        return sorted(zip(scores.tolist(), entries, strict=True), key=lambda item: -item[0])

    def _crowding(self, scores: np.ndarray) -> float:
        """A good score means less when there were many to choose from, or when many others score well too."""
        others = np.sort(scores)[-2 : -2 - COHORT : -1]
        alike = (others - USUAL_RIVAL).clip(0).sum() / COHORT
        return min(PER_DOUBLING * max(log2(self.size / FEW), 0), MOST_FOR_SIZE) + LOOK_ALIKES * float(alike)

    def _decide(self, current: Pass, ranking: Ranking, rivals: list[Ranking]) -> None:
        match, caution = self.settings.match, CAUTION * exp(-current.evidence / CAUTION_FADES)
        best, person = ranking[0] if ranking else (-1.0, None)
        patience = min(current.evidence / max(match.patience, 1e-6), 1.0)
        new_below = match.reject - caution + patience * (match.accept - match.reject)
        if person and best >= match.accept + caution:
            wanted = max((score for other in rivals for score, entry in other[:1] if entry is person), default=-1.0)
            second = next((s for s, entry in ranking[1:] if not self._duplicates(person, s, entry)), -1.0)
            waits = self._awaits_height(current, person) or self._in_use(current, person)
            if best - max(second, wanted) >= MARGIN and current.evidence >= LEAST_TO_NAME and not waits:
                self._name(current, person, Status.REIDENTIFIED, self._confidence(current, ranking, person))
        elif best < new_below and current.evidence >= LEAST_TO_ENROL:
            self._enrol(current, self._confidence(current, ranking, None))
        if not current.person and best >= match.reject and patience > 0.5:
            current.status = Status.AMBIGUOUS
        self._explain(current, ranking)

    def _awaits_height(self, current: Pass, person: Entry) -> bool:
        """Clothes alone must not name someone whose height is about to say otherwise."""
        tolerance = self.settings.match.height_tolerance
        if not tolerance or isnan(person.height):
            return False
        if isnan(current.height):
            return current.evidence < HEIGHT_APPEARS
        return abs(current.height - person.height) > tolerance / 2 and current.evidence < HEIGHT_SETTLES

    def _duplicates(self, person: Entry, score: float, other: Entry) -> bool:
        """Whether two candidates are one person enrolled twice, so that the second is no rival to the first."""
        accept = self.settings.match.accept
        met = other.id in person.companions or person.id in other.companions
        unequal = abs(person.height - other.height) > (self.settings.match.height_tolerance or np.inf) / 2
        if score < accept or met or unequal or (person.name and other.name):
            return False
        return bool(self.gallery.matcher.scores(person.album, [other.album])[0] >= accept + MARGIN)

    def _review(self, current: Pass, ranking: Ranking) -> None:
        match, person = self.settings.match, current.person
        assert person
        own = next((score for score, entry in ranking if entry is person), -1.0)
        others = [(score, entry) for score, entry in ranking if entry is not person]
        best, other = others[0] if others else (-1.0, None)
        second = others[1][0] if len(others) > 1 else -1.0
        settled = current.evidence > HEIGHT_SETTLES
        clear = settled and best >= max(match.accept, own, second) + MARGIN
        if other and self._in_use(current, other):
            pass  # that track's next view will show which of the two is right
        elif other and clear and current.status == Status.NEW and not (person.name and other.name):
            self.merge(person.id, other.id)
        elif other and settled and own >= match.accept and self._duplicates(person, best, other):
            self.merge(max(person.id, other.id), min(person.id, other.id))
        elif other and clear and current.status == Status.REIDENTIFIED:
            self.gallery.events.append(person.event(EventType.LEFT, current.camera))
            self._name(current, other, Status.REIDENTIFIED, nan)
        elif current.status == Status.REIDENTIFIED and own < match.reject and current.evidence < 2 * match.patience:
            self.gallery.events.append(person.event(EventType.LEFT, current.camera))
            current.unname()
            return
        if current.person is not person:
            self._explain(current, ranking)
        current.confidence = self._confidence(
            current, ranking, current.person if current.status != Status.NEW else None
        )

    def _confidence(self, current: Pass, ranking: Ranking, person: Entry | None) -> float:
        """The chosen one's share of the odds, among the candidates and 'nobody known' (None)."""
        match = self.settings.match
        softness = SOFTNESS * (1 + exp(-current.evidence / CAUTION_FADES))
        odds = {entry: exp((score - (match.accept + match.reject) / 2) / softness) for score, entry in ranking}
        return (odds.get(person, 0.0) if person else 1.0) / (1 + sum(odds.values()))

    @staticmethod
    def _explain(current: Pass, ranking: Ranking) -> None:
        current.score = ranking[0][0] if ranking else nan
        current.runner_up = next(((e.id, score) for score, e in ranking if e is not current.person), (None, nan))
