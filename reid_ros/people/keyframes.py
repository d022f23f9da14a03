"""Decides which frames are worth running the detector on."""

from collections.abc import Container, Sequence
from math import inf

from reid_ros.camera.change import Thumbnail
from reid_ros.camera.frame import Frame
from reid_ros.people.track import Track

STILL_ROOM = 2.0  # seconds between detections in an empty room where nothing changes
NEWCOMER_FOR = 0.6  # seconds


class Keyframes:
    """Owns the time of the last keyframe, and what an empty room looked like then."""

    def __init__(self) -> None:
        self._last = -inf
        self._empty_room: Thumbnail | None = None

    def due(
        self,
        frame: Frame,
        tracks: Sequence[Track],
        named: Container[int],
        *,
        swerving: bool,
        now: float,
        interval: float,
    ) -> bool:
        """`named` are ids of tracks, and `swerving` is whether the camera turns fast."""
        waited = now - self._last
        # A newcomer is looked at sooner, so that they are reported and named without delay.
        newcomer = any(t.id not in named and now - t.started < NEWCOMER_FOR for t in tracks)
        eager = newcomer or swerving
        if waited + 1e-3 < (interval / 2 if eager else interval):
            return False
        room = Thumbnail(frame) if interval and not tracks else None
        recent = waited < max(STILL_ROOM, interval)
        if recent and room and self._empty_room and not room.differs_from(self._empty_room):
            return False
        self._last = now
        self._empty_room = room
        return True
