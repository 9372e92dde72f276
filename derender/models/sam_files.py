"""Finding the files of the SAM 2 model that `--segmenter` names, without importing it."""

from __future__ import annotations

import importlib.util
import os
from contextlib import suppress
from pathlib import Path

from derender.errors import InputError, missing_extra
from derender.io.files import digest, read_json
from derender.io.resources import weights_digest

DEFAULT_SEGMENTER = "maskrcnn"
DEFAULT_SAM = "facebook/sam2.1-hiera-tiny"
_SAM = "sam2"
_CONFIG, _TENSORS = "config.json", "model.safetensors"
_MODEL_TYPES = ("sam2", "sam2_video")


def _model_of(segmenter: str) -> str | None:
    """The folder or hub id; None for the default segmenter."""
    if segmenter == DEFAULT_SEGMENTER:
        return None
    name, colon, model = str(segmenter).partition(":")
    if name != _SAM or (colon and not model):
        known = f"{DEFAULT_SEGMENTER}, {_SAM}, {_SAM}:HUB_ID or {_SAM}:FOLDER"
        raise InputError("segmenter", f"expected {known}, not {segmenter!r}")
    return model or DEFAULT_SAM


def _as_folder(model: str) -> Path | None:
    path = Path(os.path.expanduser(model))
    is_path = path.exists() or path.is_absolute() or model.startswith((".", "~"))
    return path.absolute() if is_path else None


def _fetch(hub_id: str, name: str) -> Path:
    """A copy that is here already is used without asking the hub."""
    from huggingface_hub import hf_hub_download

    with suppress(Exception):
        return Path(hf_hub_download(hub_id, name, local_files_only=True))
    try:
        return Path(hf_hub_download(hub_id, name))
    except Exception as error:  # Of many kinds, by the hub's release and its HTTP client.
        said = str(error).strip().partition("\n")[0]
        cause = f"this is not a folder, and {name} cannot be downloaded from the model hub: {said}"
        raise InputError(hub_id, cause) from error


def anchored(segmenter: str) -> str:
    """The same segmenter, for a worker in another directory."""
    folder = (model := _model_of(segmenter)) and _as_folder(model)
    return f"{_SAM}:{folder}" if folder else segmenter


def sam_folder(segmenter: str) -> Path | None:
    """Where its model is, after any download; None for the default segmenter."""
    if (model := _model_of(segmenter)) is None:
        return None
    if importlib.util.find_spec("transformers") is None:
        raise missing_extra(segmenter, "transformers", "sam")
    own = _as_folder(model)
    folder = own or _fetch(model, _CONFIG).parent
    if not folder.is_dir():
        raise InputError(
            model, "it is a file, not a folder" if folder.exists() else "no such folder"
        )
    if own and (missing := [n for n in (_CONFIG, _TENSORS) if not (folder / n).is_file()]):
        raise InputError(model, f"it has no {' and no '.join(missing)}")
    config = read_json(folder / _CONFIG)
    if not isinstance(config, dict) or config.get("model_type") not in _MODEL_TYPES:
        raise InputError(model, f"its {_CONFIG} does not describe a SAM 2 model")
    return own or _fetch(model, _TENSORS).parent


def networks_digest(weights: Path, segmenter: str) -> str:
    """Names the weights, with any SAM model, by their content."""
    folder, own = sam_folder(segmenter), weights_digest(weights)
    return digest([folder / _CONFIG, folder / _TENSORS], own) if folder else own
