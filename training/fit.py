"""The training loop: a fixed budget of minutes, checkpoints, weight averaging and ONNX export."""

import argparse
import math
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from training.resume import load_shipped

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("photos", type=Path, help="folder of photographs")
    parser.add_argument("rendered", type=Path, help="the .npy file of rendered samples")
    parser.add_argument(
        "out", type=Path, help="the .onnx file; the checkpoint goes beside it, and is resumed"
    )
    parser.add_argument(
        "--minutes", type=float, default=90, help="CPU minutes in all, resumed ones included"
    )
    parser.add_argument("--rate", type=float, default=1.5e-3)
    parser.add_argument(
        "--start", type=Path, help="a shipped .onnx model to go on from, instead of the backbone"
    )
    return parser.parse_args()


def fit(
    model: nn.Module,
    losses: Callable[[nn.Module], dict[str, torch.Tensor]],
    export: Callable[[nn.Module, Path], None],
    args: argparse.Namespace,
) -> None:
    """`losses` draws a batch and runs the model on it."""
    model.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    groups = [
        {"params": [p for p in model.parameters() if p.ndim > 1], "weight_decay": 0.03},
        {"params": [p for p in model.parameters() if p.ndim <= 1], "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    average = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(0.985), use_buffers=True)
    checkpoint = args.out.with_suffix(".pt")
    step = 0
    spent = 0.0
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(state["model"])
        optimiser.load_state_dict(state["optimiser"])
        step = state["step"]
        spent = state["spent"]
    elif args.start:
        load_shipped(model, args.start, lambda: losses(model))
    start = time.process_time() - spent
    saved = spent
    recent = []
    while (progress := spent / 60 / args.minutes) < 1:
        for group in optimiser.param_groups:
            group["lr"] = (
                args.rate * min(1, (step + 1) / 200) * (0.51 + 0.49 * math.cos(math.pi * progress))
            )
        parts = losses(model)
        optimiser.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 10.0)
        optimiser.step()
        step = step + 1
        spent = time.process_time() - start
        recent.append([part.item() for part in parts.values()])
        if step % 8 == 0:
            average.update_parameters(model)
        if spent - saved > 180 or spent > 60 * args.minutes:
            means = " ".join(
                f"{name} {mean:.3f}"
                for name, mean in zip(parts, torch.tensor(recent).mean(0), strict=True)
            )
            print(f"step {step}, {spent / 60:.0f} min: {means}", flush=True)
            torch.save(
                {
                    "model": model.state_dict(),
                    "optimiser": optimiser.state_dict(),
                    "step": step,
                    "spent": spent,
                },
                checkpoint,
            )
            export(average.module.eval().cpu(), args.out.with_suffix(".part"))
            args.out.with_suffix(".part").replace(args.out)
            average.to(DEVICE)
            saved = spent
            recent = []


def mixed_precision() -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16)
