"""All that an active camera node hears, turned into captures on a second thread."""

import time
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from reid_ros.errors import InputError
from reid_ros.ros.discovery import Discovery
from reid_ros.ros.inputs import CameraInputs
from reid_ros.ros.managed import ERROR, WARN, Fault, ManagedNode
from reid_ros.ros.meter import Meter
from reid_ros.ros.tf_input import TfInput
from reid_ros.ros.worker import NewestWorker
from reid_ros.streams.pairing import Pair
from reid_ros.streams.stream import CameraStream, Capture
from reid_ros.streams.topics import COLOR, DEPTH, Camera
from reid_ros.streams.transforms import PATIENCE

GRACE = 1.5  # seconds in which camera_info and TF may still be on their way


class CameraFeed:
    """Callbacks only pair the images. The second thread decodes and processes the newest pair."""

    def __init__(
        self, node: ManagedNode, camera: Camera, process: Callable[[Capture], None]
    ) -> None:
        settings = node.settings
        self._node = node
        self._process = process
        self._stream = CameraStream(camera, settings, PATIENCE)
        self._meter = Meter()
        self._faults: tuple[str, ...] = ()
        self._first_frame = float("inf")
        with ExitStack() as stack:
            self._worker = NewestWorker(self._work)
            stack.callback(self._worker.close)
            self._tf = TfInput(node, self._stream, for_poses=bool(settings.target_frame))
            stack.callback(self._tf.close)
            self._inputs = CameraInputs(
                node, camera.topics, settings.camera.transport, self._receive
            )
            stack.callback(self._inputs.close)
            self.close = stack.pop_all().close
        node.get_logger().info(f"listening to {camera}")

    def tick(self) -> None:
        """Keeps up with drivers that come and go, and gives up on depth that has not come."""
        self._inputs.refresh()
        self._tf.refresh()
        self._offer(self._stream.pairing.due(self._node.steady()))

    def health(self) -> tuple[list[Fault], dict[str, object]]:
        """Faults, and figures since the last call."""
        silences = self._inputs.silences().items()
        faults = [(ERROR if role == COLOR else WARN, text) for role, text in silences]
        assumed = self._faults if time.monotonic() - self._first_frame > GRACE else ()
        faults += [(WARN, text) for text in (self._meter.fault, *assumed) if text]
        values = self._meter.read({role: self._inputs.counts[role] for role in (COLOR, DEPTH)})
        return faults, values | {"frames dropped": self._worker.dropped}

    def _receive(self, role: str, message: Any, sent: float) -> None:
        self._offer(self._stream.add(role, message, self._node.steady(), sent))

    def _offer(self, pairs: list[Pair]) -> None:
        for pair in pairs:
            self._worker.offer((pair, time.monotonic()))

    def _work(self, job: tuple[Pair, float]) -> None:
        pair, offered = job
        try:
            capture = self._stream.decode(pair)
            self._faults = capture.faults
            self._first_frame = min(self._first_frame, offered)
            self._process(capture)
            self._meter.done(offered)
        except InputError as error:
            self._meter.skip(str(error))
        except Exception as error:  # no frame may stop a robot's perception
            self._meter.skip(repr(error))
            self._node.get_logger().error(traceback.format_exc(), throttle_duration_sec=10)


class AutoFeed:
    """Waits until there is just one camera on the graph, and is then its feed."""

    def __init__(self, node: ManagedNode, process: Callable[[Capture], None]) -> None:
        self._node = node
        self._process = process
        self._discovery = Discovery(node, node.settings.camera)
        self._feed: CameraFeed | None = None
        self._fault: Fault = (WARN, "looking for a camera")

    def tick(self) -> None:
        """As CameraFeed's."""
        if self._feed:
            self._feed.tick()
            return
        try:
            camera = self._discovery.only_camera()
        except InputError as error:
            self._fault = (ERROR, f"camera.driver is auto, but {error}")
            return
        if camera:
            self._discovery.close()
            self._feed = CameraFeed(self._node, camera.with_infos(), self._process)

    def health(self) -> tuple[list[Fault], dict[str, object]]:
        """As CameraFeed's."""
        return self._feed.health() if self._feed else ([self._fault], {})

    def close(self) -> None:
        self._discovery.close()
        if self._feed:
            self._feed.close()
