"""Fits the maps that carry stored galleries to a new embedder.

python -m training.fit_maps PHOTOS PEOPLE EARLIER…
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from reid_ros.appearance.embedding import PartEmbedding
from reid_ros.appearance.translation import MAPS, carried, name_in_format_1
from reid_ros.appearance.views import Views, cosine
from reid_ros.models.loader import MODELS, Model
from reid_ros.settings import RuntimeSettings
from training.embedder_data import HEIGHT, WIDTH, EmbedderData

BATCHES = 40  # of training views, which are harder than most of what a gallery holds
RIDGE = 1.0


def photographs(data: EmbedderData) -> list[tuple[np.ndarray, np.ndarray]]:
    """Real people as they were photographed, without masks."""
    crops = [
        cv2.resize(view[..., :3], (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        for own in data.boxed
        for view in own
    ]
    return [
        (batch, np.zeros(batch.shape[:3]))
        for batch in np.array_split(np.array(crops), len(crops) // 100)
    ]


def fit(old: Views, new: Views) -> tuple[np.ndarray, np.ndarray]:
    """Ridge regression for each part, over the views that show it."""
    matrices = []
    for part in range(old.parts.shape[1]):
        seen = np.sqrt(old.weights[:, part] * new.weights[:, part])[:, None]
        inputs = np.c_[old.parts[:, part], np.ones(len(old))] * seen
        normal = inputs.T @ inputs + RIDGE * np.eye(inputs.shape[1])
        matrices.append(np.linalg.solve(normal, inputs.T @ (new.parts[:, part] * seen)))
    return np.array(matrices, np.float32), new.weights.sum(0) / old.weights.sum(0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("rendered", type=Path)
    parser.add_argument(
        "earlier", type=Path, nargs="+", help="every embedder that was ever bundled, from git"
    )
    parser.add_argument(
        "--format-1", type=int, default=2, help="how many of them, the first, wrote format 1"
    )
    args = parser.parse_args()
    data = EmbedderData(args.photos, args.rendered, np.random.default_rng(0))
    batches = [data.batch()[:2] for _ in range(BATCHES)] + photographs(data)
    target, *sources = (
        PartEmbedding(Model(str(path), RuntimeSettings()))
        for path in (MODELS / "embedder.onnx", *args.earlier)
    )

    def views(embedding: PartEmbedding) -> Views:
        outputs = (
            embedding.model(colors.transpose(0, 3, 1, 2), masks[:, None])
            for colors, masks in batches
        )
        return Views.joined([Views(*output) for output in outputs])

    new = views(target)
    maps = []
    for source in sources:
        old = views(source)
        maps.append(fit(old, new))
        print(
            f"{source.model.path}: "
            f"cosine {np.diag(cosine(carried(old[:2000], *maps[-1]), new[:2000])).mean():.3f}"
        )
    names = [name_in_format_1(path.read_bytes()) for path in args.earlier[: args.format_1]]
    names += [source.name for source in sources[args.format_1 :]]
    matrices, scales = zip(*maps, strict=True)
    np.savez_compressed(MAPS, target=target.name, sources=names, matrices=matrices, scales=scales)


if __name__ == "__main__":
    main()
