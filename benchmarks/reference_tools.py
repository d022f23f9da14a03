"""The reference scorers and test inputs, which lie outside this repository."""

import importlib.util
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import numpy as np

Visit = tuple[str, list[Path]]
CASTS = {"home": "turning", "office": "campus", "lobby": "campus"}


@dataclass
class Reference:
    """`shared` holds `tools/` and `data/`.

    What is made from them goes in `work`, and is used again.
    """

    shared: Path
    work: Path

    def tool(self, name: str) -> ModuleType:
        spec = importlib.util.spec_from_file_location(name, self.shared / "tools" / f"{name}.py")
        assert spec and spec.loader
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    def recording(self, name: str) -> Path:
        data = self.shared / "data"
        return next(
            path
            for path in (data / name, data / "rgbd" / name, data / "video" / name)
            if path.exists()
        )

    def perturbed(self, kind: str, name: str, every: int) -> Path:
        folder = self.work / f"{name}_{kind}_{every}"
        if not (folder / "camera.yaml").exists():
            command = [self.shared / "tools/perturb.py", kind, self.recording(name), folder, every]
            subprocess.run([sys.executable, *map(str, command)], check=True)
        return folder

    def episodes(self, scene: str, first: int = 0) -> list[tuple[list[Visit], Path]]:
        """Each episode's visits and its film.

        From 0, they are those of visits.py; later ones are fresh draws.
        """
        tool = self.tool("visits")
        cast, count = tool.SCENES[scene]
        people = {
            person.name: [sorted(camera.glob("*.jpg")) for camera in sorted(person.iterdir())]
            for person in self.recording(CASTS[scene]).iterdir()
        }
        episodes = []
        for episode in range(first * count, (first + 1) * count):
            rng = np.random.default_rng(episode)
            visits = cast(people, rng, episode % count)
            visits = [visits[k] for k in rng.permutation(len(visits))]
            folder = self.work / f"{scene}_{episode}"
            if not (folder / "rgb.txt").exists():
                folder.mkdir(parents=True)
                tool.film(visits, folder, rng)
            episodes.append((visits, folder))
        return episodes
