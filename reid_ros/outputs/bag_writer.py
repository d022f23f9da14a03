"""Writes the node's own topics as an MCAP bag, without ROS."""

import re
from pathlib import Path
from typing import Any

from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from reid_ros.errors import InputError
from reid_ros.outputs.messages import TOPICS, Messages
from reid_ros.session import Result

DEFINITIONS = Path(__file__).parents[1] / "definitions"


class BagWriter:
    """With `namespaced`, each camera's topics are under its name, as in a camera network."""

    def __init__(self, path: Path, namespaced: bool) -> None:
        if path.exists():
            raise InputError(f"will not write the bag {path}: it already exists")
        self._namespaced = namespaced
        self._types = get_typestore(Stores.ROS2_HUMBLE)
        for kind in TOPICS.values():
            definition = (DEFINITIONS / f"{kind}.msg").read_text()
            self._types.register(get_types_from_msg(definition, f"reid_ros/msg/{kind}"))
        self._messages = Messages(self._types.types.__getitem__)
        self._bag = Writer(path, version=8, storage_plugin=StoragePlugin.MCAP)
        self._bag.open()
        self._connections: dict[str, dict[str, Any]] = {}
        self._headers: dict[str, Any] = {}
        self._time = 0

    def write(self, result: Result) -> None:
        camera = result.camera
        if capture := result.capture:
            stamp = self._messages.stamp(capture)
            self._headers[camera] = self._messages.header(stamp, capture.reported_in)
            self._time = max(round(capture.arrival * 1e9), 0)
        if camera not in self._connections:
            self._connections[camera] = self._connect(camera)
        messages = self._messages.of(result, self._headers[camera])
        if capture:
            messages.append(("target", self._messages.target(result, self._headers[camera])))
        for topic, message in messages:
            data = self._types.serialize_cdr(message, message.__msgtype__)
            self._bag.write(self._connections[camera][topic], self._time, data)

    def _connect(self, camera: str) -> dict[str, Any]:
        name = re.sub(r"^(?=\d)|\W", "_", camera, flags=re.ASCII)
        node = f"/{name}/reid" if self._namespaced else "/reid"
        return {
            topic: self._bag.add_connection(
                f"{node}/{topic}", f"reid_ros/msg/{kind}", typestore=self._types
            )
            for topic, kind in TOPICS.items()
        }

    def close(self) -> None:
        self._bag.close()
