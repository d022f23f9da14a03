"""Keeps tracks: from detections on keyframes, and from depth alone between them."""

from collections.abc import Sequence
from itertools import count
from math import inf, isnan

import numpy as np

from reid_ros.camera.change import Change
from reid_ros.camera.floor import Floor
from reid_ros.camera.odometry import Move
from reid_ros.camera.scene import Scene
from reid_ros.camera.view import View
from reid_ros.people.association import UNWATCHED, Likeness, associate, motion_costs
from reid_ros.people.body import Body, measure_all
from reid_ros.people.boxes import area, clipped, overlap, shortest_side
from reid_ros.people.detection import Detection
from reid_ros.people.realness import PROVEN, liveliness
from reid_ros.people.segmentation import THICKNESS, Segmenter, margin_of
from reid_ros.people.track import Track

# Costs, as negative log odds.
CLUTTER = 11.0  # at most, as a detection's score falls from the threshold to nothing
ON_TRIAL = 1.0  # for an unconfirmed track, which must not take a confirmed one's detection
MISSED = 1.5  # for each second in which nobody hid a track, and yet it was not seen
BEHIND = 2.0  # for a hidden track to be the very person who stands in front of it

FOLLOW_FOR = 0.45  # seconds without a detection for which the person's depth carries a track
COAST_FOR = 0.25  # and its velocity alone; between frames further apart, neither does
NESTED = 0.8  # the share of a box within another at which both are one person
LARGE = 60  # cells of height from which someone can be followed on the coarse grid
THINNEST = 8  # pixels


class Tracker:
    """Owns the tracks."""

    def __init__(self, segment: Segmenter) -> None:
        self.tracks: list[Track] = []
        self._segment = segment
        self._ids = count(1)
        self._keyframe = -inf

    @property
    def confirmed(self) -> list[Track]:
        """Those that are reported."""
        return [track for track in self.tracks if track.confirmed]

    def carry(self, view: View, move: Move) -> None:
        """The camera has moved since the last frame."""
        for track in self.tracks:
            track.carry(view, move)

    def correct(self, view: View, move: Move, now: float) -> None:
        """It has moved this much more since the last keyframe. Depth has shown some tracks that."""
        for track in self.tracks:
            unseen = (now - track.image.time) / (now - self._keyframe)
            track.carry(view, move.part(min(unseen, 1.0)))

    def update(
        self,
        scene: Scene,
        bodies: Sequence[Body],
        *,
        change: Change | None,
        likeness: Likeness,
        threshold: float,
        now: float,
    ) -> dict[int, int]:
        """Takes a keyframe's bodies, and gives each detected track's index among them by its id.

        Bodies that score under `threshold` can continue a track and cannot start one.
        """
        found = self._continue(scene, bodies, likeness, threshold, now)
        for index, body in enumerate(bodies):
            if body.score >= threshold and index not in found.values():
                self.tracks.append(Track(next(self._ids), body, now))
                found[self.tracks[-1].id] = index
        boxes = {track_id: bodies[index].box for track_id, index in found.items()}
        for track in self.tracks:
            if track.id not in found:
                exposure = _exposure(track, scene, list(boxes.values()), now)
                track.missed += (now - self._keyframe) * exposure
            elif track.credit < PROVEN:
                others = [box for track_id, box in boxes.items() if track_id != track.id]
                alive = liveliness(scene, change, track.body.box, others, track.stayed)
                track.add_credit(track.body.score - threshold + alive)
        self._keyframe = now
        return found

    def _continue(
        self, scene: Scene, bodies: Sequence[Body], likeness: Likeness, threshold: float, now: float
    ) -> dict[int, int]:
        tracks = self.tracks
        if not (tracks and bodies):
            return {}
        surprise, vagueness = motion_costs(tracks, bodies, now, scene.view.intrinsics.fx)
        cost = surprise + vagueness
        cost += [CLUTTER * max(1 - body.score / threshold, 0) for body in bodies]
        cost += [[MISSED * track.missed + ON_TRIAL * (not track.confirmed)] for track in tracks]
        since = max(self._keyframe, now - UNWATCHED)
        watched = np.array([track.seen >= since for track in tracks])
        if not watched.all():
            cost[~watched] += BEHIND * _hidden_by(tracks, bodies)[~watched]
        pairings = associate(tracks, surprise, cost, watched, likeness)
        for pairing in pairings:
            track = pairing.track
            body = bodies[pairing.index]
            # Someone who passes close to the camera may get no box, and returns no depth.
            interrupted = track.detected < self._keyframe or track.depth_flickers(body)
            track.contests += pairing.contested or interrupted
            track.update(body, now, detected=True)
        return {pairing.track.id: pairing.index for pairing in pairings}

    def follow(
        self, scene: Scene, floor: Floor | None, detected: Sequence[Body], now: float, before: float
    ) -> None:
        """Carries on those who were in view in the frame `before`, and have no detection now."""
        if now - before <= COAST_FOR:
            lately = [track for track in self.confirmed if now <= track.detected + FOLLOW_FOR]
            if tracks := [track for track in lately if before <= track.seen < now]:
                self._follow(scene, floor, tracks, detected, now)
        if now == self._keyframe:
            # Whoever comes in next at that edge is likely someone else: the gallery must say.
            self.tracks = [t for t in self.tracks if t.seen == now or not t.leaving(scene.view)]

    def _follow(
        self,
        scene: Scene,
        floor: Floor | None,
        tracks: Sequence[Track],
        detected: Sequence[Body],
        now: float,
    ) -> None:
        guesses = [_guess(track, scene, now) for track in tracks]
        smallest = min(guess.box[3] - guess.box[1] for guess in guesses) * scene.scale[1]
        if not detected and smallest >= LARGE:
            scene = scene.coarse
        bodies = measure_all(scene, floor, guesses, self._segment, detected)
        taken = np.array([track.body.box for track in self.tracks if track.detected == now])
        for track, guess, body in zip(tracks, guesses, bodies, strict=True):
            nested = len(taken) and overlap(body.box[None], taken).max() > NESTED * area(body.box)
            if nested or shortest_side(body.box) < THINNEST:
                continue
            if track.body.outline is not None and body.outline is not None:
                if abs(body.distance - guess.distance) < THICKNESS:
                    body.box = _moved_with_outline(scene, track.body, body)
                    track.update(body, now, detected=False)
            elif self._can_coast(track, scene.view, now):
                moved = track.image.predicted(now) - track.image.predicted(track.seen)
                track.coast(clipped(track.body.box + moved[:4], scene.bounds), now)

    def _can_coast(self, track: Track, view: View, now: float) -> bool:
        if not isnan(track.body.distance) or now - track.detected >= COAST_FOR:
            return False
        return track.detected == self._keyframe or not track.leaving(view)

    def retire(self, now: float, timeout: float, trial: float) -> None:
        """Ends tracks that have been hidden for `timeout`, and unconfirmed ones after `trial`."""
        self.tracks = [
            t for t in self.tracks if now - t.seen <= (timeout if t.confirmed else trial)
        ]

    def clear(self) -> None:
        """Ends every track."""
        self.tracks = []


def _hidden_by(tracks: Sequence[Track], bodies: Sequence[Body]) -> np.ndarray:
    """For tracks × bodies: how surely depth puts the body in front of the track, from 0 to 1."""
    last = np.array([track.image.position for track in tracks])
    covered = overlap(last, np.array([body.box for body in bodies])) > area(last)[:, None] / 2
    nearer = last[:, 4:] - [body.distance for body in bodies]
    return covered * np.fmax(nearer / THICKNESS, 0).clip(max=1)


def _exposure(track: Track, scene: Scene, boxes: list[np.ndarray], now: float) -> float:
    """1 where a track should be in full view, falling to 0 when half of it is hidden."""
    expected = track.image.predicted(now)[:4]
    hidden = area(expected) - area(clipped(expected, scene.bounds))
    if boxes:
        hidden += overlap(expected[None], np.array(boxes)).sum()
    return max(1 - 2 * hidden / max(area(expected), 1), 0)


def _guess(track: Track, scene: Scene, now: float) -> Detection:
    state = track.image.predicted(now)
    box = clipped(state[:4], scene.bounds)
    return Detection(box, track.body.score, distance=max(state[4], 0.3), upright=0.0)


def _moved_with_outline(scene: Scene, before: Body, body: Body) -> np.ndarray:
    """The silhouette says how far each side has moved, within reason: it may touch furniture."""
    wanted = before.box + body.outline - before.outline
    slack = min(margin_of(scene) / scene.scale[0], shortest_side(body.box) / 4)
    within_reason = np.minimum(np.maximum(wanted, body.box - slack), body.box + slack)
    return clipped(within_reason, scene.bounds)
