"""Writes the identity topics as an MCAP bag, without ROS."""

from pathlib import Path

from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from reid_ros.errors import InputError
from reid_ros.outputs.messages import TOPICS, Messages
from reid_ros.session import Result

DEFINITIONS = Path(__file__).parents[1] / "definitions"


class BagWriter:
    def __init__(self, path: Path, camera: str) -> None:
        if path.exists():
            raise InputError(f"will not write the bag {path}: it already exists")
        self._types, self._camera = get_typestore(Stores.ROS2_HUMBLE), camera
        for kind in TOPICS.values():
            self._types.register(get_types_from_msg((DEFINITIONS / f"{kind}.msg").read_text(), f"reid_ros/msg/{kind}"))
        self._messages = Messages(self._types.types.__getitem__)
        self._bag = Writer(path, version=8, storage_plugin=StoragePlugin.MCAP)
        self._bag.open()
        self._connections = {
            name: self._bag.add_connection(f"/reid/{name}", f"reid_ros/msg/{kind}", typestore=self._types)
            for name, kind in TOPICS.items()
        }

    def write(self, result: Result) -> None:
        if capture := result.capture:
            self._header = self._messages.header(self._messages.stamp(capture), capture.frame_id)
            self._time = max(round(capture.arrival * 1e9), 0)
        for topic, message in self._messages.of(result, self._header, self._camera):
            self._bag.write(
                self._connections[topic], self._time, self._types.serialize_cdr(message, message.__msgtype__)
            )

    def close(self) -> None:
        self._bag.close()
