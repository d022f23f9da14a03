"""A camera's side of a shared gallery: it never waits for an answer."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import nan
from uuid import uuid4

from reid_ros.appearance.quality import Look
from reid_ros.errors import InputError
from reid_ros.gallery.events import Event
from reid_ros.identity.records import Chosen, Sighting, Verdict, Wish
from reid_ros.multicamera.protocol import MOST_LOOKS, MOST_TRACKS, TIMEOUT, Reply, Report
from reid_ros.settings import Settings

HEARTBEAT = 0.25  # seconds


@dataclass
class Backlog:
    """A track's latest state, and its looks with the numbers of their first reports."""

    sighting: Sighting
    looks: deque[tuple[int, Look]] = field(default_factory=lambda: deque(maxlen=MOST_LOOKS))


class RemoteIdentifier:
    """Sends reports, and answers with the last verdicts that came back."""

    def __init__(
        self,
        settings: Settings,
        descriptor: str,
        send: Callable[[Report], None],
        clock: Callable[[], float],
    ) -> None:
        self.settings = settings
        self.size = 0
        self._descriptor = descriptor
        self._send = send
        self._clock = clock
        self._session = uuid4().hex
        self._epoch = ""
        self._refusal = ""
        self._number = 0
        self._acknowledged = 0
        self._gallery = ""
        self._highest_id = 0
        self._started = clock()
        self._sent = self._started - 2 * TIMEOUT
        self._heard = self._sent
        self._tracks: dict[int, Backlog] = {}
        self._verdicts: dict[int, Verdict] = {}
        self._events: list[Event] = []
        self.inbox: deque[Reply] = deque(maxlen=1000)  # any thread may append

    @property
    def _reachable(self) -> bool:
        return self._clock() - self._heard < TIMEOUT

    @property
    def fault(self) -> str:
        if self._reachable or self._clock() - self._started < 2 * TIMEOUT:
            return self._refusal
        return f"the gallery node {self.settings.gallery.node} is unreachable; people stay pending"

    def advance(self, seconds: float) -> None:
        """The shared gallery keeps its own time."""

    def observe(
        self, camera: str, sightings: Sequence[Sighting], stamp: float = nan
    ) -> dict[int, Verdict]:
        """Everyone is pending while the gallery is unreachable."""
        self._read_replies()
        living = {sighting.track_id for sighting in sightings}
        news = False
        for sighting in sightings:
            backlog = self._tracks.setdefault(sighting.track_id, Backlog(sighting))
            news |= bool(sighting.look) or sighting.visible != backlog.sighting.visible
            backlog.sighting = replace(sighting, look=None)
            if sighting.look:
                backlog.looks.append((self._number + 1, sighting.look))
        # Someone who passed while the gallery was away is kept until it has heard of them.
        for track_id in sorted(self._tracks.keys() - living):
            backlog = self._tracks[track_id]
            backlog.sighting.visible = False
            if not self._unheard(backlog) or len(self._tracks) > MOST_TRACKS:
                del self._tracks[track_id]
        if (news and self._reachable) or self._clock() - self._sent >= HEARTBEAT:
            self._number = self._number + 1
            self._sent = self._clock()
            tracks = (
                [(b.sighting, self._unheard(b)) for b in self._tracks.values()]
                if self._reachable
                else []
            )
            self._send(
                Report(
                    camera,
                    self._session,
                    self._epoch if self._reachable else "",
                    self._number,
                    self._descriptor,
                    tracks[:MOST_TRACKS],
                    self._gallery,
                    self._highest_id,
                )
            )
        verdicts = self._verdicts if self._reachable else {}
        age = self._clock() - self._heard
        return {
            k: replace(v := verdicts.get(k, Verdict()), first_age=v.first_age + age) for k in living
        }

    def choose(self, camera: str, wish: Wish) -> Chosen | None:
        """That needs an answer, which this cannot wait for."""
        raise InputError("ask the hub to choose, and give its answer to Pipeline.lock_on")

    def _unheard(self, backlog: Backlog) -> list[tuple[int, Look]]:
        return [(number, look) for number, look in backlog.looks if number > self._acknowledged]

    def _read_replies(self) -> None:
        while self.inbox:
            reply = self.inbox.popleft()
            if reply.session == self._session:
                self._epoch = reply.epoch
                self._acknowledged = reply.number
                self._heard = self._clock()
                self._verdicts = reply.verdicts
                self.size = reply.gallery_size
                self._refusal = reply.refusal
                self._events += reply.events
                self._gallery = reply.gallery or self._gallery
                ids = [verdict.person_id for verdict in reply.verdicts.values()]
                ids += [
                    person_id
                    for event in reply.events
                    for person_id in (event.person_id, event.merged_into)
                ]
                self._highest_id = max([self._highest_id, *filter(None, ids)])

    def take_events(self) -> list[Event]:
        events = self._events
        self._events = []
        return events

    def close(self) -> None:
        """The gallery notices the silence."""
