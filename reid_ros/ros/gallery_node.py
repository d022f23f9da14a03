"""The gallery node: many cameras' observations in, one set of identities out."""

import time
from contextlib import closing
from math import inf
from pathlib import Path
from typing import Any

from std_msgs.msg import Header

from reid_ros import methods, msg
from reid_ros.errors import InputError
from reid_ros.identity.records import Wish
from reid_ros.multicamera.hub import MOST_CAMERAS, Hub
from reid_ros.outputs.visit_log import BackgroundVisitLog
from reid_ros.ros.link_messages import (
    reply_message,
    reply_topic,
    report_from,
    report_topic,
    visit_from,
)
from reid_ros.ros.managed import ERROR, WARN, Fault, ManagedNode
from reid_ros.ros.messages import MESSAGES
from reid_ros.ros.roster import whereabouts
from reid_ros.ros.services import GalleryServices
from reid_ros.srv import ChooseTarget, FindPeople

REFUSAL_LASTS = 5.0  # seconds, in the diagnostics


class GalleryNode(ManagedNode):
    """Joins the hub to DDS through the lifecycle."""

    def __init__(self, **options: Any) -> None:
        super().__init__("reid_gallery", **options)
        self._events = self.create_publisher(msg.IdentityEvent, "~/events", 1000)
        self._replies: dict[str, Any] = {}
        self._refusal = ""
        self._refused = -inf
        self._count = 0

    def build(self) -> None:
        settings = self.settings
        methods.check_shareable(settings)
        self._log = None
        if settings.visits.path:
            log = BackgroundVisitLog(Path(settings.visits.path))
            self._log = self.built.enter_context(closing(log))
            visits = self.create_subscription(
                msg.Visit, "~/visits", lambda visit: log.add([visit_from(visit)], []), 1000
            )
            self.built.callback(self.destroy_subscription, visits)
        descriptor = methods.make_descriptor(settings)
        identifier = methods.make_identifier(settings, descriptor, background=True)
        self.built.callback(identifier.close)
        self._hub = Hub(identifier, descriptor)
        self._time = self.steady()
        self._gallery_services = self.built.enter_context(
            closing(GalleryServices(self, identifier))
        )
        for service in (
            self.create_service(ChooseTarget, "~/choose_target", self._choose),
            self.create_service(FindPeople, "~/find_people", self._find),
        ):
            self.built.callback(self.destroy_service, service)

    def start(self) -> None:
        topic = report_topic("~")
        reports = self.create_subscription(
            msg.CameraReport, topic, self._on_report, 4 * MOST_CAMERAS
        )
        self.started.callback(self.destroy_subscription, reports)

    def apply_settings(self) -> None:
        self._hub.identifier.settings = self.settings

    def tick(self) -> None:
        before = self._time
        self._time = self.steady()
        self._hub.advance(max(self._time - before, 0.0))
        events = self._hub.take_events()
        header = Header(stamp=self.get_clock().now().to_msg())
        for event in events:
            self._events.publish(MESSAGES.event(event, header))
        if self._log:
            self._log.add([], events)
        self._gallery_services.roster.tick()

    def health(self) -> tuple[list[Fault], dict[str, object]]:
        identifier = self._hub.identifier
        faults = [
            (ERROR, identifier.fault),
            (ERROR, self._log.fault if self._log else ""),
            (WARN, self._refusal if time.monotonic() - self._refused < REFUSAL_LASTS else ""),
        ]
        values = {
            "cameras": len(self._hub.links),
            "reports": self._count,
            "gallery size": identifier.size,
        }
        return [fault for fault in faults if fault[1]], dict(values)

    def _on_report(self, message: Any) -> None:
        reply = self._hub.receive(report_from(message))
        self._count += 1
        if reply.refusal:
            self._refusal = reply.refusal
            self._refused = time.monotonic()
        self._publisher_for(message.camera).publish(reply_message(reply))

    def _publisher_for(self, camera: str) -> Any:
        if camera not in self._replies:
            if len(self._replies) > MOST_CAMERAS:
                gone = next(name for name in self._replies if name not in self._hub.links)
                self.destroy_publisher(self._replies.pop(gone))
            topic = reply_topic("~", camera)
            self._replies[camera] = self.create_publisher(msg.GalleryReply, topic, 20)
        return self._replies[camera]

    def _choose(self, request: Any, response: Any) -> Any:
        wish = Wish(request.person_id, request.name, request.track_id)
        try:
            chosen = self._hub.choose(request.camera, wish)
        except InputError as error:
            return ChooseTarget.Response(refusal=str(error))
        return ChooseTarget.Response(**vars(chosen)) if chosen else response

    def _find(self, request: Any, response: Any) -> Any:
        return FindPeople.Response(people=whereabouts(self._hub.identifier, request.name))
