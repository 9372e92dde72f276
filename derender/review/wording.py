"""A video's hints in words: a line for each action that made them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from derender.io.hints import Point, VideoHints

_WORLDS = {"above": "flat, from above", "side": "flat, from the side", "agent": "one of AGENT's"}


def _numbers(values: Sequence[float]) -> str:
    return ", ".join(f"{each:g}" for each in values)


def _sayings(hint: Point, start: int) -> Iterator[str]:
    frame = "the first frame" if hint.frame is None else f"frame {hint.frame - start}"
    if hint.remove:
        yield "is removed"
    elif hint.box or hint.mask:
        yield f"is {'boxed' if hint.box else 'outlined'} in {frame}"
    for word in filter(None, (hint.role, hint.shape)):
        yield "has no plain shape" if word == "other" else f"is a{'n' * (word[0] in 'ao')} {word}"
    for side, word in {"width": "wide", "height": "high", "depth": "deep"}.items():
        if metres := hint.size and getattr(hint.size, side):
            yield f"is {metres:g} m {word}"
    if hint.support:
        place = {"air": "in the air", "floor": "on the floor"}.get(
            hint.support, f"on {hint.support}"
        )
        when = f"at {frame}" if hint.until is None else f"from {frame} to {hint.until - start}"
        yield f"is {place} {when}"
    if hint.still is not None:
        yield "stays still" if hint.still else "moves"


def _thing_in_words(hint: Point, owner: str | None, start: int) -> str:
    pixel = hint.at or hint.box
    unnamed = hint.id or (f"The thing at {_numbers(pixel[:2])}" if pixel else "A thing")
    if sayings := [*_sayings(hint, start)]:
        return f"{owner or unnamed} {', '.join(sayings)}"
    return f"{unnamed} is called {hint.name}" if hint.name else f"{unnamed} is a thing"


def _setting_in_words(key: str, hints: VideoHints) -> str:
    if key == "size" and hints.size:
        return str(hints.size).removeprefix("the hint that ")
    if key == "crop" and hints.crop:
        return f"Only {_numbers(hints.crop)} is read"
    if key == "world":
        return f"The world is {_WORLDS.get(hints.world or '', hints.world)}"
    return f"Masks come from {hints.id_images}"


def hint_lines(hints: VideoHints, owners: Sequence[str | None], start: int) -> list[dict[str, Any]]:
    """Each has `words`, its hints as `data`, and their `entity`. Hints with one note share a line.

    `owners` has an id for each hint for a thing, and `start` is the video's frame that is row 0.
    """
    data = hints.model_dump(mode="json", exclude_defaults=True)
    lines: dict[object, dict[str, Any]] = {}
    for hint, own, owner in zip(hints.things, data.pop("things", ()), owners, strict=True):
        words = _thing_in_words(hint, owner, start)
        is_plain = not any(_sayings(hint, start))
        key = hint.note if is_plain and hint.note else hint
        line = {"words": key if isinstance(key, str) else words, "data": {"things": []}}
        lines.setdefault(key, line | {"entity": owner})["data"]["things"].append(own)
    regions = [
        {"words": f"The region {_numbers(each)} is ignored", "data": {"ignore": [each]}}
        for each in data.pop("ignore", ())
    ]
    others = [{"words": _setting_in_words(k, hints), "data": {k: v}} for k, v in data.items()]
    return [*lines.values(), *regions, *others]
