"""Loads a shipped ONNX model back into its PyTorch network, so that training can go on from it."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import TypeAlias

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

Norm: TypeAlias = nn.BatchNorm1d | nn.BatchNorm2d


def _module_path(node_name: str) -> str:
    """'/detector/fine/fine.1/fine.1.0/Conv' is the module 'fine.1.0'."""
    scopes = [*node_name.split("/")[2:-1], ""]
    return ".".join(scope for scope, inner in pairwise(scopes) if not inner.startswith(f"{scope}."))


def _layers(path: Path) -> dict[str, list[Tensor]]:
    """Each layer's numbers in floating point, by its module's path."""
    graph = onnx.load(path).graph
    values = {
        item.name: numpy_helper.to_array(item).astype(np.float32) for item in graph.initializer
    }
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in values:
            steps, scale, zero = (values[name].T for name in node.input)
            values[node.output[0]] = ((steps - zero) * scale).T
    return {
        _module_path(node.name): [torch.tensor(values[name]) for name in node.input[1:]]
        for node in graph.node
        if node.op_type in ("Conv", "BatchNormalization")
    }


def _unfold(norm: Norm, bias: Tensor, output: Tensor) -> None:
    """Makes `norm` add `bias` and do nothing else, to inputs that are like `output`."""
    axes = [0, *range(2, output.ndim)]
    mean = output.float().mean(axes)
    variance = output.float().var(axes)
    state = {"running_mean": mean, "running_var": variance}
    if norm.affine:
        state |= {"weight": (variance + norm.eps).sqrt(), "bias": mean + bias}
    norm.load_state_dict(state, strict=False)


@torch.no_grad()
def load_shipped(model: nn.Module, path: Path, run: Callable[[], object]) -> None:
    """Export folded each batch norm into its convolution.

    `run` passes a batch through, from which they are rebuilt.
    """
    layers = _layers(path)
    leaves = [
        item for item in model.named_modules() if isinstance(item[1], nn.Conv1d | nn.Conv2d | Norm)
    ]
    hooks = []
    for (name, module), (_, following) in pairwise([*leaves, ("", nn.Identity())]):
        if name not in layers:
            continue
        numbers = layers[name]
        keys = [key for key in module.state_dict() if key != "num_batches_tracked"]
        module.load_state_dict(dict(zip(keys, numbers, strict=False)), strict=False)
        if len(numbers) > len(keys):
            hooks.append(
                module.register_forward_hook(
                    lambda _, __, out, n=following, b=numbers[-1]: _unfold(n, b, out)
                )
            )
    model.eval()
    run()
    model.train()
    for hook in hooks:
        hook.remove()
