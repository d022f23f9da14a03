"""The shared gallery's side of a camera network: one identifier, fed by many cameras' reports."""

from collections import deque
from dataclasses import dataclass, field, replace
from uuid import uuid4

import numpy as np

from reid_ros.appearance.naming import same_model
from reid_ros.appearance.views import Crop, Descriptor
from reid_ros.gallery.events import Event
from reid_ros.identity.identifier import Identifier
from reid_ros.identity.records import Chosen, Verdict, Wish
from reid_ros.multicamera.protocol import TIMEOUT, Reply, Report

MOST_CAMERAS = 256
HOLD = 30.0  # seconds for which a target is held without a reminder from its camera


@dataclass
class Link:
    """What is known of one camera, and the events that it has yet to hear."""

    session: str
    heard: float
    epoch: str = field(default_factory=lambda: uuid4().hex[:8])
    number: int = 0
    outbox: deque[Event] = field(default_factory=lambda: deque(maxlen=1000))


class Hub:
    """Owns the links."""

    def __init__(self, identifier: Identifier, descriptor: Descriptor) -> None:
        self.identifier = identifier
        self._descriptor = descriptor.name
        self._shape = descriptor.describe([Crop(np.zeros((128, 64, 3), np.uint8))]).parts.shape
        self.links: dict[str, Link] = {}
        self._events: list[Event] = []
        self._reminded: dict[str, float] = {}
        self._run = uuid4().hex[:8]
        self._first_id = identifier.gallery.next_id

    def advance(self, seconds: float) -> None:
        """Lets time pass. Cameras that have fallen silent lose their tracks and targets."""
        self.identifier.advance(seconds)
        for camera, link in list(self.links.items()):
            if self.identifier.gallery.now - link.heard > TIMEOUT:
                self.identifier.observe(camera, [])
                del self.links[camera]
        for camera, moment in list(self._reminded.items()):
            if self.identifier.gallery.age(moment) > HOLD:
                self.identifier.choose(camera, Wish())
                del self._reminded[camera]

    def choose(self, camera: str, wish: Wish) -> Chosen | None:
        """As Identifier.choose, until the camera stops asking."""
        chosen = self.identifier.choose(camera, wish)
        self._reminded[camera] = self.identifier.gallery.now
        return chosen

    def receive(self, report: Report) -> Reply:
        """A report that does not fit is answered with a refusal."""
        if refusal := self._refusal(report):
            return Reply(report.session, "", 0, refusal=refusal)
        now = self.identifier.gallery.now
        verdicts = {}
        link = self.links.setdefault(report.camera, Link(report.session, now))
        link.heard = now
        if report.gallery != self._run:
            self._avoid_ids(report.highest_id)
        # A camera that has not heard of this epoch may be holding back looks that it thinks are
        # known here.
        if report.epoch == link.epoch:
            verdicts = self._observe(report, link.number)
            link.number = max(link.number, report.number)
        self._collect_events()
        events = list(link.outbox)
        link.outbox.clear()
        return Reply(
            link.session,
            link.epoch,
            link.number,
            verdicts,
            events,
            self.identifier.size,
            gallery=self._run,
        )

    def _avoid_ids(self, highest: int) -> None:
        """A camera has published ids up to this from an earlier gallery.

        Whoever has one of them here gets another.
        """
        gallery = self.identifier.gallery
        gallery.skip_ids(highest + 1)
        for entry in [
            entry for entry in gallery.people.values() if self._first_id <= entry.id <= highest
        ]:
            self.identifier.merge(
                entry.id, gallery.enrol(entry.album, entry.first_seen, entry.height).id
            )
        self._first_id = max(self._first_id, highest + 1)

    def _refusal(self, report: Report) -> str:
        if not same_model(report.descriptor, self._descriptor):
            return (
                f"camera '{report.camera}' and the gallery node use different appearance models; "
                "see appearance.model"
            )
        if report.camera in self.links and self.links[report.camera].session != report.session:
            return f"another camera is called '{report.camera}': each needs its own camera.name"
        if report.camera not in self.links and len(self.links) >= MOST_CAMERAS:
            return f"the gallery node already has {MOST_CAMERAS} cameras"
        for look in (look for _, looks in report.tracks for _, look in looks):
            numbers = np.r_[look.view.parts.ravel(), look.view.weights.ravel(), look.quality]
            if (
                look.view.parts.shape != self._shape
                or not (np.abs(numbers) <= 1.01).all()
                or not min(look.quality, look.seconds) > 0
            ):
                return f"camera '{report.camera}' sent a malformed view"
        return ""

    def _observe(self, report: Report, known: int) -> dict[int, Verdict]:
        """Plays the new looks in the order in which they were taken, one a track at a time."""
        queues = [deque(item for item in looks if item[0] > known) for _, looks in report.tracks]
        while True:
            first = min((queue[0][0] for queue in queues if queue), default=0)
            looks = [
                queue.popleft()[1] if queue and queue[0][0] == first else None for queue in queues
            ]
            sightings = [
                replace(sighting, look=look)
                for (sighting, _), look in zip(report.tracks, looks, strict=True)
            ]
            verdicts = self.identifier.observe(report.camera, sightings)
            if not any(queues):
                return {sighting.track_id: verdicts[sighting.track_id] for sighting in sightings}

    def _collect_events(self) -> None:
        events = self.identifier.take_events()
        self._events += events
        for camera, link in self.links.items() if events else ():
            link.outbox.extend(event for event in events if event.concerns(camera))

    def take_events(self) -> list[Event]:
        self._collect_events()
        events = self._events
        self._events = []
        return events
