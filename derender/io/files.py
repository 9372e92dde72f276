"""Reading users' text files."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from jiter import from_json
from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from derender.errors import InputError

MAX_TEXT_MIB = 64  # Tables and logs.
MAX_SETTINGS_MIB = 1  # Cameras, configs, manifests and the like.
MAX_STATE_MIB = 512
MAX_JSON_DEPTH = 200  # The parser's own.
# A list or an object takes 80 bytes or more of memory. A state has one for every 20 to 50 bytes.
_FREE_CONTAINERS, _LEAST_CONTAINER_BYTES = 10**6, 10

Model = TypeVar("Model", bound=BaseModel)


class Strict(BaseModel):
    """For what users type: unknown keys are refused, and so is true for a number.

    A list or a mapping that is left blank is empty.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _as_meant(cls, value: Any, info: ValidationInfo) -> Any:
        field = cls.model_fields[info.field_name or ""]
        if value is None and field.default in ((), [], {}):
            return field.default
        if isinstance(value, bool) and field.annotation not in (bool, bool | None):
            raise ValueError("it cannot be true or false")
        return value


def read_text(path: Path, limit_mib: int = MAX_TEXT_MIB) -> str:
    """Read UTF-8, or the UTF-16 that PowerShell writes, with or without a byte-order mark."""
    try:
        limit, size = limit_mib << 20, path.stat().st_size
        with path.open("rb") as stream:
            raw = b"" if size > limit else stream.read(size or limit + 1)  # A pipe has no size.
        if max(size, len(raw)) > limit:
            raise InputError(path, f"larger than the limit of {limit_mib} MiB")
        return raw.decode(json.detect_encoding(raw))
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    except UnicodeDecodeError as error:
        raise InputError(path, f"not UTF-8 text (byte {error.start})") from error


def read_json(path: Path, limit_mib: int = MAX_SETTINGS_MIB) -> Any:
    return parse_json(read_text(path, limit_mib), path)


def parse_json(text: str, path: Path) -> Any:
    most = max(_FREE_CONTAINERS, len(text) // _LEAST_CONTAINER_BYTES)
    if text.count("[") + text.count("{") > most:
        raise InputError(path, f"more lists and objects than the limit of {most} for its size")
    try:
        return from_json(text.encode(), catch_duplicate_keys=True)
    except ValueError as error:
        if "recursion limit" in str(error):
            raise InputError(path, f"nested deeper than the limit of {MAX_JSON_DEPTH}") from error
        raise InputError(path, f"not valid JSON: {error}") from error


def validate(model: type[Model], data: Any, source: str | Path) -> Model:
    """Build `model` from parsed data, or raise an `InputError` that names the first bad field."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "top level"
        cause = "unknown key" if first["type"] == "extra_forbidden" else first["msg"]
        if any(
            e["type"] == "invalid_key" and e["loc"][:-1] == first["loc"][:-1]
            for e in error.errors()
        ):
            cause = "between braces, numbers need square brackets, as in {at: [310, 220]}"
        raise InputError(source, f"{field}: {cause.removeprefix('Value error, ')}") from error


def digest(paths: Iterable[Path], text: str = "") -> str:
    """16 hex digits that change when the files' content or `text` does."""
    total = hashlib.sha256(text.encode())
    for path in paths:
        if path.exists() and not path.is_file():  # Opening a pipe would wait for ever.
            raise InputError(path, "not a file")
        try:
            with path.open("rb") as stream:
                total.update(hashlib.file_digest(stream, "sha256").digest())
        except OSError as error:
            raise InputError(path, error.strerror or str(error)) from error
    return total.hexdigest()[:16]
