"""Saving observations, so that the fit can be tried with no video and no network."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from derender.errors import InputError
from derender.io.atomic import atomic_path
from derender.track.types import Observations

VERSION = 1


def _flat(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from _flat(f"{name}.{field.name}", getattr(value, field.name))
    elif isinstance(value, tuple):
        yield name, len(value)
        for number, item in enumerate(value):
            yield from _flat(f"{name}.{number}", item)
    else:
        yield name, value


def _has(name: str, kind: Any, arrays: Mapping[str, Any]) -> bool:
    """A field that an older file lacks takes its default."""
    return name in arrays or dataclasses.is_dataclass(kind)


def _built(name: str, kind: Any, arrays: Mapping[str, Any]) -> Any:
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        hints = get_type_hints(kind).items()
        saved = [(key, own) for key, own in hints if _has(f"{name}.{key}", own, arrays)]
        return kind(**{key: _built(f"{name}.{key}", own, arrays) for key, own in saved})
    if get_origin(kind) is tuple:
        return tuple(_built(f"{name}.{n}", get_args(kind)[0], arrays) for n in range(arrays[name]))
    return kind(arrays[name]) if kind in (int, bool, str) else arrays[name]


def save_observations(path: Path, scenes: Sequence[Observations]) -> None:
    with atomic_path(path) as pending, pending.open("wb") as file:
        np.savez_compressed(file, version=VERSION, **dict(_flat("scenes", tuple(scenes))))


def load_observations(path: Path) -> list[Observations]:
    with np.load(path) as arrays:
        if arrays.get("version") != VERSION:
            raise InputError(path, f"not observations of version {VERSION}")
        return list(_built("scenes", tuple[Observations, ...], arrays))
