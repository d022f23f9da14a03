"""The camera node's services about single people: follow, and find_people."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup

from reid_ros.errors import InputError
from reid_ros.identity.identifier import Identifier
from reid_ros.identity.records import Wish
from reid_ros.pipeline import Pipeline
from reid_ros.ros.gallery_link import GalleryLink, Unreachable
from reid_ros.ros.managed import ManagedNode
from reid_ros.ros.messages import MESSAGES
from reid_ros.ros.roster import whereabouts
from reid_ros.srv import FindPeople, FollowPerson

RENEWAL = 1.0  # seconds between reminders to a gallery node, which may have restarted


class FollowServices:
    """In a network they await the gallery node, so they outlive any one configuration."""

    def __init__(self, node: ManagedNode, frame_id: Callable[[], str]) -> None:
        self._frame_id = frame_id
        self._node = node
        self._pipeline: Pipeline | None = None
        self._renewed = 0.0
        self._refused: int | None = None  # the id that the last reminder was refused for
        group = ReentrantCallbackGroup()
        node.create_service(FollowPerson, "~/follow", self._follow, callback_group=group)
        node.create_service(FindPeople, "~/find_people", self._find, callback_group=group)

    @contextmanager
    def serving(self, pipeline: Pipeline) -> Iterator[None]:
        """For as long as the node is configured."""
        self._pipeline = pipeline
        try:
            yield
        finally:
            self._pipeline = None

    def tick(self) -> None:
        """Keeps a gallery node holding the target."""
        pipeline = self._pipeline
        if not (pipeline and isinstance(link := pipeline.identifier, GalleryLink)):
            return
        link.give_up_on_silence()
        if pipeline.following.person_id and time.monotonic() - self._renewed > RENEWAL:
            self._renewed = time.monotonic()
            self._node.executor.create_task(self._renew, pipeline, link)

    async def _renew(self, pipeline: Pipeline, link: GalleryLink) -> None:
        person_id = pipeline.following.person_id
        try:
            await link.ask_to_choose(Wish(person_id=person_id or 0))
        except Unreachable:
            return
        except InputError:
            # Once may be a merge of which the news is on its way. Twice, they are gone.
            with self._node.lock:
                if self._refused == person_id == pipeline.following.person_id:
                    pipeline.lock_on(None, Wish())
            self._refused = person_id

    async def _follow(self, request: Any, response: Any) -> Any:
        try:
            response.person_id = await self._choose(request) or 0
            response.success = True
        except InputError as error:
            response.message = str(error)
        return response

    async def _choose(self, request: Any) -> int | None:
        pipeline = self._pipeline
        if not pipeline:
            raise InputError("the node is not configured")
        link = pipeline.identifier
        with self._node.lock:
            if not isinstance(link, GalleryLink):
                return pipeline.follow(
                    request.person_id, name=request.name, nearest=request.nearest
                )
            wish = pipeline.wish(request.person_id, request.name, request.nearest)
        if wish == Wish():  # stopping must not depend on the network
            self._node.executor.create_task(link.release)
            chosen = None
        else:
            self._renewed = time.monotonic()
            chosen = await link.ask_to_choose(wish)
        with self._node.lock:
            pipeline.lock_on(chosen, wish)
            return pipeline.following.person_id

    async def _find(self, request: Any, response: Any) -> Any:
        pipeline = self._pipeline
        if not pipeline:
            return response
        if isinstance(pipeline.identifier, GalleryLink):
            response.people = await pipeline.identifier.find(request.name)
        with self._node.lock:
            if isinstance(pipeline.identifier, Identifier):
                response.people = whereabouts(pipeline.identifier, request.name)
            for found in response.people:
                self._add_place(found, pipeline)
        return response

    def _add_place(self, found: Any, pipeline: Pipeline) -> None:
        seen = pipeline.following.last_seen.get(found.person.person_id)
        if seen and found.camera == pipeline.settings.camera.name:
            found.header = MESSAGES.header(MESSAGES.time(seen.last_seen), self._frame_id())
            found.position = MESSAGES.point(seen.position)
