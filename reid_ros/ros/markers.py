"""People as RViz markers."""

from collections.abc import Iterable
from math import isnan

from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from reid_ros.outputs.annotate import color_of, title
from reid_ros.person import Person

LABEL_ABOVE = 0.75  # metres from the torso


def marker_array(people: Iterable[Person], header: Header, optical: bool) -> MarkerArray:
    """A ball at each torso, under a label. Up is -y in an optical frame, and z in any other."""
    markers = [Marker(header=header, action=Marker.DELETEALL)]
    for person in (person for person in people if not isnan(person.position[0])):
        r, g, b = (value / 255 for value in color_of(person.person_id))
        for space, kind, size in (("body", Marker.SPHERE, 0.4), ("name", Marker.TEXT_VIEW_FACING, 0.2)):
            marker = Marker(
                header=header, ns=space, id=person.track_id % 2**31, type=kind, color=ColorRGBA(r=r, g=g, b=b, a=0.9)
            )
            place = marker.pose.position
            place.x, place.y, place.z = person.position
            marker.scale.x = marker.scale.y = marker.scale.z = size
            marker.lifetime.sec = 3
            if kind == Marker.TEXT_VIEW_FACING:
                marker.text = title(person.person_id, person.name)
                place.y, place.z = (place.y - LABEL_ABOVE, place.z) if optical else (place.y, place.z + LABEL_ABOVE)
            markers.append(marker)
    return MarkerArray(markers=markers)
