"""The camera node's publishers."""

from rclpy.node import Node
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from reid_ros.msg import IdentityEvent, PersonIdentity, PersonIdentityArray
from reid_ros.recordings.annotate import annotated
from reid_ros.ros.markers import marker_array
from reid_ros.ros.messages import event_message, header_of, image_message, person_message, time_message
from reid_ros.session import Result


class Outputs:
    def __init__(self, node: Node) -> None:
        self._node, self._frame_id = node, ""
        self._people = node.create_publisher(PersonIdentityArray, "~/people", 10)
        self._identity = node.create_publisher(PersonIdentity, "~/identity", 100)
        self._events = node.create_publisher(IdentityEvent, "~/events", 1000)
        self._image = node.create_publisher(Image, "~/debug_image", 1)
        self._markers = node.create_publisher(MarkerArray, "~/markers", 1)

    def publish(self, result: Result, camera: str, target_frame: str) -> None:
        if capture := result.capture:
            optical = header_of(capture)
            self._frame_id = target_frame or optical.frame_id
        stamp = (
            optical.stamp
            if capture
            else time_message(result.stamp)
            if result.stamp
            else self._node.get_clock().now().to_msg()
        )
        header = Header(stamp=stamp, frame_id=self._frame_id)
        if capture:
            people = [person_message(person, header, camera) for person in result.people]
            self._people.publish(PersonIdentityArray(header=header, people=people))
        for event in result.events:
            self._events.publish(event_message(event, header))
        for person in result.decisions:
            self._identity.publish(person_message(person, header, camera))
        if capture and self._markers.get_subscription_count():
            self._markers.publish(marker_array(result.people, header, not target_frame))
        if capture and self._image.get_subscription_count():
            self._image.publish(image_message(annotated(capture.frame.color, result.people), "rgb8", optical))
