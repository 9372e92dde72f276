"""The state of a run in progress: weights, Adam's moments, and how far it has come."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from pydantic import BaseModel, NonNegativeFloat, NonNegativeInt
from torch import Tensor, nn
from torch.optim import Optimizer

from derender.errors import InputError
from derender.io.files import validate
from derender.models.weight_files import misfit
from derender.models.weights import read_tensors, write_tensors
from derender.training.config import Schedule, differences

_KIND = "training snapshot"


class Position(BaseModel):
    step: NonNegativeInt = 0
    seconds: NonNegativeFloat = 0.0
    validations: NonNegativeInt = 0


def _settings(phase: Schedule, seed: Any) -> dict[str, Any]:
    return phase.model_dump(mode="json") | {"seed": seed}


def save_snapshot(
    path: Path,
    network: nn.Module,
    optimizer: Optimizer,
    position: Position,
    phase: Schedule,
    seed: int,
) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"adam/{index}/{name}": value for name, value in moments.items()}
    header = {"position": position.model_dump(), "settings": _settings(phase, seed)}
    write_tensors(path, _KIND, tensors, header)


def _restore(tensors: dict[str, Tensor], network: nn.Module, optimizer: Optimizer) -> None:
    weights, adam = {}, optimizer.state_dict()
    parameters = [p for group in optimizer.param_groups for p in group["params"]]
    for key, value in tensors.items():
        match key.split("/"):
            case ["network", name]:
                weights[name] = value
            case ["adam", index, name]:
                # Fused Adam needs each moment laid out in memory as its parameter is.
                like = parameters[int(index)].detach()
                laid_out = like.clone().copy_(value) if value.ndim else value
                adam["state"].setdefault(int(index), {})[name] = laid_out
    network.load_state_dict(weights)
    optimizer.load_state_dict(adam)


def load_snapshot(
    path: Path, network: nn.Module, optimizer: Optimizer, phase: Schedule, seed: int
) -> Position:
    """Refuses other settings than the run began with, except for when it ends."""
    tensors, header = read_tensors(path, _KIND)
    if not isinstance(header.get("settings"), dict):
        raise InputError(path, "it does not record its config")
    old = dict(header["settings"])
    old_seed = old.pop("seed", None)
    # Settings that did not exist when it was written take their defaults.
    began = _settings(validate(type(phase), old, path), old_seed)
    changes = differences(began, _settings(phase, seed))
    if changed := [c for c in changes if c.split()[0] not in ("steps", "minutes")]:
        raise InputError(path, f"the config has changed: {'; '.join(changed)}")
    try:
        _restore(tensors, network, optimizer)
    except (RuntimeError, LookupError, ValueError) as error:
        raise misfit(path, "run") from error
    return validate(Position, header.get("position"), path)
