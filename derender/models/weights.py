"""Saving and loading torch networks, and choosing their device."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors.torch import save
from torch import Tensor, nn

from derender.errors import InputError
from derender.io.atomic import atomic_path
from derender.io.files import Model, validate
from derender.models.weight_files import SCALE, VERSION, misfit, read_arrays, read_weights

Network = TypeVar("Network", bound=nn.Module)


def write_tensors(
    path: Path, kind: str, tensors: dict[str, Tensor], header: dict[str, Any]
) -> None:
    metadata = {"derender": json.dumps({"kind": kind, "version": VERSION, **header})}
    data = save({k: v.detach().cpu().contiguous() for k, v in tensors.items()}, metadata)
    with atomic_path(path) as pending:
        pending.write_bytes(data)


def read_tensors(path: Path, kind: str) -> tuple[dict[str, Tensor], dict[str, Any]]:
    arrays, header = read_arrays(path, kind)
    return {name: torch.from_numpy(value) for name, value in arrays.items()}, header


def save_network(path: Path, kind: str, network: nn.Module, spec: Any, int8: bool) -> None:
    """Store float16; or with `int8`, large tensors as bytes with a scale for each output."""
    tensors = {}
    for name, value in network.state_dict().items():
        if int8 and value.ndim > 1 and value.numel() > 30_000:
            scale = value.abs().amax(tuple(range(1, value.ndim)), keepdim=True) / 127 + 1e-12
            tensors[name], tensors[name + SCALE] = (value / scale).round().to(torch.int8), scale
        else:
            tensors[name] = value.half()
    write_tensors(path, kind, tensors, {"spec": spec.model_dump()})


def load_network(
    path: Path, kind: str, spec_type: type[Model], build: Callable[[Model], Network]
) -> Network:
    """The network on the CPU, in float32 and in evaluation mode."""
    weights, spec = read_weights(path, kind)
    network = build(validate(spec_type, spec, path))
    try:
        network.load_state_dict({name: torch.as_tensor(value) for name, value in weights.items()})
    except RuntimeError as error:
        raise misfit(path, kind) from error
    return network.eval()


def continue_from(path: Path, kind: str, network: nn.Module) -> list[str]:
    """Copy the tensors that fit, whatever the network's shape. Returns the names of the rest."""
    own = network.state_dict()
    fitting = {
        name: torch.as_tensor(value)
        for name, value in read_weights(path, kind)[0].items()
        if name in own and own[name].shape == value.shape
    }
    if not fitting:
        raise InputError(path, "none of its tensors fits the network of the config")
    return network.load_state_dict(fitting, strict=False).missing_keys


def choose_device(name: str = "auto") -> torch.device:
    """CUDA if it works, else the CPU; or the device named, if it works."""
    wanted = name if name != "auto" else "cuda" if torch.cuda.is_available() else "cpu"
    try:
        # A GPU may be there, and this build of torch have no kernels for it.
        (torch.ones(1, device=wanted) + 1).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        if name == "auto":
            return torch.device("cpu")
        raise InputError("--device", f"'{name}' is not available; try auto or cpu") from error
    return torch.device(wanted)


def place(network: Network, device: torch.device) -> Network:
    """Move a network, with its convolutions channels-last, which CPUs and GPUs both prefer."""
    return network.to(device=device, memory_format=torch.channels_last)  # type: ignore[call-overload]
