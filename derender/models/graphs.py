"""Running a network on ONNX Runtime: its weights, and the file of graphs that is beside them.

That file holds graphs by the shape of network that they serve, and so does the shipped one.
An int8 graph serves only the weights for which it was calibrated.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from derender.errors import InputError, needs_extra
from derender.geometry.rotation import Array
from derender.io.files import digest
from derender.io.resources import CHECKPOINTS, thread_count
from derender.models.specs import HeadSpec, SegmenterSpec
from derender.models.weight_files import misfit, read_arrays, reference

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Or it makes a device id, and goes online.
import onnxruntime

KIND = "graphs"
_MOST_THREADS = 8
Spec = SegmenterSpec | HeadSpec


def network_threads() -> int:
    return min(thread_count(), _MOST_THREADS)


def graphs_path(weights: Path) -> Path:
    return weights.with_suffix(".graphs.safetensors")


def shape_key(spec: Spec) -> str:
    """Files of graphs for heads that describe nothing have keys without that field."""
    unused = {"width", "proposals"} | (
        set() if getattr(spec, "describes", False) else {"describes"}
    )
    return digest([], spec.model_dump_json(exclude=unused))


def stored(path: Path, key: str) -> dict[str, bytes]:
    """The graphs of a file that are for a shape or for the weights of a digest, by name."""
    arrays = read_arrays(path, KIND)[0] if path.exists() else {}
    return {
        name.split("/")[1]: own.tobytes()
        for name, own in arrays.items()
        if name.startswith(f"{key}/")
    }


def float_graphs(weights: Path, kind: str, spec: Spec) -> dict[str, bytes]:
    """Only a shape that no file has needs torch."""
    for path in (weights, CHECKPOINTS / f"{kind}.safetensors"):
        if graphs := stored(graphs_path(path), shape_key(spec)):
            return graphs
    with needs_extra("torch", f"{weights}, which has no file of ONNX graphs"):
        from derender.models.export import graphs_of

    try:
        return graphs_of(spec)
    except Exception as error:  # Torch's exporter changes from release to release.
        cause = f"this torch cannot export it ({error!r}); pass --device cpu:0 to run it in torch"
        raise InputError(weights, cause) from error


def open_session(
    graphs: Mapping[str, bytes],
    name: str,
    weights: Mapping[str, Array],
    path: Path,
    kind: str,
    threads: int = 1,
) -> Any:
    """Open one of `graphs` with the `weights` of the file at `path`. Each run uses `threads`."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    options.enable_cpu_mem_arena = False  # It would grow with each new shape of picture.
    options.add_session_config_entry("session.force_spinning_stop", "1")  # Leave cores to decode.
    onnxruntime.disable_telemetry_events()
    names = [key for key in weights if reference(key).encode() in graphs[name]]
    try:
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(weights[key]) for key in names]
        options.add_external_initializers(names, values)
        return onnxruntime.InferenceSession(graphs[name], options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no narrower base.
        raise misfit(path, kind) from error
