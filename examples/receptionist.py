"""Learns the name of the person in front of the robot, and later finds them among others.

python receptionist.py meet Ada
python receptionist.py find Ada
"""

import math
import sys
from typing import Any

import rclpy
from rclpy.node import Node
from rclpy.utilities import remove_ros_args

from reid_ros.msg import PersonIdentity, PersonIdentityArray
from reid_ros.srv import FindPeople, NamePerson

WITHIN = 3.5  # metres
AHEAD = math.radians(20)


def call(node: Node, kind: Any, service: str, **fields: Any) -> Any:
    client = node.create_client(kind, service)
    client.wait_for_service()
    future = client.call_async(kind.Request(**fields))
    rclpy.spin_until_future_complete(node, future)
    return future.result()


def in_front(people: list[PersonIdentity]) -> PersonIdentity | None:
    """Positions are in the optical frame: x is right and z ahead. NaN fails every comparison."""
    near = [each for each in people if each.position.z < WITHIN]
    ahead = [each for each in near if abs(math.atan2(each.position.x, each.position.z)) < AHEAD]
    return min(ahead, key=lambda person: person.position.z, default=None)


def meet(node: Node, name: str) -> str:
    frames: list[PersonIdentityArray] = []
    node.create_subscription(PersonIdentityArray, "reid/people", frames.append, 1)
    guest = None
    while not (guest and guest.person_id):
        rclpy.spin_once(node)
        guest = in_front(frames.pop().people) if frames else None
    reply = call(node, NamePerson, "reid/name_person", person_id=guest.person_id, name=name)
    return f"Welcome, {name}." if reply.success else reply.message


def find(node: Node, name: str) -> str:
    people = call(node, FindPeople, "reid/find_people", name=name).people
    if not people:
        return f"I know nobody called {name}."
    found = people[0]
    place = found.position
    where = f"in view of {found.camera}" if found.camera else "here"
    if not math.isnan(place.z):
        side = "right" if place.x > 0 else "left"
        where = f"{place.z:.1f} m ahead and {abs(place.x):.1f} m to the {side}"
    if found.person.in_view:
        return f"{name} is {where}."
    return f"{name} was {where} {found.person.since_last_seen:.0f} s ago."


if __name__ == "__main__":
    task, _, name = " ".join(remove_ros_args(sys.argv)[1:]).partition(" ")
    if task not in ("meet", "find") or not name:
        sys.exit(__doc__)
    rclpy.init()
    job = meet if task == "meet" else find
    print(job(rclpy.create_node("receptionist"), name), flush=True)
