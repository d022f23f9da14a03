"""The gallery node: many cameras' observations in, one set of identities out."""

import time
from typing import Any

from std_msgs.msg import Header

from reid_ros.errors import InputError
from reid_ros.methods import make_descriptor, make_identifier
from reid_ros.msg import CameraReport, GalleryReply, IdentityEvent
from reid_ros.multicamera.hub import MOST_CAMERAS, Hub
from reid_ros.ros.link_messages import reply_message, reply_topic, report_from, report_topic
from reid_ros.ros.managed import ERROR, WARN, Fault, ManagedNode
from reid_ros.ros.messages import MESSAGES
from reid_ros.ros.services import GalleryServices


class GalleryNode(ManagedNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("reid_gallery", **options)
        self._events = self.create_publisher(IdentityEvent, "~/events", 1000)
        self._replies: dict[str, Any] = {}
        self._refusal, self._refused, self._count = "", 0.0, 0

    def build(self) -> None:
        if self.settings.match.rule != "online":
            raise InputError("a camera network needs match.rule 'online'")
        descriptor = make_descriptor(self.settings)
        identifier = make_identifier(self.settings, descriptor, background=True)
        self.built.callback(identifier.close)
        self._hub = Hub(identifier, descriptor)
        self._time = self.steady()
        self.built.callback(GalleryServices(self, identifier).close)

    def start(self) -> None:
        reports = self.create_subscription(CameraReport, report_topic("~"), self._on_report, 4 * MOST_CAMERAS)
        self.started.callback(self.destroy_subscription, reports)

    def apply_settings(self) -> None:
        self._hub.identifier.settings = self.settings

    def tick(self) -> None:
        before, self._time = self._time, self.steady()
        self._hub.advance(max(self._time - before, 0.0))
        for event in self._hub.take_events():
            self._events.publish(MESSAGES.event(event, Header(stamp=self.get_clock().now().to_msg())))

    def health(self) -> tuple[list[Fault], dict[str, object]]:
        identifier, refusal = self._hub.identifier, self._refusal if time.monotonic() - self._refused < 5 else ""
        faults = [(level, text) for level, text in ((ERROR, identifier.fault), (WARN, refusal)) if text]
        return faults, {"cameras": len(self._hub.links), "reports": self._count, "gallery size": identifier.size}

    def _on_report(self, message: CameraReport) -> None:
        reply, camera = self._hub.receive(report_from(message)), message.camera
        self._count += 1
        if reply.refusal:
            self._refusal, self._refused = reply.refusal, time.monotonic()
        if camera not in self._replies:
            if len(self._replies) > MOST_CAMERAS:
                self.destroy_publisher(
                    self._replies.pop(next(name for name in self._replies if name not in self._hub.links))
                )
            self._replies[camera] = self.create_publisher(GalleryReply, reply_topic("~", camera), 20)
        self._replies[camera].publish(reply_message(reply))
