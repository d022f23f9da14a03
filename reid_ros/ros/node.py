"""The reid node: a camera's topics in, people out."""

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from reid_ros.identity.identifier import Identifier
from reid_ros.methods import check_shareable, make_identifier
from reid_ros.outputs.visit_log import BackgroundVisitLog
from reid_ros.pipeline import Pipeline
from reid_ros.ros.camera_feed import AutoFeed, CameraFeed
from reid_ros.ros.follow_services import FollowServices
from reid_ros.ros.gallery_link import GalleryLink
from reid_ros.ros.inputs import preset_camera
from reid_ros.ros.managed import ERROR, Fault, ManagedNode
from reid_ros.ros.outputs import Outputs
from reid_ros.ros.packages import required
from reid_ros.ros.services import GalleryServices
from reid_ros.ros.standard_outputs import StandardOutputs
from reid_ros.session import Result, Session
from reid_ros.settings import Settings
from reid_ros.streams.stream import Capture


class ReidNode(ManagedNode):
    """Joins a camera's feed, the pipeline and the outputs through the lifecycle."""

    def __init__(self, **options: Any) -> None:
        super().__init__("reid", **options)
        self._outputs = Outputs(self)
        self._follow = FollowServices(self, lambda: self._outputs.frame_id)

    def build(self) -> None:
        settings = self.settings
        self.check(settings)
        self._camera = preset_camera(self, settings.camera)
        if settings.target_frame:
            required("tf2_msgs", by="target_frame")
        self._standard = self.built.enter_context(closing(StandardOutputs(self, settings)))
        self._log = None
        if settings.visits.path:
            log = BackgroundVisitLog(Path(settings.visits.path))
            self._log = self.built.enter_context(closing(log))
        own_gallery = partial(make_identifier, background=True)
        namer = partial(GalleryLink, self) if settings.gallery.node else own_gallery
        pipeline = self.built.enter_context(closing(Pipeline(settings, namer)))
        self._session = Session(pipeline)
        self._gallery_services = None
        if isinstance(pipeline.identifier, Identifier):
            services = GalleryServices(self, pipeline.identifier)
            self._gallery_services = self.built.enter_context(closing(services))
        self.built.enter_context(self._follow.serving(pipeline))

    def start(self) -> None:
        self.started.callback(self._end_tracks)
        camera = self._camera
        self._feed = (
            CameraFeed(self, camera, self._process) if camera else AutoFeed(self, self._process)
        )
        self.started.callback(self._feed.close)
        for notice in self._standard.notices:
            self.get_logger().info(notice)

    def check(self, settings: Settings) -> None:
        settings.check_camera()
        if settings.gallery.node:
            check_shareable(settings)

    def apply_settings(self) -> None:
        self._session.pipeline.reconfigure(self.settings)

    def tick(self) -> None:
        if self.active:
            self._feed.tick()
        self._follow.tick()
        if self._gallery_services:
            self._gallery_services.roster.tick()
        # If the worker has the pipeline then frames are flowing, and there is nothing to do.
        if self.lock.acquire(blocking=False):
            try:
                self._publish(self._session.idle(self.steady()))
            finally:
                self.lock.release()

    def health(self) -> tuple[list[Fault], dict[str, object]]:
        faults, values = self._feed.health()
        pipeline = self._session.pipeline
        floor = pipeline.floor
        values["camera height (m)"] = f"{floor.height:.2f}" if floor else "unknown"
        values["camera rotation (°)"] = round(pipeline.orientation.roll)
        values["gallery size"] = pipeline.identifier.size
        troubles = (pipeline.identifier.fault, self._log.fault if self._log else "")
        return faults + [(ERROR, text) for text in troubles if text], values

    def _process(self, capture: Capture) -> None:
        with self.lock:
            self._publish(self._session.frame(capture))

    def _end_tracks(self) -> None:
        self._publish(self._session.end_tracks())

    def _publish(self, result: Result) -> None:
        header = self._outputs.publish(result)
        self._standard.publish(result, header)
        if self._log:
            self._log.write(result)
        if isinstance(link := self._session.pipeline.identifier, GalleryLink):
            link.share(result.visits, header)
