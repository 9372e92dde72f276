"""The flags of `derender video` that correct it, as hints."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from derender.errors import InputError
from derender.geometry.camera import Camera, PartialCamera
from derender.io.files import validate
from derender.io.hints import Hints, KnownSize, Point, VideoHints, load_hints
from derender.state import load_camera

Model = TypeVar("Model", bound=BaseModel)
Value = TypeVar("Value")

_WORDS = ("id", "name", "role", "shape", "support", "still", "remove", "mask")
_REGION = "LEFT,TOP,RIGHT,BOTTOM in pixels"


def _number(word: str, flag: str) -> float:
    try:
        return float(word)
    except ValueError:
        raise InputError(flag, f"{word!r} is not a number") from None


def _parsed(kind: type[Model], flag: str, text: str, lead: str, form: str) -> Model:
    """From words between commas. Those that are not key=value give the field `lead`."""
    flag, words = f"{flag} {text}", [word.strip() for word in text.strip("()[] ").split(",")]
    plain = [word for word in words if "=" not in word]
    pairs = [[part.strip() for part in word.split("=", 1)] for word in words if "=" in word]
    count = {"at": 2, "of": 1}.get(lead, 4)
    if len(plain) > count and (lead == "of" or "name" in dict(pairs)):
        cause = "a name with a comma must go in a --hints file, in quotes"
        raise InputError(flag, f"expected {form}; {cause}")
    if len(plain) != count or len(dict(pairs)) < len(pairs):
        raise InputError(flag, f"expected {form}")
    fields: dict[str, object] = {
        key: value if key in _WORDS else _number(value, flag) for key, value in pairs
    }
    value = plain[0] if lead == "of" else [_number(word, flag) for word in plain]
    return validate(kind, fields | {lead: value}, flag)


def once(flag: str, values: Sequence[Value] | None) -> Value | None:
    """The parser would keep the last in silence."""
    if len(set(values or ())) > 1:
        raise InputError(
            flag, "this option takes one value; use a hints file to give each video its own"
        )
    return values[0] if values else None


def camera_of(flag: str) -> str | dict[str, Any]:
    """A word, or the fields that a file gives."""
    if flag in ("auto", "estimate"):
        return flag
    camera = load_camera(flag)
    given = PartialCamera.of(camera) if isinstance(camera, Camera) else camera
    return given.model_dump(mode="json", exclude_none=True)


def hints_of(
    file: Path | None,
    points: Sequence[str],
    regions: Sequence[str],
    size: str | None,
    id_images: Path | None,
    crop: str | None = None,
) -> Hints:
    """The file's hints, and the flags' for every video."""
    form = "X,Y and any of frame=N, name=NAME and role=ROLE, such as 310,220,role=agent"
    flags = VideoHints(
        things=tuple(_parsed(Point, "--point", text, "at", form) for text in points),
        id_images=id_images and id_images.expanduser().absolute(),
    )
    for text in regions:
        flags |= _parsed(VideoHints, "--ignore", text, "ignore", _REGION)
    if crop is not None:
        flags |= _parsed(VideoHints, "--crop", crop, "crop", _REGION)
    if size is not None:
        form = "ID,height=METRES or ID,width=METRES, such as agent,width=0.12"
        flags |= VideoHints(size=_parsed(KnownSize, "--size", size, "of", form))
    return load_hints(file).plus(flags)
