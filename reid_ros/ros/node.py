"""The reid node: a camera's topics in, people out."""

import time
import traceback
from dataclasses import replace
from functools import partial
from typing import Any

from reid_ros.errors import InputError
from reid_ros.identity.identifier import Identifier
from reid_ros.methods import make_identifier
from reid_ros.pipeline import Pipeline
from reid_ros.ros.gallery_link import GalleryLink
from reid_ros.ros.inputs import CameraInputs, camera_topics
from reid_ros.ros.managed import ERROR, WARN, Fault, ManagedNode
from reid_ros.ros.messages import header_of
from reid_ros.ros.meter import Meter
from reid_ros.ros.outputs import Outputs
from reid_ros.ros.poses import Poses
from reid_ros.ros.services import GalleryServices
from reid_ros.ros.worker import NewestWorker
from reid_ros.session import Result, Session
from reid_ros.settings import Settings
from reid_ros.streams.drivers import DRIVERS
from reid_ros.streams.pairing import Pair
from reid_ros.streams.stream import CameraStream
from reid_ros.streams.topics import COLOR, DEPTH


class ReidNode(ManagedNode):
    """Callbacks only pair the images. A second thread decodes and processes the newest pair."""

    def __init__(self, **options: Any) -> None:
        super().__init__("reid", **options)
        self._outputs = Outputs(self)

    def build(self) -> None:
        settings = self.settings
        self.check(settings)
        self._topics = camera_topics(self, settings.camera)
        self._poses = Poses(self, settings.target_frame) if settings.target_frame else None
        if self._poses:
            self.built.callback(self._poses.close)
        namer = partial(GalleryLink, self) if settings.gallery.node else partial(make_identifier, background=True)
        pipeline = Pipeline(settings, namer)
        self.built.callback(pipeline.close)
        self._session = Session(pipeline)
        if isinstance(pipeline.identifier, Identifier):
            self.built.callback(GalleryServices(self, pipeline.identifier).close)

    def start(self) -> None:
        camera = self.settings.camera
        self._stream, self._meter = CameraStream(DRIVERS[camera.driver], DEPTH in self._topics), Meter()
        self.started.callback(self._end_tracks)
        self._worker = NewestWorker(self._process)
        self.started.callback(self._worker.close)
        self._inputs = CameraInputs(self, self._topics, camera.transport, self._receive)
        self.started.callback(self._inputs.close)
        self.get_logger().info(
            "listening to " + " and ".join(self._topics[r] for r in (COLOR, DEPTH) if r in self._topics)
        )

    def _end_tracks(self) -> None:
        self._publish(self._session.end_tracks())

    def check(self, settings: Settings) -> None:
        settings.check_camera()

    def apply_settings(self) -> None:
        self._session.pipeline.reconfigure(self.settings)

    def tick(self) -> None:
        now = self.steady()
        if self.active:
            self._inputs.refresh()
            self._offer(self._stream.pairing.due(now))
        # If the worker has the pipeline then frames are flowing, and there is nothing to do.
        if self.lock.acquire(blocking=False):
            try:
                self._publish(self._session.idle(now))
            finally:
                self.lock.release()

    def health(self) -> tuple[list[Fault], dict[str, object]]:
        faults = [(ERROR if role == COLOR else WARN, text) for role, text in self._inputs.silences().items()]
        # The first camera_info may be read just after the first image.
        calibration = self._stream.calibration_fault if self._meter.processed > 1 else ""
        faults += [(WARN, text) for text in (self._meter.fault, calibration) if text]
        pipeline = self._session.pipeline
        floor = pipeline.scene and pipeline.scene.floor
        values = self._meter.read({role: self._inputs.counts[role] for role in (COLOR, DEPTH)})
        values["frames dropped"] = self._worker.dropped
        values["camera height (m)"] = f"{floor.height:.2f}" if floor else "unknown"
        values["gallery size"] = pipeline.identifier.size
        return faults + [(ERROR, text) for text in [pipeline.identifier.fault] if text], values

    def _receive(self, role: str, message: Any, sent: float) -> None:
        self._offer(self._stream.add(role, message, self.steady(), sent))

    def _offer(self, pairs: list[Pair]) -> None:
        for pair in pairs:
            self._worker.offer((pair, time.monotonic()))

    def _process(self, job: tuple[Pair, float]) -> None:
        try:
            capture = self._stream.decode(job[0])
            if self._poses:
                capture = replace(capture, frame=replace(capture.frame, pose=self._poses.at(header_of(capture))))
            with self.lock:
                self._publish(self._session.frame(capture))
            self._meter.done(job[1])
        except InputError as error:
            self._meter.skip(str(error))
        except Exception as error:  # no frame may stop a robot's perception
            self._meter.skip(repr(error))
            self.get_logger().error(traceback.format_exc(), throttle_duration_sec=10)

    def _publish(self, result: Result) -> None:
        self._outputs.publish(result, self.settings.camera.name, self.settings.target_frame)
