"""A multi-shot appearance model: a few unlike views, each the mean of those that resembled it."""

from dataclasses import dataclass

import numpy as np

from reid_ros.appearance.views import Views, blend, cosine

CAPACITY = 8
ALIKE = 0.85
HEAVIEST = 6.0  # so that a view can still change, as the light does


@dataclass(frozen=True, eq=False)
class Album:
    """It never changes, so what is computed from one can be cached."""

    views: Views
    masses: np.ndarray  # the summed quality behind each view
    cameras: tuple[str, ...]

    @staticmethod
    def of(views: Views, mass: float, camera: str) -> "Album":
        """Views from one camera, each with the same mass."""
        return Album(views, np.full(len(views), mass, np.float32), (camera,) * len(views))

    def joined(self, other: "Album") -> "Album":
        return Album(
            Views.joined([self.views, other.views]),
            np.concatenate([self.masses, other.masses]),
            self.cameras + other.cameras,
        )

    def compacted(self) -> "Album":
        """Blends views that are alike, and then the least valuable, until few are left."""
        album = self
        while len(album.views) > 1:
            cameras = np.array(album.cameras)
            masses = album.masses
            alike = np.where(cameras == cameras[:, None], cosine(album.views, album.views), -2)
            alike.flat[:: len(alike) + 1] = -2
            pair = sorted(divmod(int(alike.argmax()), len(alike)))
            best = alike[pair[0], pair[1]]
            if best < ALIKE and len(masses) <= CAPACITY:
                break
            if best <= -2:  # each is from a different camera: the oldest goes
                album = album._only(list(range(1, len(masses))))
                continue
            both = Album.of(
                blend(album.views[pair], masses[pair]),
                min(masses[pair].sum(), HEAVIEST),
                album.cameras[pair[0]],
            )
            album = album._only([k for k in range(len(masses)) if k not in pair]).joined(both)
        return album

    def _only(self, rows: list[int]) -> "Album":
        return Album(self.views[rows], self.masses[rows], tuple(self.cameras[row] for row in rows))
