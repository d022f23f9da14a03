"""People as RViz markers."""

from collections.abc import Iterable

import numpy as np
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from reid_ros.outputs.annotate import color_of, title
from reid_ros.person import Person, Vector
from reid_ros.ros.messages import MESSAGES

LABEL_ABOVE = 0.75  # metres from the torso


def marker_array(people: Iterable[Person], header: Header, up: Vector) -> MarkerArray:
    """A ball at each torso, under a label."""
    markers = [Marker(header=header, action=Marker.DELETEALL)]
    for person in (person for person in people if person.located):
        ball = _marker(person, header, "body", Marker.SPHERE, size=0.4)
        ball.pose.position = MESSAGES.point(person.position)
        label = _marker(person, header, "name", Marker.TEXT_VIEW_FACING, size=0.2)
        label.pose.position = MESSAGES.point(
            (person.position + LABEL_ABOVE * np.array(up)).tolist()
        )
        label.text = title(person.person_id, person.name)
        markers += [ball, label]
    return MarkerArray(markers=markers)


def _marker(person: Person, header: Header, space: str, kind: int, size: float) -> Marker:
    red, green, blue = (value / 255 for value in color_of(person.person_id))
    marker = Marker(header=header, ns=space, id=person.track_id % 2**31, type=kind)
    marker.color = ColorRGBA(r=red, g=green, b=blue, a=0.9)
    marker.scale = MESSAGES.point((size, size, size), "Vector3")
    marker.lifetime.sec = 3
    return marker
