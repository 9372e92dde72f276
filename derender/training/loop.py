"""The training loop of both phases: accumulation, several processes, snapshots and validation."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from torch import distributed, nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader

from derender.errors import InputError
from derender.io.resources import weight_paths
from derender.models.weights import continue_from, place, save_network
from derender.training.batches import Batches
from derender.training.config import HeadPhase, Schedule, SegmenterPhase
from derender.training.curves import Curves
from derender.training.run import Run
from derender.training.snapshot import Position, load_snapshot, save_snapshot

_LOG_SECONDS, _SNAPSHOT_SECONDS = 20, 120


def _moved(batch: Any, device: torch.device) -> list[torch.Tensor]:
    if isinstance(batch, InputError):
        raise batch
    return [tensor.to(device, non_blocking=device.type == "cuda") for tensor in batch]


def _optimizer(network: Any, phase: Schedule, device: torch.device) -> torch.optim.Adam:
    trained = [p for p in network.parameters() if p.requires_grad]
    in_trunk = set(network.trunk.parameters())
    groups = [
        {"params": [p for p in trained if (p in in_trunk) == trunk], "share": share}
        for trunk, share in ((True, phase.trunk_rate), (False, 1.0))
    ]
    return torch.optim.Adam(groups, betas=(0.9, 0.99), fused=device.type != "mps")


def _progress(position: Position, phase: Schedule) -> float:
    return max(position.step / phase.steps, position.seconds / 60 / (phase.minutes or np.inf))


def _step(
    model: nn.Module, optimizer: torch.optim.Adam, batches: list[Any], run: Run
) -> dict[str, float]:
    """One update. Raises before changing any weight if the loss or its gradient is not finite."""
    totals: Counter[str] = Counter()
    diverged = InputError(run.out, "the loss is not finite; stopped, with the last snapshot intact")
    optimizer.zero_grad()
    for number, batch in enumerate(batches, 1):
        waits = isinstance(model, DistributedDataParallel) and number < len(batches)
        with model.no_sync() if waits else nullcontext():  # type: ignore[operator]
            try:
                losses = model(*_moved(batch, run.device))
            except FloatingPointError as error:  # detectron2 notices first.
                raise diverged from error
            shares = torch.stack(list(losses.values())) / len(batches)
            shares.sum().backward()
        totals.update(dict(zip(losses, shares.tolist(), strict=True)))
    # Gradients are shared, so every process stops together.
    if not nn.utils.clip_grad_norm_(model.parameters(), 5.0).isfinite():
        raise diverged
    optimizer.step()
    return dict(totals)


def _initialize(name: str, network: Any, imagenet: str | None, run: Run) -> None:
    """From the run's weights. What they lack of the trunk comes from ImageNet's."""
    start = run.start and weight_paths(run.start)[name]
    unset = continue_from(start, name, network) if start else []
    lacking = [key.removeprefix("trunk.") for key in unset if key.startswith("trunk.")]
    if imagenet and (lacking or not start):
        network.trunk.load_imagenet(imagenet)
    if start and lacking:
        continue_from(start, name, network)  # Again, since ImageNet's replaced the whole trunk.
        network.trunk.bypass(lacking)


def train(
    name: str,
    network: Any,
    phase: SegmenterPhase | HeadPhase,
    batches: Batches,
    validate: Callable[[], dict[str, float]],
    run: Run,
) -> None:
    """Train a module that has a `trunk` and returns its losses, and write `name`.safetensors."""
    snapshot = run.snapshot_path(name)
    if not snapshot.exists():
        _initialize(name, network, phase.imagenet, run)
    network.trunk.freeze(phase.frozen_stages)
    place(network, run.device).train()
    optimizer = _optimizer(network, phase, run.device)
    position = Position()
    if snapshot.exists():
        position = load_snapshot(snapshot, network, optimizer, phase, run.seed)
    model = DistributedDataParallel(network) if run.processes > 1 else network
    accumulated = max(phase.batch // (phase.micro_batch * run.processes), 1)
    stride = accumulated * run.processes
    numbers = range(position.step * stride + run.rank, phase.steps * stride, run.processes)
    workers, is_cuda = phase.loader_workers, run.device.type == "cuda"
    loader = iter(
        DataLoader(batches, None, sampler=numbers, num_workers=workers, pin_memory=is_cuda)
    )
    curves = Curves(run.out / f"{name}.log.jsonl", position.step)
    recent: list[dict[str, float]] = []
    logged = saved = position.seconds

    while (progress := _progress(position, phase)) < 1:
        began = time.monotonic()
        shape = min((position.step + 1) / 50, 1, (1 - progress) / 0.7) if phase.decay else 1
        for group in optimizer.param_groups:
            group["lr"] = phase.learning_rate * group["share"] * shape
        torch.manual_seed(hash((run.seed, position.step, run.rank)) % 2**63)
        recent.append(_step(model, optimizer, [next(loader) for _ in range(accumulated)], run))
        took = torch.tensor(time.monotonic() - began, device=run.device)
        if run.processes > 1:
            distributed.broadcast(took, 0)  # One clock, so that all stop at the same step.
        position.step, position.seconds = position.step + 1, position.seconds + took.item()
        if run.rank:
            continue
        progress = min(_progress(position, phase), 1)
        due = progress == 1 or int(progress * phase.validations) > position.validations
        figures = {}
        if due or position.seconds - logged > _LOG_SECONDS:
            figures = {key: float(np.mean([row[key] for row in recent])) for key in recent[0]}
            recent, logged = [], position.seconds
        if due or position.seconds - saved > _SNAPSHOT_SECONDS:
            position.validations, saved = int(progress * phase.validations), position.seconds
            save_snapshot(snapshot, network, optimizer, position, phase, run.seed)
        if due:
            save_network(run.out / f"{name}.safetensors", name, network, phase.network, phase.int8)
            network.eval()
            figures |= validate()
            network.train()
        if figures:
            curves.add(position.step, figures | {"seconds": position.seconds})
        if due:
            curves.plot()
        news = ", ".join(f"{key} {value:.3f}" for key, value in figures.items())
        run.report(progress, news and f"step {position.step} ({progress:.0%}): {news}")
    if run.rank == 0:
        save_network(run.out / f"{name}.safetensors", name, network, phase.network, phase.int8)
