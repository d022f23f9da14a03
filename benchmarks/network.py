"""One real gallery node under 32 cameras' reports, over DDS: python -m benchmarks.network"""

import os
import signal
import subprocess
import time

import numpy as np
from rclpy.executors import SingleThreadedExecutor

from benchmarks.gallery import RNG, somebody, views_of
from benchmarks.live import usage
from reid_ros.appearance.quality import Look
from reid_ros.identity.records import Sighting
from reid_ros.methods import make_descriptor
from reid_ros.ros.context import command_node
from reid_ros.ros.gallery_link import GalleryLink
from reid_ros.settings import Settings

CAMERAS = 32
IN_VIEW = 3
STAY = 6.0
SECONDS = 24.0
RATE = 8


def main() -> None:
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    descriptor = make_descriptor(Settings())
    people = [somebody() for _ in range(300)]
    process = subprocess.Popen(["gallery_node"])
    try:
        with command_node("benchmark") as node:
            settings = [
                Settings.load(None, {"gallery.node": "/reid_gallery", "camera.name": f"c{k}"})
                for k in range(CAMERAS)
            ]
            links = [GalleryLink(node, each, descriptor) for each in settings]
            executor = SingleThreadedExecutor()
            executor.add_node(node)
            phases = RNG.random((CAMERAS, IN_VIEW))
            ids = set()
            tracks = dict[tuple[int, int], tuple[int, float]]()
            delays = dict[tuple[int, int], float]()
            start = time.monotonic() + 5  # for discovery
            cpu = 0.0
            for tick in range(-5 * RATE, int(SECONDS * RATE)):
                cpu = cpu if tick else usage(process.pid)[0]
                for camera, link in enumerate(links):
                    executor.spin_once(0)
                    while (wait := start + (tick + camera / CAMERAS) / RATE - time.monotonic()) > 0:
                        executor.spin_once(wait)
                    now = time.monotonic() - start
                    sightings = []
                    for slot, phase in enumerate(phases[camera] if tick >= 0 else ()):
                        track_id = IN_VIEW * int(now / STAY + phase) + slot
                        who, since = tracks.setdefault(
                            (camera, track_id), (len(tracks) % len(people), now)
                        )
                        # As a camera node does: a view each keyframe at first, and few once
                        # settled.
                        due = now - since < 1.5 or (tick + slot) % 4 == 0
                        sightings.append(
                            Sighting(
                                track_id,
                                True,
                                Look(views_of(people[who]), 1.0, 1 / RATE) if due else None,
                            )
                        )
                    for track_id, verdict in link.observe(f"c{camera}", sightings).items():
                        if verdict.person_id:
                            delays.setdefault((camera, track_id), now - tracks[camera, track_id][1])
                            ids.add(verdict.person_id)
            share = (usage(process.pid)[0] - cpu) / SECONDS
    finally:
        process.send_signal(signal.SIGINT)
        process.wait()
    p50, p95 = np.percentile(list(delays.values()), (50, 95))
    print(
        f"{CAMERAS} cameras, {IN_VIEW} people in view of each: "
        f"{len(delays)} of {len(tracks)} tracks named, {len(ids)} ids for {len(people)} people"
    )
    print(
        f"time to a name: median {p50:.2f} s, p95 {p95:.2f} s; "
        f"the gallery node used {share:.0%} of a core"
    )


if __name__ == "__main__":
    main()
