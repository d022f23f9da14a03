"""Keeps tracks: from detections on keyframes, and from depth alone between them."""

from collections.abc import Sequence
from itertools import count
from math import inf, isnan

import numpy as np

from reid_ros.camera.change import Change
from reid_ros.camera.scene import Scene
from reid_ros.people.association import UNWATCHED, Likeness, associate, motion_costs
from reid_ros.people.body import Body, measure_all
from reid_ros.people.boxes import area, overlap
from reid_ros.people.detection import Detection
from reid_ros.people.realness import PROVEN, credit
from reid_ros.people.segmentation import MARGIN, THICKNESS, Segmenter
from reid_ros.people.track import Track

CLUTTER = 11.0  # the cost of a detection rises by up to this as its score falls from the threshold to nothing
ON_TRIAL = 1.0  # the cost of an unconfirmed track, which must not take a confirmed one's detection
MISSED = 1.5  # the cost of each second for which nobody hid a track, and yet it was not seen
FOLLOW_FOR = 0.45  # seconds without a detection for which the person's depth carries a track
COAST_FOR = 0.25  # and its velocity alone; between frames further apart, neither does
NESTED = 0.8  # the share of a box within another at which both are one person


class Tracker:
    def __init__(self, segment: Segmenter) -> None:
        self.tracks: list[Track] = []
        self._segment = segment
        self._ids = count(1)
        self._keyframe = -inf

    def update(
        self, scene: Scene, change: Change, bodies: Sequence[Body], now: float, threshold: float, likeness: Likeness
    ) -> dict[int, int]:
        """Takes a keyframe's bodies, and gives each detected track's index among them by its id.

        Bodies that score under `threshold` can continue a track and cannot start one.
        """
        for track in self.tracks:
            if track.image.time <= self._keyframe:  # or else depth has followed the camera's turn already
                track.image.position[:4] += np.tile(change.shift, 2)
        found = self._continue(scene, bodies, now, threshold, likeness) if self.tracks and bodies else {}
        for index, body in enumerate(bodies):
            if body.score >= threshold and index not in found.values():
                self.tracks.append(Track(next(self._ids), body, now, scene.frame.pose))
                found[self.tracks[-1].id] = index
        boxes = np.array([bodies[index].box for index in found.values()]).reshape(-1, 4)
        for track in self.tracks:
            if track.id not in found:
                expected = track.image.predicted(now)[:4]
                covered = overlap(expected[None], boxes).sum() / max(area(expected), 1)
                track.missed += (now - self._keyframe) * max(1 - 2 * covered, 0)
            elif track.credit < PROVEN:
                others = [bodies[index].box for index in found.values() if index != found[track.id]]
                track.add_credit(credit(scene, change, track.body, others, track.stayed, threshold))
        self._keyframe = now
        return found

    def _continue(
        self, scene: Scene, bodies: Sequence[Body], now: float, threshold: float, likeness: Likeness
    ) -> dict[int, int]:
        surprise, vagueness = motion_costs(self.tracks, bodies, now, scene.intrinsics.fx)
        cost = surprise + vagueness + [CLUTTER * max(1 - body.score / threshold, 0) for body in bodies]
        cost += [[MISSED * track.missed + (0.0 if track.confirmed else ON_TRIAL)] for track in self.tracks]
        watched = np.array([track.seen >= max(self._keyframe, now - UNWATCHED) for track in self.tracks])
        pairings = associate(self.tracks, surprise, cost, watched, likeness)
        for pairing in pairings:
            pairing.track.update(bodies[pairing.index], now, scene.frame.pose, detected=True)
            pairing.track.contested |= pairing.contested
        return {pairing.track.id: pairing.index for pairing in pairings}

    def drop_departed(self, scene: Scene, now: float) -> None:
        """After a keyframe. The next to come in at that edge is likely someone else, so the gallery must name them."""
        self.tracks = [track for track in self.tracks if track.seen == now or not track.leaving(scene.bounds)]

    def follow(self, scene: Scene, now: float, previous: float, taken: np.ndarray) -> None:
        """Carries on those who were in view at `previous` and have no detection now."""
        if now - previous > COAST_FOR:
            return
        tracks = [t for t in self.tracks if t.confirmed and previous <= t.seen < now <= t.detected + FOLLOW_FOR]
        states = [track.image.predicted(now) for track in tracks]
        guesses = [
            Detection(state[:4].clip(0, scene.bounds), track.body.score, max(state[4], 0.3), upright=0.0)
            for track, state in zip(tracks, states, strict=True)
        ]
        detected = np.array([track.body.box for track in self.tracks if track.detected == now]).reshape(-1, 4)
        for track, guess, body in zip(tracks, guesses, measure_all(scene, guesses, self._segment, taken), strict=True):
            before = track.body
            shortest = (body.box[2:] - body.box[:2]).min()
            if shortest < 8 or (len(detected) and (overlap(body.box[None], detected) > NESTED * area(body.box)).any()):
                continue
            if before.outline is not None and body.outline is not None:
                if abs(body.distance - guess.distance) < THICKNESS:
                    # The silhouette says how far each side has moved, within reason: it may have touched furniture.
                    wanted = before.box + body.outline - before.outline
                    slack = min(MARGIN / scene.scale[0], shortest / 4)
                    body.box = (body.box + (wanted - body.box).clip(-slack, slack)).clip(0, scene.bounds)
                    track.update(body, now, scene.frame.pose, detected=False)
            elif isnan(before.distance) and now - track.detected < COAST_FOR:
                moved = track.image.predicted(now) - track.image.predicted(track.seen)
                if track.detected == self._keyframe or not track.leaving(scene.bounds):
                    track.coast((before.box + moved[:4]).clip(0, scene.bounds), now)

    def retire(self, now: float, timeout: float, trial: float) -> None:
        """Ends tracks that have been hidden for `timeout`, and unconfirmed ones after `trial`."""
        self.tracks = [t for t in self.tracks if now - t.seen <= (timeout if t.confirmed else trial)]
