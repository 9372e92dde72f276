"""Weight files: safetensors, with the network's shape and a format version in the header."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from derender.errors import InputError
from derender.files import Model, atomic_path, validate

VERSION = 1
_SCALE = ":scale"

Network = TypeVar("Network", bound=nn.Module)


def write_tensors(
    path: Path, kind: str, tensors: dict[str, Tensor], header: dict[str, Any]
) -> None:
    metadata = {"derender": json.dumps({"kind": kind, "version": VERSION, **header})}
    with atomic_path(path) as draft:
        save_file({k: v.detach().cpu().contiguous() for k, v in tensors.items()}, draft, metadata)
        draft.chmod(0o644)


def read_tensors(path: Path, kind: str) -> tuple[dict[str, Tensor], dict[str, Any]]:
    if not path.is_file():
        raise InputError(path, "no such file")
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {}).get("derender", "{}"))
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, ValueError, OSError) as error:
        raise InputError(path, f"not a readable safetensors file ({error})") from error
    if not isinstance(header, dict) or header.get("kind") != kind:
        raise InputError(path, f"not a derender {kind} file")
    if header.get("version") != VERSION:
        raise InputError(path, f"checkpoint version {header.get('version')}; this reads {VERSION}")
    return tensors, header


def save_network(path: Path, kind: str, network: nn.Module, spec: Any, int8: bool) -> None:
    """Store float16; or with `int8`, large tensors as bytes with a scale for each output."""
    tensors = {}
    for name, value in network.state_dict().items():
        if int8 and value.ndim > 1 and value.numel() > 30_000:
            scale = value.abs().amax(tuple(range(1, value.ndim)), keepdim=True) / 127 + 1e-12
            tensors[name], tensors[name + _SCALE] = (value / scale).round().to(torch.int8), scale
        else:
            tensors[name] = value.half()
    write_tensors(path, kind, tensors, {"spec": spec.model_dump()})


def load_network(
    path: Path, kind: str, spec_type: type[Model], build: Callable[[Model], Network]
) -> Network:
    """The network on the CPU, in float32 and in evaluation mode."""
    tensors, header = read_tensors(path, kind)
    network = build(validate(spec_type, header.get("spec"), path))
    try:
        values = {
            name: value.float() * tensors.get(name + _SCALE, 1.0)
            for name, value in tensors.items()
            if not name.endswith(_SCALE)
        }
        network.load_state_dict(values)
    except RuntimeError as error:
        raise InputError(path, f"its tensors do not fit the {kind} that it describes") from error
    if not all(value.sum().isfinite() for value in values.values()):
        raise InputError(path, "it holds weights that are not finite")
    return network.eval()


def choose_device(name: str = "auto") -> torch.device:
    """CUDA, else MPS, else the CPU; or the device named, if it is there."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError("--device", f"'{name}' is not available; try auto or cpu") from error
    return device


def place(network: Network, device: torch.device) -> Network:
    """Move a network, with its convolutions channels-last, which CPUs and GPUs both prefer."""
    return network.to(device=device, memory_format=torch.channels_last)  # type: ignore[call-overload]
