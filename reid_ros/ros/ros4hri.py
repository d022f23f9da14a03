"""People as REP-155 bodies, with candidate matches to persons."""

from dataclasses import dataclass
from math import isnan
from types import ModuleType
from typing import Any
from uuid import uuid4

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from reid_ros.outputs.placement import HEAD_ABOVE, HIPS_ABOVE, Placement, body_placement
from reid_ros.people.boxes import cut_out
from reid_ros.person import Person
from reid_ros.ros.messages import header_of, image_message
from reid_ros.session import Result

REPEAT = 1.0  # seconds between repeats of a match, for a manager that starts late
ACCEPTED = 0.5  # the least confidence that the manager takes for a match


@dataclass
class HriBody:
    """One track's topics, and the match that was last sent for it."""

    id: str
    roi: Any
    cropped: Any
    person: str = ""
    matched: float = 0.0


def person_name(person: Person) -> str:
    """It must start with a letter, have no hyphen, and outlast this node as the gallery can."""
    return "p" + person.uuid.replace("-", "")[:16] if person.uuid else ""


class Ros4Hri:
    """A body lasts as long as its track, through the moments when it is hidden."""

    def __init__(self, node: Node, messages: ModuleType) -> None:
        self._node = node
        self._kinds = messages
        self._run = uuid4().hex[:5]  # no id may be used again by another node, or after a restart
        self._bodies: dict[int, HriBody] = {}
        self._tracked = node.create_publisher(messages.IdsList, "/humans/bodies/tracked", 1)
        self._matches = node.create_publisher(messages.IdsMatch, "/humans/candidate_matches", 100)

    def publish(self, result: Result, header: Header) -> dict[str, Placement]:
        """Gives the TF frames that go with it."""
        ended = self._bodies.keys() - result.tracks
        for track_id in ended:
            self._drop(self._bodies.pop(track_id))
        frames = {}
        for person in result.people:
            body = self._bodies.get(person.track_id) or self._add(person.track_id)
            self._show(body, person, result)
            self._match(body, person, result.stamp)
            if person.located:
                torso = body_placement(result, person)
                frames[f"body_{body.id}"] = torso.raised(HIPS_ABOVE)
                frames[f"head_{body.id}"] = torso.raised(HEAD_ABOVE)
        if result.capture or ended:
            ids = [body.id for body in self._bodies.values()]
            self._tracked.publish(self._kinds.IdsList(header=header, ids=ids))
        return frames

    def _add(self, track_id: int) -> HriBody:
        name = f"b{self._run}{track_id}"
        region = self._kinds.NormalizedRegionOfInterest2D
        self._bodies[track_id] = HriBody(
            name,
            roi=self._node.create_publisher(region, f"/humans/bodies/{name}/roi", 1),
            cropped=self._node.create_publisher(Image, f"/humans/bodies/{name}/cropped", 1),
        )
        return self._bodies[track_id]

    def _show(self, body: HriBody, person: Person, result: Result) -> None:
        assert result.capture
        header = header_of(result.capture)
        frame = result.capture.frame
        x, y, width, height = person.box
        corners = np.array([x, y, x + width, y + height])
        xmin, ymin, xmax, ymax = (corners / (frame.size * 2)).clip(0, 1).tolist()
        region = self._kinds.NormalizedRegionOfInterest2D(
            header=header, xmin=xmin, ymin=ymin, xmax=xmax, ymax=ymax, c=person.presence
        )
        body.roi.publish(region)
        if body.cropped.get_subscription_count():
            body.cropped.publish(image_message(cut_out(frame.color, corners), "rgb8", header))

    def _match(self, body: HriBody, person: Person, stamp: float) -> None:
        name = person_name(person)
        if name != body.person:
            self._send(body, 0.0)
            body.person = name
        elif abs(stamp - body.matched) < REPEAT:
            return
        body.matched = stamp
        # An id has been given, even if its owner may later prove to be someone already known.
        self._send(body, ACCEPTED if isnan(person.confidence) else max(person.confidence, ACCEPTED))

    def _send(self, body: HriBody, confidence: float) -> None:
        """A confidence of 0 dissolves the match."""
        kind = self._kinds.IdsMatch
        if body.person:
            match = kind(id1=body.id, id1_type=kind.BODY, id2=body.person, id2_type=kind.PERSON)
            match.confidence = confidence
            self._matches.publish(match)

    def _drop(self, body: HriBody) -> None:
        self._send(body, 0.0)
        self._node.destroy_publisher(body.roi)
        self._node.destroy_publisher(body.cropped)

    def close(self) -> None:
        while self._bodies:
            self._drop(self._bodies.popitem()[1])
        self._node.destroy_publisher(self._tracked)
        self._node.destroy_publisher(self._matches)
