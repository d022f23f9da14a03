"""People as vision_msgs detections."""

from math import isnan
from types import ModuleType
from typing import Any

import numpy as np
from rclpy.node import Node
from std_msgs.msg import Header

from reid_ros.outputs.placement import BODY_WIDTH, body_placement, extent
from reid_ros.person import Person
from reid_ros.ros.messages import header_of, pose_message
from reid_ros.session import Result

UNKNOWN_VARIANCE = 1e6  # of what is not measured, such as the way that someone faces


class Detections:
    """A detection's `id` is the person's, and is empty while they are undecided."""

    def __init__(self, node: Node, messages: ModuleType) -> None:
        self._node = node
        self._kinds = messages
        self._flat = node.create_publisher(messages.Detection2DArray, "~/detections", 10)
        self._solid = node.create_publisher(messages.Detection3DArray, "~/detections_3d", 10)

    def publish(self, result: Result, header: Header) -> None:
        """Each topic only while it has a subscriber."""
        assert result.capture
        kinds = self._kinds
        if self._flat.get_subscription_count():
            own = header_of(result.capture)
            flat = [self._in_image(result, person, own) for person in result.people]
            self._flat.publish(kinds.Detection2DArray(header=own, detections=flat))
        if self._solid.get_subscription_count():
            solid = [self._in_space(result, p, header) for p in result.people if p.located]
            self._solid.publish(kinds.Detection3DArray(header=header, detections=solid))

    def _detection(self, kind: Any, person: Person, header: Header, pose: np.ndarray | None) -> Any:
        """`pose` is from the frame of the positions to the header's; None if they are one."""
        detection = kind(header=header, id=str(person.person_id or ""))
        found = self._kinds.ObjectHypothesisWithPose()
        found.hypothesis.class_id = "person"
        found.hypothesis.score = person.presence
        variance = UNKNOWN_VARIANCE if isnan(person.deviation) else person.deviation**2
        found.pose.covariance = np.diag([variance] * 3 + [UNKNOWN_VARIANCE] * 3).ravel()
        if person.located:
            place = np.array(person.position) if pose is None else pose[:3] @ (*person.position, 1)
            position = found.pose.pose.position
            position.x, position.y, position.z = place.tolist()
        detection.results = [found]
        return detection

    def _in_image(self, result: Result, person: Person, header: Header) -> Any:
        assert result.capture
        pose = result.capture.frame.pose
        to_optical = None if pose is None else np.linalg.inv(pose)
        detection = self._detection(self._kinds.Detection2D, person, header, to_optical)
        x, y, width, height = person.box
        detection.bbox.center.position.x = x + width / 2
        detection.bbox.center.position.y = y + height / 2
        detection.bbox.size_x = width
        detection.bbox.size_y = height
        return detection

    def _in_space(self, result: Result, person: Person, header: Header) -> Any:
        detection = self._detection(self._kinds.Detection3D, person, header, None)
        middle, height = extent(person)
        detection.bbox.center = pose_message(body_placement(result, person).raised(middle))
        detection.bbox.size.x = BODY_WIDTH
        detection.bbox.size.y = BODY_WIDTH
        detection.bbox.size.z = height
        return detection

    def close(self) -> None:
        self._node.destroy_publisher(self._flat)
        self._node.destroy_publisher(self._solid)
