"""Trains the part-aware appearance embedding.

python -m training.train_embedder PHOTOS PEOPLE OUT.onnx
"""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.augment import Grade
from training.embedder_data import HEIGHT, SOME_PART, WIDTH, EmbedderData
from training.fit import DEVICE, arguments, fit, mixed_precision
from training.layers import backbone, conv, normalised, separable

PARTS = 4
SIZE = 48
CHANNELS = 160
# Head, top, legs and feet: how much each counts, and the share of a box at which it is half
# trusted.
IMPORTANCE = (0.38, 0.6, 0.58, 0.4)
HALF_SEEN = (0.012, 0.05, 0.035, 0.008)


class Embedder(nn.Module):
    """Finds the four body parts, and describes each by the features that lie on it."""

    def __init__(self) -> None:
        super().__init__()
        self.stages = backbone(4)
        self.where = nn.ModuleList(conv(c, 48) for c in (64, 96, 128))
        self.segment = nn.Sequential(separable(48), nn.Conv2d(48, 1 + PARTS, 1))
        self.what = nn.ModuleList(conv(c, CHANNELS) for c in (64, 96))
        self.tint = nn.Sequential(conv(3, 32), conv(32, 32))
        pooled = 2 * CHANNELS + 32 + 32
        self.project = nn.Sequential(
            nn.BatchNorm1d(PARTS * pooled),
            nn.Conv1d(PARTS * pooled, PARTS * SIZE, 1, groups=PARTS, bias=False),
            nn.BatchNorm1d(PARTS * SIZE, affine=False),
        )

    def forward(self, color: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        levels = [
            torch.cat([normalised(color), mask], 1).contiguous(memory_format=torch.channels_last)
        ]
        for stage in self.stages:
            levels.append(stage(levels[-1]))
        _, at4, at8, at16, at32 = levels
        context = self.where[1](at16) + functional.interpolate(
            self.where[2](at32), scale_factor=2.0
        )
        logits = self.segment(
            self.where[0](at8) + functional.interpolate(context, scale_factor=2.0)
        ).float()
        # Only the part labels teach where to look; identities alone would reward looking at the
        # background.
        shares = logits.softmax(1)[:, 1:].detach()
        # Log colour keeps dark cloths apart.
        tint = self.tint(torch.log(functional.avg_pool2d(color, 4) + 8) - 4.3)
        fine = torch.cat(
            [functional.avg_pool2d(torch.cat([at4, tint], 1), 2), self.what[0](at8)], 1
        )
        pooled = [
            pool(fine, shares**2),
            pool(self.what[1](at16), functional.avg_pool2d(shares**2, 2)),
        ]
        parts = (
            self.project(torch.cat(pooled, 2).flatten(1)[..., None])
            .float()
            .reshape(-1, PARTS, SIZE)
        )
        area = (shares**2).mean((2, 3)) ** 2
        weights = area.new_tensor(IMPORTANCE) * area / (area + area.new_tensor(HALF_SEEN) ** 2)
        return functional.normalize(parts, dim=2), weights, logits


def pool(features: Tensor, attention: Tensor) -> Tensor:
    attention = attention.flatten(2) + 1e-4
    return (attention / attention.sum(2, keepdim=True)) @ features.flatten(2).transpose(1, 2)


def contrast(similarity: Tensor, temperature: float) -> Tensor:
    """For each row, the loss of picking its partner out of the batch."""
    index = torch.arange(len(similarity), device=similarity.device)
    others = similarity.masked_fill(index[:, None] == index, -9)
    return functional.cross_entropy(others / temperature, index ^ 1, reduction="none")


def losses(model: nn.Module, data: EmbedderData) -> dict[str, Tensor]:
    color, mask, labels = (torch.from_numpy(array).to(DEVICE) for array in data.batch())
    with mixed_precision():
        parts, weights, logits = model(color.permute(0, 3, 1, 2).float(), mask[:, None])
    cosines = torch.einsum("apd,bpd->pab", parts, parts)
    shared = torch.einsum("ap,bp->pab", weights, weights)
    both = weights * weights[torch.arange(len(weights)) ^ 1]
    each = torch.stack([contrast(cosine, 0.07) for cosine in cosines], 1)
    truth = functional.avg_pool2d(
        functional.one_hot(labels[:, 1::2, 1::2].long(), 7).permute(0, 3, 1, 2).float(), 4
    )
    log_shares = logits.log_softmax(1)
    segmentation = (truth[:, :SOME_PART] * log_shares).sum(1) + truth[:, SOME_PART] * log_shares[
        :, 1:
    ].logsumexp(1)
    return {
        "whole": contrast((cosines * shared).sum(0) / (shared.sum(0) + 1e-3), 0.05).mean(),
        "parts": 0.5 * (each * both).sum() / both.sum().clamp(min=1e-3),
        "segmentation": -3 * segmentation.mean(),
    }


class Exported(nn.Module):
    """RGB 0..255 and a mask in; a unit vector and a weight for each part out."""

    def __init__(self, embedder: nn.Module) -> None:
        super().__init__()
        self.embedder = embedder

    def forward(self, color: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        return self.embedder(color, mask)[:2]


def export(model: nn.Module, path: Path) -> None:
    example = (torch.zeros(2, 3, HEIGHT, WIDTH), torch.zeros(2, 1, HEIGHT, WIDTH))
    inputs = ["color", "mask"]
    outputs = ["parts", "weights"]
    torch.onnx.export(
        Exported(model).eval(),
        example,
        path,
        input_names=inputs,
        output_names=outputs,
        dynamic_axes={name: {0: "people"} for name in inputs + outputs},
        opset_version=13,
        dynamo=False,
    )


@torch.no_grad()
def centre(model: Embedder, data: EmbedderData) -> None:
    """Centres the outputs on photographed pedestrians.

    Training centres them on a mix that is mostly simulated.
    """
    last = model.eval().get_submodule("project.2")
    last.reset_running_stats()
    last.momentum = None
    last.train()
    crops = [
        cv2.resize(views[0][..., :3], (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        for views in data.boxed
    ]
    order = data.rng.permutation(data.tracked)
    for batch in np.array_split(order, len(order) // 200):
        colors = np.array([Grade.random(data.rng, 0.12, 0.02)(crops[k]) for k in batch])
        model(
            torch.from_numpy(colors).permute(0, 3, 1, 2).float(),
            torch.zeros(len(batch), 1, HEIGHT, WIDTH),
        )


def main() -> None:
    args = arguments(__doc__)
    data = EmbedderData(args.photos, args.rendered, np.random.default_rng())
    model = Embedder()
    fit(model, lambda model: losses(model, data), export, args)
    centre(model.cpu(), data)
    export(model, args.out)


if __name__ == "__main__":
    main()
