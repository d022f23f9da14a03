"""Who was seen when, in one replay."""

from dataclasses import dataclass, field
from math import isnan, nan

from reid_ros.gallery.events import Merges
from reid_ros.session import Result


@dataclass
class Seen:
    """Each visit is a start and an end, in seconds into the recording."""

    person_id: int
    name: str = ""
    height: float = nan
    visits: list[list[float]] = field(default_factory=list)
    cameras: list[str] = field(default_factory=list)  # of each visit


class Summary:
    """Collects results. `people` is whole once the last has been written."""

    def __init__(self) -> None:
        self.frames = 0
        self.seconds = 0.0
        self._merges = Merges()
        self._known: dict[int, Seen] = {}
        self._visits: list[tuple[float, float, str, int]] = []
        self._starts: dict[str, float] = {}  # the stamp of second 0, as each camera last had it

    def write(self, result: Result) -> None:
        self.frames += bool(result.capture)
        self.seconds = max(self.seconds, result.seconds)
        self._merges.note(result.events)
        for person in result.people + result.decisions:
            if person.person_id:
                seen = self._known.setdefault(person.person_id, Seen(person.person_id))
                seen.name = person.name
                seen.height = seen.height if isnan(person.height) else person.height
        # Visits are over before their result, whose own stamp may come after a jump.
        for visit in result.visits:
            start = self._starts[visit.camera]
            times = (max(visit.entered - start, 0.0), visit.left - start)
            self._visits.append((*times, visit.camera, visit.person_id))
        if result.capture:
            self._starts[result.camera] = result.stamp - result.seconds

    @property
    def people(self) -> list[Seen]:
        """In the order of their final ids."""
        people: dict[int, Seen] = {}
        for start, end, camera, person_id in sorted(self._visits):
            final = self._merges.final(person_id)
            known = self._known.get(final) or self._known.get(person_id) or Seen(final)
            seen = people.setdefault(final, Seen(final, known.name, known.height))
            seen.visits.append([start, end])
            seen.cameras.append(camera)
        return [people[person_id] for person_id in sorted(people)]

    def close(self) -> None:
        """It holds no file."""
