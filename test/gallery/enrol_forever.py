"""Enrols people in one process after another, each killed at random.

Prints ids when they could be published.
"""

import os
import random
import signal
import sys
import time
from itertools import count
from pathlib import Path

from reid_ros.gallery.stored import StoredGallery
from test.views import album


def run(path, signal_ready):
    gallery = StoredGallery(Path(path), "test")
    for seed in count():
        if seed == 1:
            os.close(signal_ready)
        entry = gallery.enrol(album(seed), gallery.now, 1.7)
        gallery.forget([gallery.enrol(album(seed), gallery.now, 1.7).id])
        gallery.save()
        os.write(1, f"{entry.id} {entry.uuid}\n".encode())


# Forking saves each victim the time that importing takes.
if __name__ == "__main__":
    random.seed(0)
    for _ in range(int(sys.argv[2])):
        ready, signal_ready = os.pipe()
        if not (victim := os.fork()):
            run(sys.argv[1], signal_ready)
        os.close(signal_ready)
        if random.random() < 0.8:  # the rest may die while opening the file
            os.read(ready, 1)
        os.close(ready)
        time.sleep(random.uniform(0, 0.006))
        os.kill(victim, signal.SIGKILL)
        assert os.waitpid(victim, 0)[1] == signal.SIGKILL
