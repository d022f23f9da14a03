"""Greets people who return."""

from contextlib import suppress

import rclpy
from rclpy.executors import ExternalShutdownException

from reid_ros.msg import PersonIdentity


def greet(person: PersonIdentity) -> None:
    if person.status == PersonIdentity.REIDENTIFIED:
        away = person.header.stamp.sec - person.last_seen.sec
        print(
            f"Welcome back, {person.name or f'person {person.person_id}'}! It has been {away} s.",
            flush=True,
        )


if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("greeter")
    node.create_subscription(PersonIdentity, "reid/identity", greet, 10)
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)
