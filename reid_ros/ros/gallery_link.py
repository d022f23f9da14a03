"""Connects a camera node to the gallery node."""

import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node
from std_msgs.msg import Header

from reid_ros import msg
from reid_ros.appearance.views import Descriptor
from reid_ros.errors import InputError
from reid_ros.identity.records import Chosen, Wish
from reid_ros.multicamera.client import RemoteIdentifier
from reid_ros.multicamera.protocol import TIMEOUT, Report
from reid_ros.ros.link_messages import reply_from, reply_topic, report_message, report_topic
from reid_ros.ros.messages import MESSAGES
from reid_ros.settings import Settings
from reid_ros.srv import ChooseTarget, FindPeople
from reid_ros.visits import Visit


class Unreachable(InputError):
    """The gallery node did not answer."""


class GalleryLink(RemoteIdentifier):
    """The reports and replies, and the questions that need an answer of their own."""

    def __init__(self, node: Node, settings: Settings, descriptor: Descriptor) -> None:
        super().__init__(settings, descriptor.name, self._report, time.monotonic)
        gallery = settings.gallery.node.rstrip("/")
        try:
            self._reports = node.create_publisher(msg.CameraReport, report_topic(gallery), 2)
        except InvalidTopicNameException as error:
            raise InputError(f"gallery.node '{gallery}' is not a valid node name") from error
        self._visits = node.create_publisher(msg.Visit, f"{gallery}/visits", 1000)
        topic = reply_topic(gallery, settings.camera.name)
        replies = node.create_subscription(msg.GalleryReply, topic, self._on_reply, 20)
        group = ReentrantCallbackGroup()
        self._chooser = node.create_client(
            ChooseTarget, f"{gallery}/choose_target", callback_group=group
        )
        self._finder = node.create_client(
            FindPeople, f"{gallery}/find_people", callback_group=group
        )
        self._waiting: dict[Any, tuple[Any, float]] = {}  # each future's client and deadline
        self._made = ExitStack()
        self._made.callback(node.destroy_subscription, replies)
        for publisher in (self._reports, self._visits):
            self._made.callback(node.destroy_publisher, publisher)
        for client in (self._chooser, self._finder):
            self._made.callback(node.destroy_client, client)
        self._open = True

    def _report(self, report: Report) -> None:
        self._reports.publish(report_message(report))

    def _on_reply(self, reply: Any) -> None:
        self.inbox.append(reply_from(reply))

    def share(self, visits: Iterable[Visit], header: Header) -> None:
        """Every camera's visits also go to one topic, which the gallery node logs."""
        for visit in visits:
            self._visits.publish(MESSAGES.visit(visit, header))

    async def ask_to_choose(self, wish: Wish) -> Chosen | None:
        """What Identifier.choose does, on the gallery node."""
        request = ChooseTarget.Request(camera=self.settings.camera.name, **vars(wish))
        reply = await self._ask(self._chooser, request)
        if reply.refusal:
            raise InputError(reply.refusal)
        return (
            Chosen(reply.person_id, reply.uuid, reply.name, reply.unseen)
            if reply.person_id
            else None
        )

    async def release(self) -> None:
        """If this is not heard, the gallery node lets go when the reminders stop."""
        with suppress(InputError):
            await self.ask_to_choose(Wish())

    async def find(self, name: str) -> list[Any]:
        """Nobody, if there is no answer."""
        try:
            return (await self._ask(self._finder, FindPeople.Request(name=name))).people
        except Unreachable:
            return []

    async def _ask(self, client: Any, request: Any) -> Any:
        reply = None
        if self._open and client.service_is_ready():
            future = client.call_async(request)
            self._waiting[future] = (client, time.monotonic() + TIMEOUT)
            reply = await future
            self._waiting.pop(future, None)
        if reply is None:
            raise Unreachable(f"the gallery node {self.settings.gallery.node} is unreachable")
        return reply

    def give_up_on_silence(self) -> None:
        """Ends the wait for answers that are overdue."""
        for future, (client, deadline) in list(self._waiting.items()):
            if not future.done() and (time.monotonic() > deadline or not self._open):
                client.remove_pending_request(future)
                future.set_result(None)

    def close(self) -> None:
        self._open = False
        self.give_up_on_silence()
        self._made.close()
