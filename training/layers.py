"""Building blocks that the two networks share."""

import timm
import torch
from torch import nn

BACKBONE = "hf-hub:timm/mobilenetv4_conv_small.e2400_r224_in1k"


class Depthwise(nn.Conv2d):
    """Stays in float32 under autocast: on a CPU the bfloat16 gradient is ten times slower."""

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        with torch.autocast("cpu", enabled=False):
            return super().forward(x.float()).to(x.dtype)


def conv(inputs: int, outputs: int, kernel: int = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, 1, kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(),
    )


def separable(channels: int) -> nn.Module:
    return nn.Sequential(
        Depthwise(channels, channels, 3, 1, 1, groups=channels, bias=False),
        conv(channels, channels),
    )


def backbone(inputs: int) -> nn.ModuleList:
    """ImageNet stages that end at strides 4, 8, 16 and 32, with 32, 64, 96 and 128 channels.

    RGB comes first.
    """
    net = timm.create_model(BACKBONE, pretrained=True)
    for module in net.modules():
        if isinstance(module, nn.Conv2d) and module.groups > 1:
            module.__class__ = Depthwise
    stem = nn.Conv2d(inputs, 32, 3, 2, 1, bias=False)
    with torch.no_grad():
        stem.weight.normal_(0, 0.3 * float(net.conv_stem.weight.std()))
        stem.weight[:, :3] = net.conv_stem.weight
    return nn.ModuleList([nn.Sequential(stem, net.bn1, net.blocks[0]), *net.blocks[1:4]])


def normalised(color: torch.Tensor) -> torch.Tensor:
    return (color - 114.0) / 58.0
