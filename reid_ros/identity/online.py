"""The default rule: decide while the person is in view, as evidence adds up, and keep checking."""

from math import exp, isnan, nan

import numpy as np

from reid_ros.appearance.observer import Look
from reid_ros.identity.album import Album
from reid_ros.identity.gallery import Entry
from reid_ros.identity.identifier import Identifier
from reid_ros.identity.passes import Pass
from reid_ros.identity.records import EventType, Sighting, Status

SHORTLIST = 16
MARGIN = 0.05  # over the runner-up, and over another track that wants the same name
CAUTION, CAUTION_FADES = 0.12, 0.25  # extra similarity asked of a first glimpse; seconds of evidence
LEAST_TO_ENROL = 0.15  # seconds of evidence
STRANGE = 0.15  # under match.reject, a view cannot be of the track's person
SOFTNESS = 0.045  # similarity that multiplies the odds by e

Ranking = list[tuple[float, Entry]]


class OnlineIdentifier(Identifier):
    def _consider(self, looked: list[tuple[Pass, Sighting]]) -> None:
        fresh = [current for current, s in looked if s.look and self._absorb(current, s.look, s.contested)]
        rankings = {current: self._rank(current) for current in fresh}
        # The surest go first; each name that is given narrows the choice for the rest.
        for current in sorted(fresh, key=lambda p: -rankings[p][0][0] if rankings[p] else 0):
            ranking = [(score, entry) for score, entry in rankings[current] if self._could_be(current, entry)]
            if current.person:
                self._review(current, ranking)
            else:
                rivals = [r for other, r in rankings.items() if other is not current and not other.person]
                self._decide(current, ranking, rivals)
            self._note_companions(list(self.passes[current.camera].values()))

    def _conclude(self, ended: Pass) -> None:
        # A recognised pass joins the gallery only now, so that a wrong name cannot confirm itself meanwhile.
        if ended.person and ended.album and ended.status == Status.REIDENTIFIED:
            ended.person.measure(ended.height)
            self.gallery.update(ended.person, ended.person.album.joined(ended.album).compacted())

    def _absorb(self, current: Pass, look: Look, contested: bool) -> bool:
        """Adds a view to the pass, unless the track seems to have jumped to someone else."""
        glimpse = Album.of(look.view, look.quality, current.camera)
        if current.album and (contested or current.doubts) and self._is_strange(current, current.album, glimpse):
            current.doubts.append(look)
            if sum(doubt.quality * max(doubt.seconds, 0.15) for doubt in current.doubts) < 0.25:
                return False
            self._end(current)
            current.unname()
            current.album, current.evidence, current.companions = None, 0.0, set()
            current.started, looks = self.gallery.now, current.doubts
        else:
            looks = [look]
        current.doubts = []
        for each in looks:
            glimpse = Album.of(each.view, each.quality, current.camera)
            current.album = current.album.joined(glimpse).compacted() if current.album else glimpse
            current.evidence += (
                each.quality * min(each.seconds, 0.6) * min(float((each.view.weights**2).sum()) + 0.2, 1)
            )
        if current.person and current.album and current.status == Status.NEW:
            current.person.height = current.person.height if isnan(current.height) else current.height
            shared = set(current.person.album.cameras) != {current.camera}
            self.gallery.update(
                current.person, current.person.album.joined(glimpse).compacted() if shared else current.album
            )
        return True

    def _is_strange(self, current: Pass, album: Album, glimpse: Album) -> bool:
        others = [entry.album for entry in self.gallery.nearest(glimpse, 6) if entry is not current.person]
        own, *rest = self.gallery.matcher.scores(glimpse, [album, *others])
        match, rival = self.settings.match, max(rest, default=-1) if current.person else -1
        return own < match.reject - STRANGE or rival > max(match.accept, own + 2 * MARGIN)

    def _could_be(self, current: Pass, entry: Entry) -> bool:
        return entry.id in self.gallery.people and (entry is current.person or entry.id not in current.companions)

    def _rank(self, current: Pass) -> Ranking:
        """The people whom this pass could be, best first, without the entry that it made itself."""
        assert current.album
        tolerance = self.settings.match.height_tolerance or np.inf
        nearest = self.gallery.nearest(current.album, SHORTLIST + min(len(current.companions), SHORTLIST))
        entries = [entry for entry in nearest if entry is not current.person and self._could_be(current, entry)]
        entries = [entry for entry in entries if not abs(entry.height - current.height) > tolerance]
        if current.person and current.status == Status.REIDENTIFIED:
            entries.append(current.person)
        if not entries:
            return []
        scores = self.gallery.matcher.scores(current.album, [entry.album for entry in entries])
        apart = np.nan_to_num([abs(entry.height - current.height) / tolerance for entry in entries])
        scores = scores - 0.1 * (apart - 0.4).clip(0, 2.5)
        return sorted(zip(scores.tolist(), entries, strict=True), key=lambda item: -item[0])

    def _decide(self, current: Pass, ranking: Ranking, rivals: list[Ranking]) -> None:
        match, caution = self.settings.match, CAUTION * exp(-current.evidence / CAUTION_FADES)
        best, person = ranking[0] if ranking else (-1.0, None)
        patience = min(current.evidence / max(match.patience, 1e-6), 1.0)
        if person and best >= match.accept + caution:
            wanted = max((score for other in rivals for score, entry in other[:1] if entry is person), default=-1.0)
            second = next(((s, e) for s, e in ranking[1:] if not self._duplicates(person, s, e)), (-1.0, None))
            if best - max(second[0], wanted) >= MARGIN:
                self._name(current, person, Status.REIDENTIFIED, self._confidence(current, ranking, person))
        elif (
            best < match.reject - caution + patience * (match.accept - match.reject)
            and current.evidence >= LEAST_TO_ENROL
        ):
            self._enrol(current, self._confidence(current, ranking, None))
        if not current.person and best >= match.reject and patience > 0.5:
            current.status = Status.AMBIGUOUS
        self._explain(current, ranking)

    def _duplicates(self, person: Entry, score: float, other: Entry) -> bool:
        """Whether two candidates are one person enrolled twice, so that the second is no rival to the first."""
        accept = self.settings.match.accept
        if score < accept or other.id in person.companions or person.id in other.companions or other.name:
            return False
        return bool(self.gallery.matcher.scores(person.album, [other.album])[0] >= accept + MARGIN)

    def _review(self, current: Pass, ranking: Ranking) -> None:
        match, person = self.settings.match, current.person
        assert person
        own = next((score for score, entry in ranking if entry is person), -1.0)
        others = [(score, entry) for score, entry in ranking if entry is not person]
        best, other = others[0] if others else (-1.0, None)
        second = others[1][0] if len(others) > 1 else -1.0
        clear = other and best >= max(match.accept, own, second) + MARGIN and current.evidence > 2 * CAUTION_FADES
        if other and clear and current.status == Status.NEW and not (person.name and other.name):
            self.merge(person.id, other.id)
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
