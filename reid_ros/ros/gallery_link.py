"""Connects a camera node to the gallery node."""

import time

from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node

from reid_ros.appearance.views import Descriptor
from reid_ros.errors import InputError
from reid_ros.msg import CameraReport, GalleryReply
from reid_ros.multicamera.client import RemoteIdentifier
from reid_ros.ros.link_messages import reply_from, reply_topic, report_message, report_topic
from reid_ros.settings import Settings


class GalleryLink(RemoteIdentifier):
    def __init__(self, node: Node, settings: Settings, descriptor: Descriptor) -> None:
        super().__init__(
            settings, descriptor.name, lambda report: self._reports.publish(report_message(report)), time.monotonic
        )
        self._node, gallery = node, settings.gallery.node
        try:
            self._reports = node.create_publisher(CameraReport, report_topic(gallery), 2)
        except InvalidTopicNameException as error:
            raise InputError(f"gallery.node '{gallery}' is not a valid node name") from error
        topic = reply_topic(gallery, settings.camera.name)
        self._replies = node.create_subscription(
            GalleryReply, topic, lambda reply: self.inbox.append(reply_from(reply)), 20
        )

    def close(self) -> None:
        self._node.destroy_publisher(self._reports)
        self._node.destroy_subscription(self._replies)
