"""Reading weight files, without torch: safetensors, with a kind and a version in the header."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.io.resources import weight_paths

VERSION = 1
SCALE = ":scale"  # The suffix of the factors that an int8 tensor is multiplied by.


@contextmanager
def _opened(path: Path, kind: str) -> Iterator[tuple[Any, dict[str, Any]]]:
    if not path.is_file():
        raise InputError(path, "no such file")
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {}).get("derender", "{}"))
            if not isinstance(header, dict) or header.get("kind") != kind:
                raise InputError(path, f"not a derender {kind} file")
            if (version := header.get("version")) != VERSION:
                raise InputError(
                    path, f"checkpoint version {version}; this release reads version {VERSION}"
                )
            yield file, header
    except InputError:
        raise
    except (SafetensorError, ValueError, TypeError, OSError, RecursionError) as error:
        raise InputError(path, f"not a readable safetensors file ({error})") from error


def read_header(path: Path, kind: str) -> dict[str, Any]:
    with _opened(path, kind) as (_, header):
        return header


def check_folder(folder: Path) -> None:
    """Refuse broken weights now, and not once a video happens to need them."""
    for kind, path in weight_paths(folder).items():
        read_header(path, kind)


def read_arrays(path: Path, kind: str) -> tuple[dict[str, Array], dict[str, Any]]:
    """The tensors as they are stored, and the header."""
    with _opened(path, kind) as (file, header):
        return {name: file.get_tensor(name) for name in file.keys()}, header  # noqa: SIM118


def reference(name: str) -> str:
    """What an ONNX graph gives as the place of a weight. No such file is read."""
    return f"weights/{name}.f32"


def misfit(path: Path, kind: str) -> InputError:
    return InputError(path, f"its tensors do not fit the {kind} that it describes")


def read_weights(path: Path, kind: str) -> tuple[dict[str, Array], Any]:
    """A network's weights in float32, and the description of its shape."""
    arrays, header = read_arrays(path, kind)
    try:
        weights = {
            name: np.multiply(arrays.pop(name), arrays.get(name + SCALE, 1), dtype=np.float32)
            for name in list(arrays)
            if not name.endswith(SCALE)
        }
    except ValueError as error:
        raise misfit(path, kind) from error
    if not all(np.isfinite(value).all() for value in weights.values()):
        raise InputError(path, "it holds weights that are not finite")
    return weights, header.get("spec")
