"""Who was seen when."""

from dataclasses import dataclass, field
from math import isnan, nan

from reid_ros.gallery.events import EventType
from reid_ros.session import Result

SAME_VISIT = 2.0  # seconds out of sight that do not end a visit


@dataclass
class Seen:
    person_id: int
    name: str = ""
    height: float = nan
    visits: list[list[float]] = field(default_factory=list)  # start and end, in seconds into the recording

    def add(self, visits: list[list[float]]) -> None:
        joined: list[list[float]] = []
        for start, end in sorted(self.visits + visits):
            if joined and start - joined[-1][1] <= SAME_VISIT:
                joined[-1][1] = max(joined[-1][1], end)
            else:
                joined.append([start, end])
        self.visits = joined


class Summary:
    def __init__(self) -> None:
        self.people: dict[int, Seen] = {}
        self.frames, self.seconds = 0, 0.0
        self._spans: dict[int, list[float]] = {}

    def write(self, result: Result) -> None:
        self.frames, self.seconds = self.frames + bool(result.capture), result.seconds
        for person in result.people:
            self._spans.setdefault(person.track_id, [self.seconds, 0.0])[1] = self.seconds
        for person in result.people + result.decisions:
            if person.person_id:
                seen = self.people.setdefault(person.person_id, Seen(person.person_id))
                seen.name, seen.height = person.name, seen.height if isnan(person.height) else person.height
                if person.track_id in self._spans:
                    seen.add([self._spans.pop(person.track_id)])
                    self._spans[person.track_id] = [self.seconds, self.seconds]
        for event in result.events:
            if event.type == EventType.MERGED and event.merged_into and event.person_id in self.people:
                self.people.setdefault(event.merged_into, Seen(event.merged_into)).add(
                    self.people.pop(event.person_id).visits
                )

    def close(self) -> None:
        self._spans.clear()
