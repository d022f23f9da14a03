"""Shows the debug image through cv_bridge: in a window, or in the file that is named."""

import sys
from contextlib import suppress

import cv2
import rclpy
from cv_bridge import CvBridge
from rclpy.executors import ExternalShutdownException
from sensor_msgs.msg import Image

BRIDGE = CvBridge()


def show(message: Image) -> None:
    image = BRIDGE.imgmsg_to_cv2(message, "bgr8")
    if len(sys.argv) > 1:
        cv2.imwrite(sys.argv[1], image)
    else:
        cv2.imshow("reid", image)
        cv2.waitKey(1)


if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("viewer")
    node.create_subscription(Image, "reid/debug_image", show, 1)
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)
