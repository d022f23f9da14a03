"""Keeps tracks: from detections on keyframes, and from depth alone between them."""

from collections.abc import Sequence
from itertools import count
from math import isnan

import numpy as np

from reid_ros.camera.scene import Scene
from reid_ros.people.association import IMPOSSIBLE, Likeness, associate, motion_cost
from reid_ros.people.body import Body, measure_all
from reid_ros.people.boxes import area, overlap
from reid_ros.people.detection import Detection
from reid_ros.people.segmentation import Segmenter
from reid_ros.people.track import Track

SURE = 0.12  # above the threshold, one detection confirms a track, and lets it be named
LIKELY = 0.05  # or several detections confirm it, if their mean is this far above
FAINT, FAINT_FOR = 0.8, 1.5  # under this share of the threshold, detections carry a track only for these seconds
FOLLOW_FOR, COAST_FOR = 0.45, 0.15  # seconds without a detection: with the person's depth, and without
LONGEST_STEP = 0.25  # seconds between frames, beyond which depth alone cannot follow


class Tracker:
    def __init__(self, segment: Segmenter) -> None:
        self.tracks: list[Track] = []
        self._segment, self._ids = segment, count(1)

    def update(self, scene: Scene, bodies: Sequence[Body], now: float, threshold: float, likeness: Likeness) -> None:
        """Bodies that score under `threshold` can continue a track and cannot start one."""
        pose, fresh = scene.frame.pose, set(range(len(bodies)))
        if self.tracks and bodies:
            cost = motion_cost(self.tracks, bodies, now, scene.intrinsics.fx)
            cost += [4 * max(1 - body.score / threshold, 0) for body in bodies]
            # Faint detections bridge an occlusion. For longer, they would lead a track off to furniture or a neighbour.
            stale = [now - track.clear > FAINT_FOR for track in self.tracks]
            cost[np.outer(stale, [body.score < FAINT * threshold for body in bodies])] = IMPOSSIBLE
            cost += [[0.0 if track.confirmed else 1.0] for track in self.tracks]
            for row, column, doubtful in associate(cost, self.tracks, likeness):
                track = self.tracks[row]
                track.update(bodies[column], now, pose, detected=True)
                track.contested = now if doubtful else track.contested
                track.clear = now if track.body.score >= threshold else track.clear
                fresh.remove(column)
        self.tracks += [
            Track(next(self._ids), bodies[k], now, pose) for k in sorted(fresh) if bodies[k].score >= threshold
        ]
        for track in self.tracks:
            track.sure |= track.detected == now and track.body.score >= min(threshold + SURE, 1.0)
            track.confirmed |= track.sure or (track.detections > 1 and track.score >= threshold + LIKELY)

    def drop_departed(self, scene: Scene, now: float) -> None:
        """After a keyframe. The next to come in at that edge is likely someone else, so the gallery must name them."""
        self.tracks = [track for track in self.tracks if track.seen == now or not track.leaving(scene.bounds)]

    def follow(self, scene: Scene, now: float, previous: float, taken: np.ndarray) -> None:
        """Carries on those who were in view at `previous` and have no detection now."""
        if now - previous > LONGEST_STEP:
            return
        tracks = [t for t in self.tracks if t.confirmed and previous <= t.seen < now <= t.detected + FOLLOW_FOR]
        states = [track.predicted(now) for track in tracks]
        guesses = [
            Detection(s[:4].clip(0, scene.bounds), t.score, s[4], 0.0) for t, s in zip(tracks, states, strict=True)
        ]
        detected = np.array([track.body.box for track in self.tracks if track.detected == now]).reshape(-1, 4)
        for track, guess, body in zip(tracks, guesses, measure_all(scene, guesses, self._segment, taken), strict=True):
            before, size = track.body, body.box[2:] - body.box[:2]
            if size.min() < 8:
                continue
            if before.outline is not None and body.outline is not None and abs(body.distance - guess.distance) < 0.35:
                # The silhouette says how far each side has moved, within reason: it may have touched furniture.
                wanted, slack = before.box + body.outline - before.outline, min(3 / scene.scale[0], size.min() / 4)
                body.box = (body.box + (wanted - body.box).clip(-slack, slack)).clip(0, scene.bounds)
            elif isnan(before.distance) and now - track.detected < COAST_FOR and not track.leaving(scene.bounds):
                body = Body(body.box, body.score)
            else:
                continue
            if not (overlap(body.box[None], detected) > 0.8 * area(body.box)).any():
                track.update(body, now, scene.frame.pose, detected=False)

    def retire(self, now: float, timeout: float, trial: float) -> None:
        """Ends tracks that have been hidden for `timeout`, and unconfirmed ones after `trial`."""
        self.tracks = [t for t in self.tracks if now - t.seen <= (timeout if t.confirmed else trial)]
