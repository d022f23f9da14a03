"""Follows a named person, and stops when unsure: python follower.py NAME

It expects positions in the camera's optical frame (x right, z forward), so leave target_frame empty.
"""

import math
import sys
from contextlib import suppress

import rclpy
from geometry_msgs.msg import Twist
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node

from reid_ros.msg import PersonIdentityArray

SURE, DISTANCE, FASTEST = 0.8, 1.2, 0.5


class Follower(Node):
    def __init__(self, name: str) -> None:
        super().__init__("follower")
        self.name = name
        self.drive = self.create_publisher(Twist, "cmd_vel", 1)
        self.create_subscription(PersonIdentityArray, "reid/people", self.steer, 1)
        # If the camera falls silent, so must the wheels.
        self.watchdog = self.create_timer(0.5, lambda: self.drive.publish(Twist()))

    def steer(self, seen: PersonIdentityArray) -> None:
        command = Twist()
        for person in seen.people:
            # A NaN confidence or position fails these comparisons, and so means stop.
            if person.name == self.name and person.confidence >= SURE and person.position.z > 0:
                command.linear.x = min(max(person.position.z - DISTANCE, 0.0), FASTEST)
                command.angular.z = -1.5 * math.atan2(person.position.x, person.position.z)
        self.drive.publish(command)
        self.watchdog.reset()


if __name__ == "__main__":
    if len(sys.argv) < 2 or not sys.argv[1]:
        sys.exit(__doc__)
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Follower(sys.argv[1]))
