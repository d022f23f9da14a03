"""Several pipelines in one process that share one identifier, as a replay of a network does."""

from collections.abc import Sequence
from math import nan

from reid_ros.gallery.events import Event
from reid_ros.identity.identifier import Identifier
from reid_ros.identity.records import Chosen, Sighting, Verdict, Wish


class Seat:
    """One camera's use of the identifier. Its owner tells that the time, and closes it."""

    def __init__(self, identifier: Identifier, camera: str, seats: list["Seat"]) -> None:
        """`seats` is the list of all of them, to which this one adds itself."""
        self.settings = identifier.settings
        self._identifier = identifier
        self._camera = camera
        self._seats = seats
        self._events: list[Event] = []
        seats.append(self)

    @property
    def size(self) -> int:
        return self._identifier.size

    @property
    def fault(self) -> str:
        return self._identifier.fault

    def advance(self, seconds: float) -> None:
        """Time passes once for all."""

    def observe(
        self, camera: str, sightings: Sequence[Sighting], stamp: float = nan
    ) -> dict[int, Verdict]:
        return self._identifier.observe(camera, sightings, stamp)

    def choose(self, camera: str, wish: Wish) -> Chosen | None:
        return self._identifier.choose(camera, wish)

    def take_events(self) -> list[Event]:
        for event in self._identifier.take_events():
            for seat in (seat for seat in self._seats if event.concerns(seat._camera)):
                seat._events.append(event)
        events = self._events
        self._events = []
        return events

    def close(self) -> None:
        self._seats.remove(self)
