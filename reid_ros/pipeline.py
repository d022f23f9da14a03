"""The whole algorithm: frames in, named people out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from reid_ros.appearance.observer import Observer, Sitting
from reid_ros.appearance.quality import Look, qualities
from reid_ros.appearance.views import Descriptor
from reid_ros.camera.change import ChangeMeter
from reid_ros.camera.floor import FloorFinder
from reid_ros.camera.frame import Frame
from reid_ros.camera.light import LightMeter
from reid_ros.camera.scene import Scene
from reid_ros.gallery.events import Event
from reid_ros.identity.identifier import Namer
from reid_ros.identity.records import Sighting, Status, Verdict
from reid_ros.methods import make_descriptor, make_detector, make_identifier, make_segmenter
from reid_ros.people.body import measure_all
from reid_ros.people.keyframes import Keyframes
from reid_ros.people.track import Track
from reid_ros.people.tracker import Tracker
from reid_ros.person import Person
from reid_ros.settings import Settings

WEAK = 0.6  # of the threshold: detections this weak can still continue a track
SHORTEST_LOOK = 0.1  # seconds that a first view stands for
SLOWEST = 2.5  # seconds between frames, beyond which the camera has paused


class Pipeline:
    """After each call, `decisions` and `events` hold what that call brought. Not thread-safe."""

    def __init__(
        self, settings: Settings, identifier: Callable[[Settings, Descriptor], Namer] = make_identifier
    ) -> None:
        self.settings = settings
        self._detect, self._segment = make_detector(settings), make_segmenter(settings)
        self._floor, self._keyframes, self._tracker = FloorFinder(), Keyframes(), Tracker(self._segment)
        self._light = LightMeter()
        self._change = ChangeMeter()
        self.observer = Observer(make_descriptor(settings), settings.appearance.is_embedding)
        self.identifier = identifier(settings, self.observer.descriptor)
        self.decisions: list[Person] = []
        self.events: list[Event] = []
        self.scene: Scene | None = None
        self._verdicts: dict[int, tuple[Track, Verdict]] = {}
        self._announced: dict[int, tuple[Status, int | None]] = {}
        self._now = self._previous = self._interval = 0.0

    @property
    def stamp(self) -> float:
        """The present on the frames' own clock; 0 before the first."""
        return self.scene.frame.stamp + (self._now - self._previous) if self.scene else 0.0

    @property
    def tracks(self) -> list[Track]:
        return [track for track in self._tracker.tracks if track.confirmed]

    def step(self, frame: Frame, elapsed: float | None = None) -> list[Person]:
        """Everyone in view. `elapsed` is the time since the last call, where the stamps cannot be trusted for it."""
        self.decisions, self.events = [], []
        scene = Scene(frame, self.settings.detector.size)
        now = self._begin(scene, elapsed)
        scene.floor = self._floor.floor
        taken = np.zeros(scene.size[::-1], bool)
        named = {track_id for track_id, (_, verdict) in self._verdicts.items() if verdict.person_id}
        keyframe = self._keyframes.due(frame, self._tracker.tracks, named, now, self.settings.detector.interval)
        looks = self._look(scene, now, named, taken) if keyframe else {}
        self._tracker.follow(scene, now, self._previous, taken)
        if keyframe:
            self._tracker.drop_departed(scene, now)
        self._previous = now
        return self._identify(looks, in_view=True)

    def _look(self, scene: Scene, now: float, named: set[int], taken: np.ndarray) -> dict[int, Look]:
        """A keyframe: detect, measure and track, and describe the good views."""
        threshold = self.settings.detector.threshold
        scene.light = self._light.update(scene, now)
        if detections := self._detect(scene, WEAK * threshold):
            scene.floor = self._floor.update(scene, now)
        bodies = measure_all(scene, detections, self._segment, taken)
        boxes = [body.box for body in bodies] + [track.body.box for track in self._tracker.tracks]
        change = self._change.update(scene, boxes)
        worth = qualities(scene, bodies, threshold, self.settings.segmenter)
        sitting = Sitting(self.observer.descriptor, scene, bodies, worth)
        found = self._tracker.update(scene, change, bodies, now, threshold, partial(self.observer.likeness, sitting))
        interval = max(self._interval, self.settings.detector.interval, SHORTEST_LOOK)
        return self.observer.looks(sitting, self._tracker.tracks, found, named, now, interval)

    def wait(self, seconds: float) -> None:
        """Lets time pass without a frame: tracks end, and people expire."""
        self.decisions, self.events = [], []
        self._advance(seconds)
        self._identify({}, in_view=False)

    def reset_tracks(self) -> None:
        """Ends every track, as when the recording ends or jumps. The gallery stays."""
        self.decisions, self.events = [], []
        self._end_tracks()

    def reconfigure(self, settings: Settings) -> None:
        """Takes new values of the settings that can change while running."""
        self.settings.check_live(settings)
        self.settings = self.identifier.settings = settings

    def close(self) -> None:
        """Ends every track, and saves and releases a stored gallery."""
        self.reset_tracks()
        self.identifier.close()

    def _begin(self, scene: Scene, elapsed: float | None) -> float:
        if before := self.scene:
            step = scene.frame.stamp - before.frame.stamp
            if (elapsed is None and step < -0.1) or (before.bounds != scene.bounds).any():
                self._end_tracks()
            # No two frames share a moment, even if their stamps do.
            step = max(step if elapsed is None else elapsed, 1e-6)
            if self._now + step - self._previous <= SLOWEST:
                self._interval = self._now + step - self._previous
            self._advance(step)
        self.scene = scene
        return self._now

    def _advance(self, seconds: float) -> None:
        self._now += seconds
        frames = 2.2 * self._interval
        self._tracker.retire(self._now, max(self.settings.tracker.timeout, frames), max(0.3, frames / 2))
        # Those whose tracks have just ended were not in view meanwhile, and can expire.
        if not self._verdicts.keys() <= {track.id for track in self._tracker.tracks}:
            self._identify({}, in_view=False)
        self.identifier.advance(seconds)

    def _end_tracks(self) -> None:
        self._tracker.tracks, self._keyframes, self._floor = [], Keyframes(), FloorFinder()
        self._identify({}, in_view=False)

    def _identify(self, looks: dict[int, Look], in_view: bool) -> list[Person]:
        now, stamp = self._now, self.stamp
        tracks, measure = self.tracks, self.settings.match.height_measure
        shown = [track for track in tracks if track.seen == (now if in_view else self._previous)]
        sightings = [
            Sighting(t.id, t in shown, looks.get(t.id) if t.sure else None, t.height_by(measure), t.contested)
            for t in tracks
        ]
        for track in tracks:
            track.contested &= track.id not in looks
        verdicts = self.identifier.observe(self.settings.camera.name, sightings, stamp)
        before = {track.id: (track, Verdict()) for track in tracks} | self._verdicts
        for track_id, verdict in verdicts.items():
            track, old = before[track_id]
            if verdict.splits > old.splits:
                track.forget_height()
                self._announced.pop(track_id, None)
            if verdict.status != Status.PENDING and verdict.key != self._announced.get(track_id):
                self._announced[track_id] = verdict.key
                person = Person.of(track, verdict, stamp, now)
                self.decisions.append(replace(person, last_seen=stamp - verdict.absence) if verdict.absence else person)
        self._verdicts = {track.id: (track, verdicts[track.id]) for track in tracks}
        self._announced = {key: value for key, value in self._announced.items() if key in self._verdicts}
        self.events += self.identifier.take_events()
        return [Person.of(track, verdicts[track.id], stamp, now) for track in shown]
