"""The camera node's publishers of reid_ros's own messages, and of those that every ROS has."""

from geometry_msgs.msg import PoseStamped
from rclpy.node import Node
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from reid_ros.following import TargetState
from reid_ros.outputs.annotate import annotated
from reid_ros.outputs.messages import TOPICS
from reid_ros.outputs.placement import target_placement
from reid_ros.ros.markers import marker_array
from reid_ros.ros.messages import MESSAGES, header_of, image_message, message_class, pose_message
from reid_ros.session import Result

QUEUES = {"people": 10, "target": 10, "identity": 100, "events": 1000, "visits": 1000}


class Outputs:
    """What costs time to make is made only while someone subscribes."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self.frame_id = ""
        self._state = TargetState.NONE
        self._topics = {
            name: node.create_publisher(
                message_class(f"reid_ros/msg/{kind}"), f"~/{name}", QUEUES[name]
            )
            for name, kind in TOPICS.items()
        }
        self._pose = node.create_publisher(PoseStamped, "~/target_pose", 1)
        self._image = node.create_publisher(Image, "~/debug_image", 1)
        self._markers = node.create_publisher(MarkerArray, "~/markers", 1)

    def publish(self, result: Result) -> Header:
        """Gives the header that the messages had."""
        header = self._header(result)
        for topic, message in MESSAGES.of(result, header):
            self._topics[topic].publish(message)
        # When frames stop, a follower must still hear that its target is gone.
        news = result.capture or result.target.state != self._state
        self._state = result.target.state
        if news and self._topics["target"].get_subscription_count():
            self._topics["target"].publish(MESSAGES.target(result, header))
        if capture := result.capture:
            if self._pose.get_subscription_count() and (placement := target_placement(result)):
                self._pose.publish(PoseStamped(header=header, pose=pose_message(placement)))
            if self._markers.get_subscription_count():
                self._markers.publish(marker_array(result.people, header, result.up))
            if self._image.get_subscription_count():
                self._image.publish(image_message(annotated(result), "rgb8", header_of(capture)))
        return header

    def _header(self, result: Result) -> Header:
        if result.capture:
            self.frame_id = result.capture.reported_in
            return MESSAGES.header(MESSAGES.stamp(result.capture), self.frame_id)
        stamp = (
            MESSAGES.time(result.stamp) if result.stamp else self._node.get_clock().now().to_msg()
        )
        return MESSAGES.header(stamp, self.frame_id)
