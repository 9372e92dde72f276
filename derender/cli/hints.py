"""The flags of `derender video` that correct it, as hints."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from derender.errors import InputError
from derender.io.files import validate
from derender.io.hints import Hints, KnownSize, Point, VideoHints, load_hints

Model = TypeVar("Model", bound=BaseModel)


def _number(word: str, flag: str) -> float:
    try:
        return float(word)
    except ValueError:
        raise InputError(flag, f"{word!r} is not a number") from None


def _parsed(kind: type[Model], flag: str, text: str, lead: str, form: str) -> Model:
    """From words between commas. Those that are not key=value give the field `lead`."""
    flag, words = f"{flag} {text}", [word.strip() for word in text.split(",")]
    plain = [word for word in words if "=" not in word]
    pairs = [[part.strip() for part in word.split("=", 1)] for word in words if "=" in word]
    if len(plain) != {"at": 2, "of": 1, "ignore": 4}[lead] or len(dict(pairs)) < len(pairs):
        raise InputError(flag, f"expected {form}")
    fields: dict[str, object] = {
        key: value if key in ("name", "role") else _number(value, flag) for key, value in pairs
    }
    numbers = [] if lead == "of" else [_number(word, flag) for word in plain]
    value = {"at": numbers, "of": plain[0], "ignore": [numbers]}[lead]
    return validate(kind, fields | {lead: value}, flag)


def hints_of(
    file: Path | None,
    points: Sequence[str],
    regions: Sequence[str],
    size: str | None,
    id_images: Path | None,
) -> Hints:
    """The file's hints, and the flags' for every video."""
    form = "X,Y and any of frame=N, name=NAME and role=ROLE, such as 310,220,role=agent"
    flags = VideoHints(
        things=tuple(_parsed(Point, "--point", text, "at", form) for text in points),
        id_images=id_images and id_images.absolute(),
    )
    for text in regions:
        flags |= _parsed(VideoHints, "--ignore", text, "ignore", "LEFT,TOP,RIGHT,BOTTOM in pixels")
    if size is not None:
        form = "ID,height=METRES or ID,width=METRES, such as agent,width=0.12"
        flags |= VideoHints(size=_parsed(KnownSize, "--size", size, "of", form))
    hints = load_hints(file)
    return hints.model_copy(update=dict(hints | flags))
