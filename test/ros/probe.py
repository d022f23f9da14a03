"""Prints the ids in each /reid/people message, from inside a network namespace."""

import rclpy

from reid_ros.msg import PersonIdentityArray

rclpy.init()
node = rclpy.create_node("probe")
node.create_subscription(
    PersonIdentityArray,
    "reid/people",
    lambda m: print([p.person_id for p in m.people], flush=True),
    10,
)
rclpy.spin(node)
