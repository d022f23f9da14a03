"""The services that manage a gallery."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.parameter import Parameter
from std_srvs.srv import SetBool, Trigger

from reid_ros.errors import InputError
from reid_ros.identity.identifier import Identifier
from reid_ros.ros.managed import ManagedNode
from reid_ros.ros.roster import RosterPublisher, known_people
from reid_ros.srv import ForgetPerson, KeepPerson, ListPeople, MergePeople, NamePerson

POLL = 0.005  # seconds


class GalleryServices:
    """A change is on the disk before its reply is sent."""

    def __init__(self, node: ManagedNode, identifier: Identifier) -> None:
        self._node = node
        self._identifier = identifier
        gallery = identifier.gallery
        changes: dict[str, tuple[Any, Callable[[Any], None]]] = {
            "name_person": (
                NamePerson,
                lambda r: gallery.rename(r.person_id, r.name, r.keep or None),
            ),
            "keep_person": (KeepPerson, lambda r: gallery.keep(r.person_id, r.keep)),
            "forget_person": (ForgetPerson, lambda r: identifier.forget([r.person_id])),
            "forget_everyone": (Trigger, lambda _: identifier.forget(None)),
            "merge_people": (MergePeople, lambda r: identifier.merge(r.person_id, r.merged_into)),
        }
        node.show_settings(
            {"gallery.expiry": gallery.expiry, "gallery.max_people": gallery.max_people}
        )
        if gallery.notice:
            node.get_logger().warning(gallery.notice)
        self.roster = RosterPublisher(node, identifier)
        self._services = [
            node.create_service(ListPeople, "~/list_people", self._list),
            node.create_service(SetBool, "~/pause_enrolment", self._pause),
            *(
                node.create_service(kind, f"~/{name}", partial(self._change, do))
                for name, (kind, do) in changes.items()
            ),
        ]

    def _change(self, do: Callable[[Any], None], request: Any, response: Any) -> Any:
        with self._node.lock:
            try:
                do(request)
            except InputError as error:
                response.message = str(error)
                return response
            self._node.tick()
        while self._saving():
            time.sleep(POLL)
        fault = self._identifier.fault
        response.success = not fault
        response.message = fault and f"done in memory only: {fault}"
        return response

    def _saving(self) -> bool:
        """The reply waits for the disk; frames go on meanwhile."""
        with self._node.lock:
            self._identifier.gallery.save()
            return self._identifier.gallery.saving()

    def _pause(self, request: Any, response: Any) -> Any:
        result = self._node.set_parameters([Parameter("gallery.enrol", value=not request.data)])[0]
        response.success = result.successful
        response.message = result.reason
        return response

    def _list(self, request: Any, response: Any) -> Any:
        with self._node.lock:
            response.people = known_people(
                self._identifier, self._identifier.gallery.newest_first()
            )
        return response

    def close(self) -> None:
        self.roster.close()
        for service in self._services:
            self._node.destroy_service(service)
