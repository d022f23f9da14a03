"""Tells even a late subscriber who is known."""

import time
from collections.abc import Iterable
from math import nan

from geometry_msgs.msg import Point
from rclpy.qos import DurabilityPolicy, QoSProfile

from reid_ros.gallery.entry import Entry
from reid_ros.identity.identifier import Identifier
from reid_ros.msg import KnownPerson, Roster, Whereabouts
from reid_ros.ros.managed import ManagedNode

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
SMALL = 50  # people, whose roster is cheap enough to keep ready for nobody
REST = 20  # times as long as a roster took to make, before the next


def known_people(identifier: Identifier, entries: Iterable[Entry]) -> list[KnownPerson]:
    """As messages."""
    in_view = identifier.in_view()
    age = identifier.gallery.age
    return [
        KnownPerson(
            person_id=entry.id,
            uuid=entry.uuid,
            name=entry.name,
            kept=entry.kept,
            in_view=entry.id in in_view,
            height=entry.height,
            since_first_seen=age(entry.first_seen),
            since_last_seen=age(entry.last_seen),
            cameras=sorted(set(entry.album.cameras)),
        )
        for entry in entries
    ]


def whereabouts(identifier: Identifier, name: str) -> list[Whereabouts]:
    """What the gallery knows of those with this name. Only cameras know positions."""
    entries = identifier.gallery.called(name)
    nowhere = {"x": nan, "y": nan, "z": nan}
    return [
        Whereabouts(person=person, camera=entry.last_camera, position=Point(**nowhere))
        for entry, person in zip(entries, known_people(identifier, entries), strict=True)
    ]


class RosterPublisher:
    """A large roster is made only for a subscriber, and a stale one is never left latched."""

    def __init__(self, node: ManagedNode, identifier: Identifier) -> None:
        self._node = node
        self._identifier = identifier
        self._publisher = node.create_publisher(Roster, "~/roster", LATCHED)
        self._revision: int | None = None  # of the gallery, as it is latched
        self._rested = 0.0

    def tick(self) -> None:
        """Publishes, if the gallery has changed."""
        gallery = self._identifier.gallery
        if gallery.revision == self._revision or time.monotonic() < self._rested:
            return
        if len(gallery.people) <= SMALL or self._publisher.get_subscription_count():
            self._publish()
        elif self._revision is not None:
            self.close()
            self._publisher = self._node.create_publisher(Roster, "~/roster", LATCHED)
            self._revision = None

    def _publish(self) -> None:
        start = time.thread_time()
        with self._node.lock:
            self._revision = self._identifier.gallery.revision
            entries = self._identifier.gallery.newest_first()
            roster = Roster(people=known_people(self._identifier, entries))
        roster.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(roster)
        self._rested = time.monotonic() + REST * (time.thread_time() - start)

    def close(self) -> None:
        self._node.destroy_publisher(self._publisher)
