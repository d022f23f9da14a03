"""Results as messages. rclpy's classes and a bag library's are built in the same way."""

from collections.abc import Callable
from math import ceil
from typing import Any

from reid_ros.gallery.events import Event
from reid_ros.identity.records import Status
from reid_ros.person import Person, Vector
from reid_ros.session import Result
from reid_ros.streams.stream import Capture
from reid_ros.visits import Visit

TOPICS = {
    "people": "PersonIdentityArray",
    "identity": "PersonIdentity",
    "events": "IdentityEvent",
    "visits": "Visit",
    "target": "Target",
}
NOBODY = Person(track_id=0, person_id=None, status=Status.PENDING)


class Messages:
    """Each method makes the message that it is named after."""

    def __init__(self, kind: Callable[[str], Any]) -> None:
        """`kind` gives the class for a name such as std_msgs/msg/Header."""
        self._kind = kind

    def time(self, seconds: float) -> Any:
        sec, microseconds = divmod(round(min(max(seconds, 0), 2**31 - 1) * 1e6), 10**6)
        return self._kind("builtin_interfaces/msg/Time")(sec=sec, nanosec=1000 * microseconds)

    def stamp(self, capture: Capture) -> Any:
        """The images' own, to the nanosecond."""
        own = capture.stamp
        if own is None:
            return self.time(capture.frame.stamp)
        return self._kind("builtin_interfaces/msg/Time")(sec=own.sec, nanosec=own.nanosec)

    def header(self, stamp: Any, frame_id: str) -> Any:
        return self._kind("std_msgs/msg/Header")(stamp=stamp, frame_id=frame_id)

    def point(self, vector: Vector, kind: str = "Point") -> Any:
        x, y, z = vector
        return self._kind(f"geometry_msgs/msg/{kind}")(x=x, y=y, z=z)

    def person(self, person: Person, header: Any, camera: str) -> Any:
        x, y, width, height = person.box
        roi = self._kind("sensor_msgs/msg/RegionOfInterest")(
            x_offset=max(int(x), 0),
            y_offset=max(int(y), 0),
            width=ceil(x + width - 1e-6) - int(x),
            height=ceil(y + height - 1e-6) - int(y),
            do_rectify=False,
        )
        return self._kind("reid_ros/msg/PersonIdentity")(
            header=header,
            status=int(person.status),
            person_id=person.person_id or 0,
            uuid=person.uuid,
            track_id=person.track_id,
            name=person.name,
            camera=camera,
            confidence=float(person.confidence),
            roi=roi,
            position=self.point(person.position),
            velocity=self.point(person.velocity, "Vector3"),
            height=float(person.height),
            first_seen=self.time(person.first_seen),
            last_seen=self.time(person.last_seen),
        )

    def event(self, event: Event, header: Any) -> Any:
        return self._kind("reid_ros/msg/IdentityEvent")(
            header=header,
            type=int(event.type),
            person_id=event.person_id,
            uuid=event.uuid,
            name=event.name,
            camera=event.camera,
            merged_into=event.merged_into or 0,
        )

    def visit(self, visit: Visit, header: Any) -> Any:
        times = {"entered": self.time(visit.entered), "left": self.time(visit.left)}
        fields = vars(visit) | times
        return self._kind("reid_ros/msg/Visit")(header=header, duration=visit.duration, **fields)

    def target(self, result: Result, header: Any) -> Any:
        target = result.target
        return self._kind("reid_ros/msg/Target")(
            header=header,
            state=int(target.state),
            person=self.person(target.person or NOBODY, header, result.camera),
            unseen=float(target.unseen),
        )

    def of(self, result: Result, header: Any) -> list[tuple[str, Any]]:
        """All but the target's, each with its key in TOPICS."""
        messages = []
        if result.capture:
            people = [self.person(person, header, result.camera) for person in result.people]
            array = self._kind("reid_ros/msg/PersonIdentityArray")(header=header, people=people)
            messages.append(("people", array))
        messages += [("events", self.event(event, header)) for event in result.events]
        messages += [
            ("identity", self.person(each, header, result.camera)) for each in result.decisions
        ]
        return messages + [("visits", self.visit(visit, header)) for visit in result.visits]
