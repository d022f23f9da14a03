"""Trains the person detector: python -m training.train_detector PHOTOS SCENES OUT.onnx"""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import generalized_box_iou_loss

from training.detector_data import HEIGHT, WIDTH, DetectorData
from training.fit import DEVICE, arguments, fit, mixed_precision
from training.layers import backbone, conv, normalised, separable

BATCH = 24
STRIDES = (8, 16)


def depth_features(depth: Tensor) -> Tensor:
    """Log depth, where known, and its gradients, squashed so that folds show beside outlines."""
    known = (depth > 0).float()
    log = torch.log(depth.clamp(min=0.1))
    across = (log[..., 1:] - log[..., :-1]) * known[..., 1:] * known[..., :-1]
    down = (log[..., 1:, :] - log[..., :-1, :]) * known[..., 1:, :] * known[..., :-1, :]
    slopes = torch.cat([functional.pad(across, (0, 1)), functional.pad(down, (0, 0, 0, 1))], 1)
    # With colour that makes eight channels: 8-bit convolutions are much faster on a multiple of
    # four.
    return torch.cat([(log - 1) * known * 2, known, 2.5 * torch.tanh(slopes * 25), known], 1)


class Detector(nn.Module):
    """For every cell at strides 8 and 16.

    Score, distances to the box's four sides, log depth, and uprightness.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stages = backbone(8)
        self.from32 = conv(128, 96)
        self.from16 = conv(96, 96)
        self.from8 = conv(64, 48)
        self.narrow = conv(96, 48)
        self.coarse = nn.Sequential(separable(96), separable(96))
        self.fine = separable(48)
        self.heads = nn.ModuleList(
            nn.Sequential(separable(c), nn.Conv2d(c, 7, 1)) for c in (48, 96)
        )
        for head in self.heads:
            head.get_parameter("1.weight").data *= 0.1
            head.get_parameter("1.bias").data = torch.tensor([-4.5, 0.5, 1, 0.5, 1, 1, 0])

    def forward(self, color: Tensor, depth: Tensor) -> list[Tensor]:
        x = torch.cat([normalised(color), depth_features(depth)], 1).contiguous(
            memory_format=torch.channels_last
        )
        at8 = self.stages[1](self.stages[0](x))
        at16 = self.stages[2](at8)
        coarse = self.coarse(
            self.from16(at16)
            + functional.interpolate(self.from32(self.stages[3](at16)), scale_factor=2.0)
        )
        fine = self.fine(
            self.from8(at8) + functional.interpolate(self.narrow(coarse), scale_factor=2.0)
        )
        return [head(level) for head, level in zip(self.heads, (fine, coarse), strict=True)]


def decode(levels: list[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """The raw outputs a cell, their boxes, and the cells' centres."""
    raws = []
    boxes = []
    centres = []
    for level, stride in zip(levels, STRIDES, strict=True):
        y, x = torch.meshgrid(
            *(torch.arange(n, device=level.device) for n in level.shape[2:]), indexing="ij"
        )
        centre = (torch.stack([x, y], -1).reshape(-1, 2).float() + 0.5) * stride
        raw = level.float().flatten(2).transpose(1, 2)
        reach = raw[..., 1:5].clamp(max=4).exp() * stride
        raws.append(raw)
        boxes.append(torch.cat([centre - reach[..., :2], centre + reach[..., 2:]], -1))
        centres.append(centre)
    return torch.cat(raws, 1), torch.cat(boxes, 1), torch.cat(centres)


@torch.no_grad()
def assign(
    scores: Tensor, boxes: Tensor, centres: Tensor, labels: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Task-aligned assignment.

    For each cell: its label's index, its target score, and whether to ignore it.
    """
    truth = labels[:, :, None, :4]
    found = boxes[:, None]
    inside = torch.minimum(centres - truth[..., :2], truth[..., 2:] - centres).amin(-1) > 0
    shared = (
        (
            torch.minimum(truth[..., 2:], found[..., 2:])
            - torch.maximum(truth[..., :2], found[..., :2])
        )
        .clamp(min=0)
        .prod(-1)
    )
    areas = (truth[..., 2:] - truth[..., :2]).prod(-1) + (found[..., 2:] - found[..., :2]).prod(-1)
    iou = shared / (areas - shared + 1e-6)
    counts = labels[..., 6:] > 0
    fitness = (scores[:, None].sqrt() * iou**4 + 1e-12) * (inside & counts)
    chosen = (fitness >= fitness.topk(8).values[..., -1:]) & (fitness > 0)
    owner = (iou * chosen).argmax(1, keepdim=True)
    chosen &= torch.zeros_like(chosen).scatter_(1, owner, True)
    fitness = fitness * chosen
    target = (
        fitness / (fitness.amax(2, keepdim=True) + 1e-15) * (iou * chosen).amax(2, keepdim=True)
    ).amax(1)
    return owner[:, 0], target, ((iou > 0.35) & ~counts).any(1) & (target == 0)


def losses(model: nn.Module, data: DetectorData) -> dict[str, Tensor]:
    color, depth, labels = (torch.from_numpy(array).to(DEVICE) for array in data.batch(BATCH))
    with mixed_precision():
        levels = model(color.permute(0, 3, 1, 2).float(), depth[:, None])
    raw, boxes, centres = decode(levels)
    scores = raw[..., 0].sigmoid()
    owner, target, ignored = assign(scores, boxes, centres, labels)
    focal = (
        functional.binary_cross_entropy_with_logits(raw[..., 0], target, reduction="none")
        * (scores - target).abs() ** 1.5
    )
    images, cells = target.nonzero(as_tuple=True)
    truth = labels[images, owner[images, cells]]
    raw = raw[images, cells]
    weight = target[images, cells]
    weight, total = weight / weight.sum().clamp(min=1), weight.sum().clamp(min=1)
    ranged = truth[:, 4].isfinite()
    posed = truth[:, 5].isfinite()
    upright = functional.binary_cross_entropy_with_logits(
        raw[posed, 6], truth[posed, 5], reduction="none"
    )
    return {
        "score": (focal * ~ignored).sum() / total,
        "box": 2.5 * generalized_box_iou_loss(boxes[images, cells], truth[:, :4]) @ weight,
        "depth": 1.5 * (raw[ranged, 5] - truth[ranged, 4].log()).abs() @ weight[ranged],
        "upright": 0.3 * upright @ weight[posed],
    }


class Exported(nn.Module):
    """RGB 0..255 and metres in; rows of x1, y1, x2, y2, score, metres, upright out."""

    def __init__(self, detector: nn.Module) -> None:
        super().__init__()
        self.detector = detector

    def forward(self, color: Tensor, depth: Tensor) -> Tensor:
        raw, boxes, _ = decode(self.detector(color, depth))
        return torch.cat(
            [boxes, raw[..., :1].sigmoid(), raw[..., 5:6].exp(), raw[..., 6:].sigmoid()], -1
        )


def export(model: nn.Module, path: Path) -> None:
    example = (torch.zeros(1, 3, HEIGHT, WIDTH), torch.zeros(1, 1, HEIGHT, WIDTH))
    size = {2: "height", 3: "width"}
    torch.onnx.export(
        Exported(model).eval(),
        example,
        path,
        input_names=["color", "depth"],
        output_names=["people"],
        dynamic_axes={"color": size, "depth": size, "people": {1: "cells"}},
        opset_version=13,
        dynamo=False,
    )


def main() -> None:
    args = arguments(__doc__)
    data = DetectorData(args.photos, args.rendered, np.random.default_rng())
    fit(Detector(), lambda model: losses(model, data), export, args)


if __name__ == "__main__":
    main()
