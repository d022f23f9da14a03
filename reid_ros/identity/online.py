"""The default rule: decide while the person is in view, as evidence adds up, and keep checking."""

from math import exp, isnan, nan

from reid_ros.appearance.quality import LEAST_QUALITY, Look
from reid_ros.gallery.album import Album
from reid_ros.gallery.events import EventType
from reid_ros.gallery.memory import Entry
from reid_ros.identity.candidates import GLIMPSE, MARGIN, SETTLED, Ranking, confidence, could_be, duplicates, rank
from reid_ros.identity.identifier import Identifier
from reid_ros.identity.passes import Pass
from reid_ros.identity.records import Sighting, Status

CAUTION = 0.1  # extra similarity asked of a first glimpse
LEAST_TO_NAME, LEAST_TO_ENROL = 0.05, 0.15  # seconds of evidence
GOOD, POOR_VIEWS = 0.6, 0.8  # without one view this good, enrolling takes this many seconds of evidence
LONGEST_LOOK = 0.6  # seconds of evidence that one view can give
# Under match.reject, a view is not of the track's person: if the tracker had its doubts, and if it had none.
STRANGE, VERY_STRANGE = 0.16, 0.25
ENOUGH_DOUBT = 0.2  # seconds of such views that split a track


class OnlineIdentifier(Identifier):
    def _consider(self, looked: list[tuple[Pass, Sighting]]) -> None:
        fresh = [current for current, s in looked if s.look and self._absorb(current, s.look, s.contested)]
        for current in fresh:
            self._vouch(current)
        rankings = {current: rank(current, self.gallery, self.settings.match) for current in fresh}
        # The surest go first; each name that is given narrows the choice for the rest.
        for current in sorted(fresh, key=lambda p: -rankings[p][0][0] if rankings[p] else 0):
            ranking = [(score, entry) for score, entry in rankings[current] if could_be(current, entry, self.gallery)]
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
        if look.worth < LEAST_QUALITY:
            return False
        looks, current.doubts = [*current.doubts, look], []
        if not self._is_strange(current, look, contested or len(looks) > 1):
            looks = [look]
        elif len(looks) + contested < 2 or sum(each.worth * max(each.seconds, 0.15) for each in looks) < ENOUGH_DOUBT:
            current.doubts = looks
            return False
        else:
            self._end(current)
            current.restart(self.gallery.now)
        for each in looks:
            glimpse = Album.of(each.view, each.worth, current.camera)
            current.album = current.album.joined(glimpse).compacted() if current.album else glimpse
            current.best_quality = max(current.best_quality, each.worth)
            current.evidence += each.worth * min(each.seconds, LONGEST_LOOK)
        if (person := current.person) and current.album and current.status == Status.NEW:
            person.height = person.height if isnan(current.height) else current.height
            # The entry is this pass, unless someone else's pass has been added to it meanwhile.
            alone = set(person.album.cameras) == {current.camera}
            self.gallery.update(person, current.album if alone else person.album.joined(glimpse).compacted())
        return True

    def _is_strange(self, current: Pass, look: Look, contested: bool) -> bool:
        # A first glimpse is too little to go by, unless the tracker has doubts too.
        if not current.album or (current.evidence < 2 * GLIMPSE and not contested):
            return False
        glimpse, match = Album.of(look.view, look.worth, current.camera), self.settings.match
        nearest = self.gallery.nearest(glimpse, 6) if contested and current.person else []
        others = [entry.album for entry in nearest if entry is not current.person]
        own, *rest = self.gallery.matcher.scores(glimpse, [current.album, *others])
        if own < match.reject - (STRANGE if contested else VERY_STRANGE):
            return True
        return max(rest, default=-1) > max(match.accept, own + 2 * MARGIN)

    def _decide(self, current: Pass, ranking: Ranking, rivals: list[Ranking]) -> None:
        match, caution = self.settings.match, CAUTION * exp(-current.evidence / GLIMPSE)
        best, person = ranking[0] if ranking else (-1.0, None)
        patience = min(current.evidence / max(match.patience, 1e-6), 1.0)
        new_below = match.reject - caution + patience * (match.accept - match.reject)
        if person and best >= match.accept + caution:
            wanted = max((score for other in rivals for score, entry in other[:1] if entry is person), default=-1.0)
            second = next(
                (s for s, entry in ranking[1:] if not duplicates(person, s, entry, self.gallery, match)), -1.0
            )
            waits = self._awaits_height(current, person) or self._in_use(current, person)
            if best - max(second, wanted) >= MARGIN and current.evidence >= LEAST_TO_NAME and not waits:
                self._name(current, person, Status.REIDENTIFIED, confidence(current, ranking, person, match))
        elif best < new_below and current.evidence >= (LEAST_TO_ENROL if current.best_quality >= GOOD else POOR_VIEWS):
            self._enrol(current, confidence(current, ranking, None, match))
        if not current.person and best >= match.reject and patience > 0.5:
            current.status = Status.AMBIGUOUS
        self._explain(current, ranking)

    def _awaits_height(self, current: Pass, person: Entry) -> bool:
        """Clothes alone must not name someone whose height is about to say otherwise."""
        tolerance = self.settings.match.height_tolerance
        if not tolerance or isnan(person.height):
            return False
        if isnan(current.height):
            return current.evidence < GLIMPSE
        return abs(current.height - person.height) > tolerance / 2 and current.evidence < SETTLED

    def _review(self, current: Pass, ranking: Ranking) -> None:
        match, person = self.settings.match, current.person
        assert person
        own = next((score for score, entry in ranking if entry is person), -1.0)
        others = [(score, entry) for score, entry in ranking if entry is not person]
        best, other = others[0] if others else (-1.0, None)
        second = others[1][0] if len(others) > 1 else -1.0
        settled = current.evidence > SETTLED
        clear = settled and best >= max(match.accept, own, second) + MARGIN
        if other and self._in_use(current, other):
            pass  # that track's next view will show which of the two is right
        elif other and clear and current.status == Status.NEW and not (person.name and other.name):
            self.merge(person.id, other.id)
        elif other and settled and own >= match.accept and duplicates(person, best, other, self.gallery, match):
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
        current.confidence = confidence(
            current, ranking, current.person if current.status != Status.NEW else None, match
        )

    @staticmethod
    def _explain(current: Pass, ranking: Ranking) -> None:
        current.score = min(ranking[0][0], 1.0) if ranking else nan
        current.runner_up = next(((e.id, score) for score, e in ranking if e is not current.person), (None, nan))
