"""A change to the hints under one key of a hints file, which can be undone after later edits."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from derender.io.hints import Point, VideoHints

_LISTS = ("things", "ignore")


class Change(BaseModel):
    """`pattern` is the key, and `state` is the id of one of its video's states."""

    state: str
    pattern: str
    old: VideoHints
    new: VideoHints

    def reversed(self) -> Change:
        return self.model_copy(update={"old": self.new, "new": self.old})

    def onto(self, now: VideoHints) -> Change | None:
        """The same change to hints that have been edited since. None if the two conflict."""
        fields: dict[str, Any] = {}
        for name, current in now:
            old, new = getattr(self.old, name), getattr(self.new, name)
            if name in _LISTS and set(old) - set(new) <= set(current):
                fields[name] = (*new, *(each for each in current if each not in (*old, *new)))
                fields[name] = tuple(e for e in fields[name] if e in current or e not in old)
            elif name not in _LISTS and current == old:
                fields[name] = new
            elif old != new:
                return None
        return self.model_copy(update={"old": now, "new": now.model_copy(update=fields)})


def _place(hint: Point) -> object:
    return hint.at, hint.box, hint.mask, hint.frame


def merged(layers: Mapping[str, VideoHints]) -> VideoHints:
    """What is under several keys for one video."""
    hints = VideoHints()
    for own in layers.values():
        hints |= own
    return hints


def changes_to(state: str, layers: Mapping[str, VideoHints], new: VideoHints) -> list[Change]:
    """Those that make `layers`, by key, add up to `new`.

    What stays or is reworded keeps its key, and what is added goes under the last.
    """
    (*earlier, last), old = layers, merged(layers)
    things, changed = list(new.things), {n: None for n, value in new if value != getattr(old, n)}
    results: dict[str, VideoHints] = {}
    for key in earlier:
        own, kept = layers[key], []
        for hint in own.things:
            heirs = (e for e in things if _place(e) == _place(hint) and e not in old.things)
            if heir := hint if hint in things else next(heirs, None):
                kept.append(things.pop(things.index(heir)))
        regions = tuple(each for each in own.ignore if each in new.ignore)
        results[key] = own.model_copy(update=changed | {"things": tuple(kept), "ignore": regions})
    regions = tuple(each for each in new.ignore if each not in merged(results).ignore)
    values = {name: getattr(new, name) for name in changed}
    results[last] = layers[last].model_copy(
        update=values | {"things": tuple(things), "ignore": regions}
    )
    return [
        Change(state=state, pattern=key, old=layers[key], new=own)
        for key, own in results.items()
        if own != layers[key]
    ]
