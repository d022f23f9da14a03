"""Migrates copies of a gallery, each in a process that is killed a little later than the last."""

import os
import shutil
import signal
import sys
import time
from pathlib import Path

from reid_ros.appearance.translation import translator
from reid_ros.gallery.file import GalleryFile
from reid_ros.gallery.stored import StoredGallery
from reid_ros.methods import make_descriptor
from reid_ros.settings import Settings

if __name__ == "__main__":
    source, folder, kills = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
    descriptor = make_descriptor(Settings())
    carry = translator(descriptor, GalleryFile(source, write=False).state.descriptor)
    for number in range(kills):
        copy = shutil.copy(source, folder / f"killed_{number}.db")
        ready, signal_ready = os.pipe()
        if not (victim := os.fork()):
            os.close(signal_ready)
            StoredGallery(copy, descriptor.name, lambda _: carry)
            os._exit(0)
        os.close(signal_ready)
        os.read(ready, 1)
        os.close(ready)
        if number < kills - 1:  # the last is left to finish, however slow the disk is
            time.sleep(number * 1e-4)
            os.kill(victim, signal.SIGKILL)
        os.waitpid(victim, 0)
