"""Follows the nearest person, or the one with this name: python follower.py [NAME]

It steers by positions in the camera's optical frame, so leave target_frame empty. It sees no
obstacles: where there are any, give /reid/target_pose to Nav2 instead.
"""

import cmath
import sys
from contextlib import suppress
from typing import Any

import rclpy
from geometry_msgs.msg import Twist
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.utilities import remove_ros_args

from reid_ros.msg import Target
from reid_ros.srv import FollowPerson

DISTANCE = 1.2  # metres to keep
FASTEST = 0.9  # m/s
SHARPEST = 1.5  # radians a second
SEARCHING = 0.6  # radians a second
WAIT = 3.5  # seconds for whoever stands in the way to move on
SILENCE = 0.5  # seconds


class Pilot:
    """Goes after a target in view, slows while it is hidden, and looks round once it is lost."""

    def __init__(self) -> None:
        self._side = 1.0  # where the target was last: 1 is left

    def steer(self, state: int, unseen: float, right: float, ahead: float) -> tuple[float, float]:
        """The speed and the rate of turn."""
        if state == Target.LOST:
            return 0.0, SEARCHING * self._side * (unseen > WAIT)
        distance, bearing = cmath.polar(complex(ahead, -right))
        if state == Target.NONE or not cmath.isfinite(distance):  # too near to be measured
            return 0.0, 0.0
        self._side = 1.0 if bearing > 0 else -1.0
        care = 1.0 if state == Target.VISIBLE else 0.4
        speed = min(max(1.5 * (distance - DISTANCE), 0.0), FASTEST)
        turn = min(max(3 * bearing, -SHARPEST), SHARPEST)
        return care * speed, care * turn


class Follower(Node):
    """Asks to follow until someone is the target, and then drives."""

    def __init__(self, name: str) -> None:
        super().__init__("follower")
        self.request = FollowPerson.Request(name=name, nearest=not name)
        self.locked = False
        self.seen = False
        self.pilot = Pilot()
        self.follow = self.create_client(FollowPerson, "reid/follow")
        self.drive = self.create_publisher(Twist, "cmd_vel", 1)
        self.create_subscription(Target, "reid/target", self.on_target, 1)
        self.asking = self.create_timer(0.5, self.ask)
        # If the camera falls silent, so must the wheels.
        self.watchdog = self.create_timer(SILENCE, lambda: self.drive.publish(Twist()))

    def ask(self) -> None:
        if self.follow.service_is_ready():
            self.follow.call_async(self.request).add_done_callback(self.on_answer)

    def on_answer(self, future: Any) -> None:
        if future.result().success:
            self.locked = True
            self.asking.cancel()
        else:
            self.get_logger().info(future.result().message, throttle_duration_sec=5)

    def on_target(self, target: Target) -> None:
        command = Twist()
        # Until ours has been in view, there is no side to search on.
        self.seen |= self.locked and target.state == Target.VISIBLE
        if self.seen:
            place = target.person.position
            command.linear.x, command.angular.z = self.pilot.steer(
                target.state, target.unseen, place.x, place.z
            )
        self.drive.publish(command)
        self.watchdog.reset()


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Follower(" ".join(remove_ros_args(sys.argv)[1:])))
