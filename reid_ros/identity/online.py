"""The default rule: decide while the person is in view, as evidence adds up, and keep checking."""

from math import inf, isnan, nan

from reid_ros.appearance.quality import LEAST_QUALITY, Look
from reid_ros.gallery.album import Album
from reid_ros.gallery.entry import Entry
from reid_ros.gallery.events import EventType
from reid_ros.gallery.memory import Gallery
from reid_ros.identity import healing
from reid_ros.identity.evidence import GLIMPSE
from reid_ros.identity.identifier import Identifier
from reid_ros.identity.passes import SETTLED, Pass
from reid_ros.identity.records import HIDDEN_FOR, Sighting, Status
from reid_ros.identity.site import Site, Weighing
from reid_ros.settings import Settings

# The probability from which a pass teaches the gallery; under its complement, a name is withdrawn.
SURE = 0.9
TRUSTED = 0.99  # from which a pass of someone who is followed teaches the gallery at once
CONCEIVABLE = 0.003  # from which a pass may yet prove to be the missing target
ECHO = 0.8  # the score above which two tracks in view at once show one person, twice
# Seconds of good views after which an echo is enrolled all the same: there are twins.
LONGEST_ECHO = 3.0


def _odds(probability: float) -> float:
    return probability / (1 - probability + 1e-12)


def _why_new(weighing: Weighing, unlike_anyone: bool, taken: bool) -> str:
    if not weighing.people:
        return "Nobody else is known."
    if unlike_anyone:
        return "Unlikely to be anyone who is known."
    if taken:
        return "Like someone who is in view on another track, and has stayed so."
    return "After a longer look, still not likely enough to be anyone who is known."


class OnlineIdentifier(Identifier):
    """Weighs each pass against the site whenever it has a new view."""

    def __init__(self, settings: Settings, gallery: Gallery) -> None:
        super().__init__(settings, gallery)
        self.site = Site(gallery)

    def _consider(self, looked: list[tuple[Pass, Sighting]]) -> None:
        fresh = [current for current, sighting in looked if self._absorb(current, sighting)]
        for current in fresh:
            original = self._echoed_by(current)
            current.echo = bool(original)
            if original:
                current.claim({})
                original.doubt.challenge()
        fresh = [current for current in fresh if not current.echo]
        for current in fresh:
            current.meet(self.passes[current.camera].values())
        # Those who want a name state their claims before any is given.
        undecided = [current for current in fresh if not current.person]
        for current in undecided[1:]:
            self._weigh(current)
        for current in sorted(fresh, key=lambda each: each in undecided):
            weighing = self._weigh(current)
            if current.person:
                self._review(current, current.person, weighing)
            if not current.person:
                weighing = self._weigh(current) if self._heal_twins(weighing) else weighing
                self._decide(current, weighing)
            current.note_height(weighing)
            current.explain(weighing)

    def _absorb(self, current: Pass, sighting: Sighting) -> bool:
        """Adds a view to the pass, unless the track may have jumped to someone else."""
        look = sighting.look
        if not look or look.worth < LEAST_QUALITY:
            return False
        looks = [look]
        doubt = current.doubt
        if current.album and sighting.contested:
            doubt.contest(current.hidden)
            # Whether a lost target is back is for the whole gallery to say, with heights too.
            target = self.followed.get(current.camera)
            if target and current.person is target and current.hidden > HIDDEN_FOR:
                doubt.odds = inf
        current.hidden = 0.0
        if current.album and doubt.open:
            doubt.weigh(self.site, look, current.camera, current.album, current.person)
            if doubt.proven:
                self._end(current)
                current.restart(self.gallery.now)
                looks = doubt.looks
            elif doubt.holds:
                return False
            doubt.looks = []
        for each in looks:
            self._add(current, each)
        return True

    def _add(self, current: Pass, look: Look) -> None:
        glimpse = Album.of(look.view, look.worth, current.camera)
        current.album = current.album.joined(glimpse).compacted() if current.album else glimpse
        current.evidence += look.evidence
        current.looked = self.gallery.now
        if (person := current.person) and current.status == Status.NEW:
            person.height = (
                person.height if isnan(current.settled_height) else current.settled_height
            )
            # The entry is this pass, unless another camera's pass has been added to it meanwhile.
            alone = set(person.album.cameras) == {current.camera}
            self.gallery.update(
                person, current.album if alone else person.album.joined(glimpse).compacted()
            )
        elif person and current.trusted:
            self.gallery.update(person, person.album.joined(glimpse).compacted())

    def _beside(self, current: Pass) -> list[Pass]:
        return [
            other
            for other in self.passes[current.camera].values()
            if other.visible and other is not current
        ]

    def _echoed_by(self, current: Pass) -> Pass | None:
        """The other pass in view of which it seems a reflection, or a second box."""
        if current.person or not current.album or current.evidence > LONGEST_ECHO:
            return None
        tolerance = self.settings.match.height_tolerance or inf
        albums = {
            other: other.album
            for other in self._beside(current)
            if other.album and not other.echo and not abs(other.height - current.height) > tolerance
        }
        if not albums:
            return None
        scores = self.site.space().fit(current.album, list(albums.values())).scores
        return list(albums)[scores.argmax()] if scores.max() > ECHO else None

    def _weigh(self, current: Pass) -> Weighing:
        assert current.album
        own = current.person if current.status == Status.NEW else None
        weighing = self.site.weigh(
            current.album,
            current.evidence,
            height=current.height,
            tolerance=self.settings.match.height_tolerance,
            started=current.started,
            rivals=[*current.rivals.values(), *current.bystanders],
            own=own,
            holding=current.person,
            height_agreed=current.height_agreed,
        )
        current.claim({own: inf} if own else weighing.claims)
        return weighing

    def _decide(self, current: Pass, weighing: Weighing) -> None:
        """Waiting costs little at first, so both answers need longer odds.

        The two bars meet as patience runs out.
        """
        match = self.settings.match
        waited = min(current.evidence / max(match.patience, 1e-6), 1.0)
        known_above = _odds(match.accept) / waited**0.5
        new_below = _odds(match.reject) ** (1 - waited) * _odds(match.accept) ** waited * waited
        best = weighing.best()
        odds = _odds(weighing.probability(best)) if best else 0.0
        known = 1 - weighing.probability(None)
        # If another track has that name, its next views may show that it is wrong. In the end, they
        # are twins.
        taken = bool(best) and any(other.person is best for other in self._beside(current))
        new = (
            known < match.reject
            or odds < new_below
            or not best
            or (taken and current.evidence > LONGEST_ECHO)
        )
        # Clothes alone must not name someone whose height is about to say otherwise.
        unmeasured = (
            best
            and isnan(current.height)
            and not isnan(best.height)
            and current.evidence < 1.5 * GLIMPSE
        )
        if best and odds >= known_above and not (taken or unmeasured):
            self._name(current, best, Status.REIDENTIFIED, nan)
            current.give_reason("Likely enough to be someone who is known.", weighing)
        elif new and current.evidence >= self._wait_to_enrol(current, weighing):
            self._enrol_pass(current, weighing, _why_new(weighing, known < match.reject, taken))
        doubtful = not current.person and known >= match.reject and waited > 0.5
        if doubtful and current.status != Status.AMBIGUOUS:
            current.status = Status.AMBIGUOUS
            current.give_reason("Seen well, yet neither clearly known nor clearly new.", weighing)

    def _wait_to_enrol(self, current: Pass, weighing: Weighing) -> float:
        """Seconds of good views. A second id for a target who is missing would lose them."""
        target = self.followed.get(current.camera)
        if not target or any(other.person is target for other in self._beside(current)):
            return GLIMPSE
        chance = weighing.probability(target)
        if chance > weighing.probability(None):
            return inf
        return max(self.settings.match.patience, GLIMPSE) if chance > CONCEIVABLE else GLIMPSE

    def _enrol_pass(
        self, current: Pass, weighing: Weighing, why: str, on_request: bool = False
    ) -> None:
        self._enrol(current, on_request)
        if current.person:
            current.person.height = current.settled_height
            current.claim({current.person: inf})
            current.give_reason(why, weighing)
            self.site.note_change()

    def _insist(self, current: Pass) -> None:
        """A second entry for someone can be merged later; another's name would mislead at once."""
        weighing = self._weigh(current)
        best = weighing.best()
        free = not any(other.person is best for other in self._beside(current))
        current.echo = False
        if best and free and weighing.probability(best) >= SURE:
            self._name(current, best, Status.REIDENTIFIED, nan)
            current.give_reason("Chosen to be followed, and surely someone known.", weighing)
        else:
            self._enrol_pass(current, weighing, "Enrolled to be followed.", on_request=True)
        current.explain(weighing)

    def _review(self, current: Pass, person: Entry, weighing: Weighing) -> None:
        assert current.album
        if current.status == Status.NEW:
            self._join(healing.by_likeness(person, weighing))
        elif self._join(healing.by_continuity(self.site, current.album, person, weighing)):
            return
        elif weighing.probability(person) < 1 - SURE:
            self.gallery.events.append(person.event(EventType.LEFT, current.camera))
            current.unname()
        elif person is self.followed.get(current.camera) and current.evidence >= SETTLED:
            bar = SURE if current.trusted else TRUSTED
            current.trusted = weighing.probability(person) >= bar

    def _conclude(self, ended: Pass) -> None:
        person = ended.person
        if not ended.album or ended.echo or (person and person.id not in self.gallery.people):
            return
        weighing = self._weigh(ended)
        self.site.learn(weighing)
        # A recognised pass joins the gallery only now, so that a wrong name cannot confirm itself
        # meanwhile.
        # Someone who is kept meets look-alikes without end, and would drift towards them.
        if not person or ended.status != Status.REIDENTIFIED:
            return
        teachable = not person.kept or person is self.followed.get(ended.camera)
        if teachable and weighing.probability(person) >= SURE:
            person.measure(ended.settled_height)
            self.gallery.update(person, person.album.joined(ended.album).compacted())

    def _end(self, ended: Pass) -> None:
        super()._end(ended)
        if ended.person and ended.person.id in self.gallery.people:
            self._heal(ended.person)

    def likely_duplicates(self) -> list[tuple[int, int, float]]:
        return healing.suspects(self.site, self.settings.match.height_tolerance)

    def _heal(self, person: Entry) -> bool:
        """Merges an entry with whoever it certainly is."""
        weighing = healing.weigh_entry(self.site, person, self.settings.match.height_tolerance)
        return self._join(healing.by_likeness(person, weighing))

    def _heal_twins(self, weighing: Weighing) -> bool:
        """Two entries that share a pass between them may be one person, enrolled twice."""
        best = weighing.best()
        second = weighing.best(without=best)
        return bool(
            best and second and weighing.probability(second) > 1 - SURE and self._heal(best)
        )

    def _join(self, duplicate: healing.Duplicate | None) -> bool:
        """Whether there was a duplicate, and it could be merged."""
        if not duplicate:
            return False
        going_on = [each for passes in self.passes.values() for each in passes.values()]
        if duplicate.is_barred(going_on, self.followed.values()):
            return False
        target, source = duplicate.by_precedence()
        album = target.album
        self.merge(source.id, target.id, duplicate.why)
        if not duplicate.joins_albums:
            self.gallery.update(target, album)
        return True
