"""Results as the identity topics' messages. rclpy's classes and a bag library's are built in the same way."""

from collections.abc import Callable
from math import ceil
from typing import Any

from reid_ros.gallery.events import Event
from reid_ros.person import Person
from reid_ros.session import Result
from reid_ros.streams.stream import Capture

TOPICS = {"people": "PersonIdentityArray", "identity": "PersonIdentity", "events": "IdentityEvent"}


class Messages:
    def __init__(self, kind: Callable[[str], Any]) -> None:
        """`kind` gives the class for a name such as std_msgs/msg/Header."""
        self._kind = kind

    def time(self, seconds: float) -> Any:
        sec, microseconds = divmod(round(min(max(seconds, 0), 2**31 - 1) * 1e6), 10**6)
        return self._kind("builtin_interfaces/msg/Time")(sec=sec, nanosec=1000 * microseconds)

    def stamp(self, capture: Capture) -> Any:
        own, time = capture.stamp, self._kind("builtin_interfaces/msg/Time")
        return self.time(capture.frame.stamp) if own is None else time(sec=own.sec, nanosec=own.nanosec)

    def header(self, stamp: Any, frame_id: str) -> Any:
        return self._kind("std_msgs/msg/Header")(stamp=stamp, frame_id=frame_id)

    def person(self, person: Person, header: Any, camera: str) -> Any:
        x, y, w, h = person.box
        size = {"width": ceil(x + w - 1e-6) - int(x), "height": ceil(y + h - 1e-6) - int(y)}
        return self._kind("reid_ros/msg/PersonIdentity")(
            header=header,
            status=int(person.status),
            person_id=person.person_id or 0,
            uuid=person.uuid,
            track_id=person.track_id,
            name=person.name,
            camera=camera,
            confidence=float(person.confidence),
            roi=self._kind("sensor_msgs/msg/RegionOfInterest")(
                x_offset=int(x), y_offset=int(y), do_rectify=False, **size
            ),
            position=self._kind("geometry_msgs/msg/Point")(**dict(zip("xyz", person.position, strict=True))),
            velocity=self._kind("geometry_msgs/msg/Vector3")(**dict(zip("xyz", person.velocity, strict=True))),
            height=float(person.height),
            first_seen=self.time(person.first_seen),
            last_seen=self.time(person.last_seen),
        )

    def event(self, event: Event, header: Any) -> Any:
        fields = vars(event) | {"type": int(event.type), "merged_into": event.merged_into or 0}
        return self._kind("reid_ros/msg/IdentityEvent")(header=header, **fields)

    def of(self, result: Result, header: Any, camera: str) -> list[tuple[str, Any]]:
        """Each with its key in TOPICS."""
        messages = []
        if result.capture:
            people = [self.person(person, header, camera) for person in result.people]
            messages.append(("people", self._kind("reid_ros/msg/PersonIdentityArray")(header=header, people=people)))
        messages += [("events", self.event(event, header)) for event in result.events]
        return messages + [("identity", self.person(person, header, camera)) for person in result.decisions]
