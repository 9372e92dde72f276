"""What the user does on the page, as a change to one video's hints."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.io.files import validate
from derender.io.hints import Point, VideoHints
from derender.pipeline.hinting import deepest_pixel
from derender.state import VideoState

_SAYINGS = ("name", "role", "shape", "size", "support", "still")
_TRIED = 12  # Frames, in which to look for a pixel of an entity.
_CLEAR = 0.5  # The share of its largest box that an entity must show, to be pointed at there.


class Edit(BaseModel):
    """`frame` is the state's. `set` and `add` take keys of a hint in `values`; null clears one."""

    action: Literal[
        "set", "add", "remove", "merge", "split", "swap", "ignore", "world", "forget", "refit"
    ]
    frame: Annotated[int, Field(ge=0)] = 0
    entity: str = ""
    other: str = ""
    values: dict[str, Any] = {}


class Editor:
    """For the hints that gave `state`."""

    def __init__(self, state: VideoState, hints: VideoHints) -> None:
        self._state, self._start, self._masks = state, state.video.start or 0, cache(state.masks)
        self._hints, self._before = hints.model_dump(exclude_defaults=True), hints.things
        self._things: list[dict[str, Any]] = list(self._hints.get("things", ()))

    def owner(self, hint: Point) -> str | None:
        """The id of the entity that a hint is for."""
        first = min((scene.start for scene in self._state.scenes or ()), default=0)
        frame = first if hint.frame is None else hint.frame - self._start
        if hint.remove or not 0 <= frame < len(self._state.frames):
            return None
        pixel = np.reshape(hint.at or hint.box or (), (-1, 2))
        if hint.name or not len(pixel):
            return hint.name
        (x, y), masks = pixel.mean(axis=0).astype(int), self._masks(frame)
        near = {n: m[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3].sum() for n, m in masks.items()}
        return max((name for name in near if near[name]), key=near.__getitem__, default=None)

    def _own(self, entity: str) -> list[dict[str, Any]]:
        return [each for each in self._things if self.owner(Point(**each)) == entity]

    def _areas(self, entity: str) -> Array:
        """Of its 2D box in each frame."""
        boxes = [
            next(
                (e.box2d or (0, 0, 1, 1) for e in f.entities if e.id == entity and e.visible), None
            )
            for f in self._state.frames
        ]
        return np.array([(b[2] - b[0]) * (b[3] - b[1]) if b else 0 for b in boxes])

    def _pointing(self, entity: str, frames: Iterable[int], when: str = "") -> dict[str, Any]:
        """At the first of some frames in which it shows."""
        areas = self._areas(entity)
        for frame in [n for n in frames if areas[n]][:_TRIED]:
            if (mask := self._masks(frame)[entity]).any():
                return {
                    "at": deepest_pixel(mask).astype(int).tolist(),
                    "frame": self._start + frame,
                }
        raise InputError(entity, f"it is not in view {when or 'in any frame'}")

    def _near(self, entity: str, frame: int) -> dict[str, Any]:
        """In the nearest frame that shows much of it."""
        areas = self._areas(entity)
        clear = np.flatnonzero(areas >= _CLEAR * areas.max()).tolist()
        return self._pointing(entity, sorted(clear, key=lambda each: abs(each - frame)))

    def _held(self, entity: str, frame: int) -> list[dict[str, Any]]:
        """Its hints, of which there is then at least one."""
        if not (own := self._own(entity)):
            self._things += (own := [self._near(entity, frame)])
        return own

    def _rename(self, hints: list[dict[str, Any]], old: str, new: str) -> None:
        for each in hints:
            each["name"] = new
        for each in (each for each in self._things if each.get("support") == old):
            each["support"] = new

    def set(self, edit: Edit) -> None:
        values, own = dict(edit.values), self._held(edit.entity, edit.frame)
        if name := values.pop("name", None):
            if name != edit.entity and name in self._state.ids:
                raise InputError(name, "another thing has that name; merge the two if they are one")
            self._rename(own, edit.entity, name)
        if (base := values.get("support")) in self._state.ids:  # Its id must not pass to another.
            self._rename(self._held(base, edit.frame), base, base)
        if values.get("support") and self._moves(edit.entity):  # That holds in one frame.
            here = self._pointing(edit.entity, [edit.frame], "in this frame")
            own = [each for each in own if each.get("frame") == here["frame"]]
            self._things += [] if own else (own := [here])
        for each in own:
            each |= dict.fromkeys(values)
        own[0] |= values

    def _moves(self, entity: str) -> bool:
        frames = self._state.frames
        return len({e.center for frame in frames for e in frame.entities if e.id == entity}) > 1

    def add(self, edit: Edit) -> None:
        self._things.append(edit.values | {"frame": self._start + edit.frame})

    def remove(self, edit: Edit) -> None:
        """Each of its hints then only says that what is there is no thing."""
        for each in (each for each in self._things if each.get("support") == edit.entity):
            del each["support"]
        for each in self._held(edit.entity, edit.frame):
            each |= dict.fromkeys(_SAYINGS) | {"remove": True}

    def merge(self, edit: Edit) -> None:
        kept, gone = (self._held(name, edit.frame) for name in (edit.entity, edit.other))
        for each in gone:
            each |= dict.fromkeys(("role", "shape", "size", "still"))
        self._rename(kept + gone, edit.other, edit.entity)

    def _cut(self, entity: str, frame: int, later: str) -> list[dict[str, Any]]:
        """Hints on each side of a frame, from which on an entity is called `later`."""
        scenes = self._state.scenes or ()
        whole = range(len(self._state.frames))
        scene = next((range(s.start, s.stop) for s in scenes if s.start <= frame < s.stop), whole)
        before = self._pointing(entity, range(frame - 1, scene.start - 1, -1), "before this frame")
        after = self._pointing(entity, range(frame, scene.stop), "from this frame on")
        ends = [each for each in self._own(entity) if each.get("frame", 0) >= self._start + frame]
        return [before | {"name": entity}, *(each | {"name": later} for each in [after, *ends])]

    def _with_cuts(self, frame: int, names: dict[str, str]) -> None:
        new = [each for old, later in names.items() for each in self._cut(old, frame, later)]
        gone = [
            e for old in names for e in self._own(old) if e.get("frame", 0) >= self._start + frame
        ]
        self._things = [each for each in self._things if each not in gone] + new

    def split(self, edit: Edit) -> None:
        taken = {*self._state.ids, *(each.get("name") for each in self._things)}
        names = (f"{edit.entity[:70]}_{number}" for number in range(2, len(taken) + 3))
        self._with_cuts(edit.frame, {edit.entity: next(n for n in names if n not in taken)})

    def swap(self, edit: Edit) -> None:
        self._with_cuts(edit.frame, {edit.entity: edit.other, edit.other: edit.entity})

    def ignore(self, edit: Edit) -> None:
        self._hints["ignore"] = [*self._hints.get("ignore", ()), edit.values.get("box")]

    def world(self, edit: Edit) -> None:
        self._hints["world"] = edit.values.get("world")

    def forget(self, edit: Edit) -> None:
        """`values` are one hint, as `single_hints` gives it."""
        gone = validate(VideoHints, edit.values, "that hint").model_dump(exclude_defaults=True)
        things, regions = gone.pop("things", ()), gone.pop("ignore", ())
        self._things = [each for each in self._things if each not in things]
        self._hints["ignore"] = [e for e in self._hints.get("ignore", ()) if e not in regions]
        self._hints |= dict.fromkeys(gone)

    def refit(self, _: Edit) -> None:
        """The hints stay as they are, which may be as they were edited by hand."""

    def after(self, edit: Edit) -> VideoHints:
        if edit.frame >= len(self._state.frames):
            raise InputError("frame", f"the video has {len(self._state.frames)}")
        needed = [edit.entity] * (edit.action in ("set", "remove", "split"))
        needed += [edit.entity, edit.other] * (edit.action in ("merge", "swap"))
        if len({*needed} & {*self._state.ids}) < len(needed):
            raise InputError(edit.action, f"choose {len(needed)} of the video's things")
        getattr(self, edit.action)(edit)
        things = [validate(Point, each, "that hint") for each in self._things]
        idle = [each for each in things if each == Point(at=each.at or (0, 0), frame=each.frame)]
        things = [each for each in things if each not in idle or each in self._before]
        return VideoHints() | validate(VideoHints, self._hints | {"things": things}, "hints")


def single_hints(hints: VideoHints) -> list[dict[str, Any]]:
    """Each by itself, as the data of a `VideoHints`."""
    data = hints.model_dump(mode="json", exclude_defaults=True)
    lists = [{key: [each]} for key in ("things", "ignore") for each in data.pop(key, ())]
    return lists + [{key: value} for key, value in data.items()]
