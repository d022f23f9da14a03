"""The whole algorithm: frames in, named people out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from reid_ros import methods
from reid_ros.appearance.observer import Observer, Sitting
from reid_ros.appearance.quality import Look
from reid_ros.appearance.views import Descriptor
from reid_ros.camera.alignment import Alignment
from reid_ros.camera.change import ChangeMeter
from reid_ros.camera.floor import Floor, FloorFinder
from reid_ros.camera.frame import Frame
from reid_ros.camera.light import LightMeter
from reid_ros.camera.odometry import Odometer
from reid_ros.camera.scene import Scene, view_for
from reid_ros.following import Following, Target, wish_for
from reid_ros.gallery.events import Event
from reid_ros.identity.identifier import Namer
from reid_ros.identity.records import Chosen, Wish
from reid_ros.people.body import Body, measure_all
from reid_ros.people.keyframes import Keyframes
from reid_ros.people.track import Track
from reid_ros.people.tracker import Tracker
from reid_ros.person import Person
from reid_ros.roll_call import News, RollCall
from reid_ros.settings import Settings
from reid_ros.streams.clock import Timeline

WEAK = 0.6  # of the threshold: detections this weak can still continue a track
SHORTEST_LOOK = 0.1  # seconds that a first view stands for
SHORTEST_TRIAL = 0.3  # seconds for which an unconfirmed track may go unseen

MakeNamer = Callable[[Settings, Descriptor], Namer]


class Pipeline:
    """After each call, `decisions` and `events` hold what that call brought. Not thread-safe."""

    def __init__(self, settings: Settings, identifier: MakeNamer = methods.make_identifier) -> None:
        self.settings = settings
        self._detect = methods.make_detector(settings)
        self._segment = methods.make_segmenter(settings)
        self.orientation = methods.make_orientation(settings, self._detect)
        self.observer = Observer(methods.make_descriptor(settings))
        self.identifier = identifier(settings, self.observer.descriptor)
        self.scene: Scene | None = None
        self.sitting: Sitting | None = None  # the last frame's, if that was a keyframe
        self.decisions: list[Person] = []
        self.events: list[Event] = []
        self.following = Following()
        self._time = Timeline()
        self._light = LightMeter()
        self._alignment = Alignment()
        self._tracker = Tracker(self._segment)
        self._roll_call = RollCall(self.identifier, settings)
        self._start_afresh()

    def step(self, frame: Frame, elapsed: float | None = None) -> list[Person]:
        """Everyone in view. `elapsed` is the time since the last call, where stamps cannot say."""
        meanwhile = self._catch_up(frame, elapsed)
        scene, on_turning = self._stand_upright(frame)
        self._allow_for_the_camera(scene)
        bodies, looks = self._look(scene) if self._is_keyframe(frame) else ([], {})
        self._tracker.follow(scene, self.floor, bodies, self._time.now, self._time.previous_frame)
        news = self._name(looks)
        self._announce(meanwhile + on_turning + news)
        return news.people

    def wait(self, seconds: float) -> None:
        """Lets time pass without a frame: tracks end, and people expire."""
        self._time.wait(seconds)
        news = self._pass_time(seconds) + self._name_unseen()
        # Unless time has passed, the last frame still shows who is in view.
        self._announce(news if seconds else replace(news, people=list(self.following.in_view)))

    def reset_tracks(self) -> None:
        """Ends every track, as when the recording ends or jumps. The gallery stays."""
        self._announce(self._end_tracks())

    def follow(
        self, person_id: int | None = None, *, name: str = "", nearest: bool = False
    ) -> int | None:
        """Makes someone the `target`, and gives their id. With no arguments, it stops following."""
        wish = self.wish(person_id, name, nearest)
        self.lock_on(self.identifier.choose(self.settings.camera.name, wish), wish)
        return self.following.person_id

    def wish(self, person_id: int | None, name: str, nearest: bool) -> Wish:
        """The first half of `follow`: what to ask of the gallery."""
        return wish_for(self.following.in_view, person_id, name, nearest)

    def lock_on(self, chosen: Chosen | None, wish: Wish) -> None:
        """The second half: takes the gallery's answer."""
        self.following.lock_on(chosen, wish, self._time.now)

    def reconfigure(self, settings: Settings) -> None:
        """Takes new values of the settings that can change while running."""
        self.settings.check_live(settings)
        self.settings = settings
        self.identifier.settings = settings

    def close(self) -> None:
        """Ends every track, and saves and releases a stored gallery."""
        self.reset_tracks()
        self.identifier.close()

    @property
    def target(self) -> Target:
        """Whoever is being followed, as of the last call."""
        return self.following.target

    @property
    def stamp(self) -> float:
        """The present on the frames' own clock; 0 before the first."""
        return self._time.stamp

    @property
    def tracks(self) -> list[Track]:
        """Those that are reported, hidden ones too."""
        return self._tracker.confirmed

    @property
    def floor(self) -> Floor | None:
        """In the axes of the scene's view."""
        return self._floor.floor

    def _catch_up(self, frame: Frame, elapsed: float | None) -> News:
        """All that has happened since the last call."""
        seconds, jumped = self._time.until(frame.stamp, elapsed)
        ended = self._end_tracks() if jumped else News()
        self._time.arrive(frame.stamp, seconds)
        return ended + self._pass_time(seconds)

    def _pass_time(self, seconds: float) -> News:
        two_frames = 2.2 * self._time.interval
        timeout = max(self.settings.tracker.timeout, two_frames)
        self._tracker.retire(self._time.now, timeout, trial=max(SHORTEST_TRIAL, two_frames / 2))
        # Those whose tracks have just ended were not in view meanwhile, and can expire.
        news = self._name_unseen() if self._roll_call.misses(self.tracks) else News()
        self.identifier.advance(seconds)
        return news

    def _stand_upright(self, frame: Frame) -> tuple[Scene, News]:
        """The frame's scene. Nothing that was measured in another view carries over to it."""
        someone = bool(self._tracker.tracks)
        roll = self.orientation.update(frame, self.floor, self._time.now, someone)
        view = view_for(frame, self.settings.detector.size, roll)
        news = News()
        if self.scene and not view.is_like(self.scene.view):
            news = self._end_tracks()
            self._alignment = Alignment()
        self.scene = Scene(frame, view, self._alignment.shift)
        self.sitting = None
        return self.scene, news

    def _allow_for_the_camera(self, scene: Scene) -> None:
        now = self._time.now
        if move := self._odometer.expect(scene, now - self._time.previous_frame, now):
            self._tracker.carry(scene.view, move)
            self._floor.turn(move.matrix)

    def _is_keyframe(self, frame: Frame) -> bool:
        return self._keyframes.due(
            frame,
            self._tracker.tracks,
            self._roll_call.named,
            swerving=self._odometer.swerving(self._time.now),
            now=self._time.now,
            interval=self.settings.detector.interval,
        )

    def _look(self, scene: Scene) -> tuple[list[Body], dict[int, Look]]:
        """A keyframe: detect, measure and track everyone, and describe the good views."""
        now = self._time.now
        threshold = self.settings.detector.threshold
        detections = self._detect(scene, WEAK * threshold)
        boxes = [each.box for each in detections] + [t.body.box for t in self._tracker.tracks]
        change = self._change.update(scene, boxes)
        if move := self._odometer.correct(scene, change, now):
            self._tracker.correct(scene.view, move, now)
            self._floor.turn(move.matrix)
        floor = self._floor.update(scene, now) if detections else self.floor
        bodies = measure_all(scene, floor, detections, self._segment)
        bodies = [body for body in bodies if methods.accepts(self.settings, scene, body)]
        self._learn_alignment(scene, bodies)
        light = self._light.update(scene, now)
        sitting = self.observer.sit(scene, light, bodies, threshold)
        self.sitting = sitting
        likeness = partial(self.observer.likeness, sitting)
        found = self._tracker.update(
            scene, bodies, change=change, likeness=likeness, threshold=threshold, now=now
        )
        if self.orientation.in_doubt(now):
            return bodies, {}
        looks = self.observer.looks(
            sitting,
            self._tracker.tracks,
            found,
            known=self._roll_call.named - {self.following.track_id},
            now=now,
            interval=max(self._time.interval, self.settings.detector.interval, SHORTEST_LOOK),
        )
        return bodies, looks

    def _learn_alignment(self, scene: Scene, bodies: Sequence[Body]) -> None:
        sure = (b.silhouette for b in bodies if b.score > self.settings.detector.threshold)
        outlines = [(each.window, each.mask) for each in sure if each]
        self._alignment.learn(scene, outlines, self._time.now)

    def _name(self, looks: dict[int, Look]) -> News:
        view = self.scene.view if self.scene else None
        return self._roll_call.take(self.tracks, looks, view, self._time)

    def _name_unseen(self) -> News:
        """Between frames nobody is in view, but tracks that end can still bring decisions."""
        view = self.scene.view if self.scene else None
        return self._roll_call.take_between_frames(self.tracks, view, self._time)

    def _end_tracks(self) -> News:
        self._tracker.clear()
        self._start_afresh()
        return self._name_unseen()

    def _start_afresh(self) -> None:
        self._keyframes = Keyframes()
        self._floor = FloorFinder()
        self._change = ChangeMeter()
        self._odometer = Odometer()

    def _announce(self, news: News) -> None:
        self.decisions = news.decisions
        self.events = news.events
        self.following.update(news.people, news.events, self._time.now)
