"""The camera node's publishers."""

from rclpy.node import Node
from sensor_msgs.msg import Image
from visualization_msgs.msg import MarkerArray

from reid_ros.outputs.annotate import annotated
from reid_ros.outputs.messages import TOPICS
from reid_ros.ros.markers import marker_array
from reid_ros.ros.messages import MESSAGES, header_of, image_message, message_class
from reid_ros.session import Result

QUEUES = {"people": 10, "identity": 100, "events": 1000}


class Outputs:
    def __init__(self, node: Node) -> None:
        self._node, self._frame_id = node, ""
        self._topics = {
            name: node.create_publisher(message_class(f"reid_ros/msg/{kind}"), f"~/{name}", QUEUES[name])
            for name, kind in TOPICS.items()
        }
        self._image = node.create_publisher(Image, "~/debug_image", 1)
        self._markers = node.create_publisher(MarkerArray, "~/markers", 1)

    def publish(self, result: Result, camera: str, target_frame: str) -> None:
        if capture := result.capture:
            stamp, self._frame_id = MESSAGES.stamp(capture), target_frame or capture.frame_id
        else:
            stamp = MESSAGES.time(result.stamp) if result.stamp else self._node.get_clock().now().to_msg()
        header = MESSAGES.header(stamp, self._frame_id)
        for topic, message in MESSAGES.of(result, header, camera):
            self._topics[topic].publish(message)
        if capture and self._markers.get_subscription_count():
            self._markers.publish(marker_array(result.people, header, not target_frame))
        if capture and self._image.get_subscription_count():
            self._image.publish(
                image_message(annotated(capture.frame.color, result.people), "rgb8", header_of(capture))
            )
