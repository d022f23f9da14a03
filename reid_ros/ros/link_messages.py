"""A camera network's reports and replies as ROS messages, and the topics that carry them."""

import hashlib
import re
from array import array
from typing import Any

import numpy as np
from std_msgs.msg import Header

from reid_ros.appearance.quality import Look
from reid_ros.appearance.views import Views
from reid_ros.gallery.events import Event, EventType
from reid_ros.identity.records import Sighting, Status, Verdict
from reid_ros.msg import CameraReport, GalleryReply, TrackReport, TrackVerdict, TrackView
from reid_ros.multicamera.protocol import Reply, Report
from reid_ros.ros.messages import MESSAGES
from reid_ros.streams.decode import seconds
from reid_ros.visits import Visit

# A message's `epoch` says where the two stand: the link's epoch, the gallery's run, and from a
# camera its highest id.
STANDING = re.compile(r"(\w*)/(\w*)/([0-9a-f]{1,12})")


def report_topic(gallery_node: str) -> str:
    return f"{gallery_node.rstrip('/')}/reports"


def reply_topic(gallery_node: str, camera: str) -> str:
    """A camera's name is any text, and a topic's is not."""
    digest = hashlib.sha256(camera.encode()).hexdigest()[:12]
    return f"{gallery_node.rstrip('/')}/replies/camera_{digest}"


def _view_message(number: int, look: Look) -> TrackView:
    weights, parts = (
        array("f", values.astype(np.float32).tobytes())
        for values in (look.view.weights, look.view.parts)
    )
    return TrackView(
        number=number, quality=look.quality, seconds=look.seconds, weights=weights, parts=parts
    )


def _look(view: TrackView) -> Look:
    weights = np.array([view.weights], np.float32)
    parts = np.array(view.parts, np.float32)
    fits = weights.size and parts.size and not parts.size % weights.size
    return Look(
        Views(parts.reshape(1, weights.size, -1) if fits else parts, weights),
        view.quality,
        view.seconds,
    )


def report_message(report: Report) -> CameraReport:
    tracks = [
        TrackReport(
            track_id=s.track_id,
            visible=s.visible,
            contested=bool(s.contested),
            height=s.height,
            views=[_view_message(*item) for item in looks],
        )
        for s, looks in report.tracks
    ]
    return CameraReport(
        camera=report.camera,
        session=report.session,
        epoch=f"{report.epoch}/{report.gallery}/{report.highest_id:x}",
        number=report.number,
        descriptor=report.descriptor,
        tracks=tracks,
    )


def report_from(message: CameraReport) -> Report:
    tracks = [
        (
            Sighting(t.track_id, t.visible, None, t.height, t.contested),
            [(view.number, _look(view)) for view in t.views],
        )
        for t in message.tracks
    ]
    found = STANDING.fullmatch(message.epoch)
    epoch, gallery, highest = found.groups() if found else ("", "", "0")
    return Report(
        message.camera,
        message.session,
        epoch,
        message.number,
        message.descriptor,
        tracks,
        gallery,
        int(highest, 16),
    )


def reply_message(reply: Reply) -> GalleryReply:
    verdicts = [
        TrackVerdict(
            track_id=track_id,
            status=int(v.status),
            person_id=v.person_id or 0,
            uuid=v.uuid,
            name=v.name,
            confidence=v.confidence,
            first_age=v.first_age,
            absence=v.absence,
            splits=v.splits,
        )
        for track_id, v in reply.verdicts.items()
    ]
    return GalleryReply(
        session=reply.session,
        epoch=f"{reply.epoch}/{reply.gallery}",
        number=reply.number,
        verdicts=verdicts,
        events=[MESSAGES.event(event, Header()) for event in reply.events],
        gallery_size=reply.gallery_size,
        refusal=reply.refusal,
    )


def reply_from(message: GalleryReply) -> Reply:
    verdicts = {
        v.track_id: Verdict(
            Status(v.status),
            v.person_id or None,
            v.uuid,
            v.name,
            v.confidence,
            v.first_age,
            v.absence,
            v.splits,
        )
        for v in message.verdicts
    }
    events = [
        Event(EventType(e.type), e.person_id, e.uuid, e.name, e.camera, e.merged_into or None)
        for e in message.events
    ]
    epoch, _, gallery = message.epoch.partition("/")
    return Reply(
        message.session,
        epoch,
        message.number,
        verdicts,
        events,
        message.gallery_size,
        message.refusal,
        gallery,
    )


def visit_from(message: Any) -> Visit:
    return Visit(
        person_id=message.person_id,
        uuid=message.uuid,
        camera=message.camera,
        entered=seconds(message.entered),
        left=seconds(message.left),
        returning=message.returning,
        confidence=message.confidence,
    )
