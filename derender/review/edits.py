"""What the user does on the page, as a change to one video's hints."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.geometry.visibility import extent_iou
from derender.io.files import validate
from derender.io.hints import Point, VideoHints
from derender.pipeline.hinting import deepest_pixel
from derender.state import Entity, VideoState
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER

Hint = dict[str, Any]  # The data of a `Point`.

_ROLES = {AGENT: "agent", OBSTACLE: "obstacle", OCCLUDER: "screen"}
_SAYINGS = ("role", "shape", "size", "support", "until", "still")
_TRIED = 12  # Frames, in which to look for a pixel of an entity.
_BOXED = 0.4  # The IoU from which a hint's box is round an entity.
_CLEAR = 0.5  # The share of its largest box that an entity must show, to be pointed at there.


class Edit(BaseModel):
    """`values` are keys of a hint, of which null clears one. Frames are the state's."""

    action: Literal[
        "set",
        "add",
        "extend",
        "remove",
        "merge",
        "split",
        "swap",
        "ignore",
        "world",
        "forget",
        "refit",
    ]
    frame: Annotated[int, Field(ge=0)] = 0
    entity: str = ""
    other: str = ""
    values: dict[str, Any] = {}


def role_of(entity: Entity) -> str:
    return _ROLES.get(entity.label, "object")


def scene_at(state: VideoState, frame: int) -> range:
    """The frames of the scene that has this one, or else of the nearest."""
    scenes = [range(each.start, each.stop) for each in state.scenes or ()]
    nearest = min(scenes, key=lambda own: max(own.start - frame, frame - own[-1]), default=None)
    return nearest or range(len(state.frames))


def _metres(text: object) -> float:
    """As it is typed, with a decimal point or a decimal comma."""
    try:
        return float(str(text).replace(",", ".").strip().removesuffix("m"))
    except ValueError:
        raise InputError("size", f"{text!r} is not a length; give metres, such as 0.3") from None


def _is_within(hint: Hint, region: list[float]) -> bool:
    pixels = np.reshape(hint.get("at") or hint.get("box") or (), (-1, 2))
    return bool(
        len(pixels) and ((region[:2] <= pixels.mean(0)) & (pixels.mean(0) < region[2:])).all()
    )


class Editor:
    """For the hints that gave `state`. An id stands for one thing within one scene."""

    def __init__(self, state: VideoState, hints: VideoHints) -> None:
        self._state, self._start, self._masks = state, state.video.start or 0, cache(state.masks)
        self._hints, self._before = hints.model_dump(exclude_defaults=True), hints.things
        self._things: list[Hint] = list(self._hints.get("things", ()))
        self._scene = range(len(state.frames))

    def _frame_of(self, hint: Hint) -> int:
        first = scene_at(self._state, 0).start if (self._state.video.scene or 1) == 1 else -1
        return first if hint.get("frame") is None else int(hint["frame"]) - self._start

    def _keeps_id(self, entity: Entity) -> bool:
        """Whether hints with its id mean it, and not a thing that gave the id up."""
        return not any(
            each.remove
            or each.role not in (None, role_of(entity))
            or each.name not in (None, each.id)
            for each in self._before
            if each.id == entity.id
        )

    def owner(self, hint: Hint) -> str | None:
        """The id of the entity that a hint is for."""
        if hint.get("remove") or not 0 <= (frame := self._frame_of(hint)) < len(self._state.frames):
            return None
        if hint.get("name"):
            return str(hint["name"])
        entities = self._state.frames[frame].entities
        if any(each.id == hint.get("id") and self._keeps_id(each) for each in entities):
            return str(hint["id"])
        shown = [each for each in entities if each.box2d]
        if hint.get("box") and shown:
            boxes = np.array([each.box2d for each in shown])
            if (overlaps := extent_iou(np.array([hint["box"]]), boxes)[0]).max() > _BOXED:
                return shown[int(overlaps.argmax())].id
        if not len(pixel := np.reshape(hint.get("at") or hint.get("box") or (), (-1, 2))):
            return None
        (x, y), masks = pixel.mean(axis=0).astype(int), self._masks(frame)
        near = {n: m[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3].sum() for n, m in masks.items()}
        return max((name for name in near if near[name]), key=near.__getitem__, default=None)

    def _own(self, entity: str, everywhere: bool = False) -> list[Hint]:
        """Its hints in this scene; or `everywhere`, as a name that is given holds in all."""
        return [
            each
            for each in self._things
            if self._frame_of(each) in self._scene or (everywhere and each.get("name"))
            if self.owner(each) == entity
        ]

    def _areas(self, entity: str) -> Array:
        """Of its 2D box in each frame, and 0 in other scenes."""
        areas = np.zeros(len(self._state.frames))
        for number in self._scene:
            for each in self._state.frames[number].entities:
                if each.id == entity and each.visible:
                    left, top, right, bottom = each.box2d or (0, 0, 1, 1)
                    areas[number] = (right - left) * (bottom - top)
        return areas

    def _pointing(self, entity: str, frames: Iterable[int], when: str) -> Hint:
        """A hint that means it, in the first of some frames in which it shows."""
        areas, own = self._areas(entity), self._own(entity)
        shown = [number for number in frames if areas[number]][:_TRIED]
        if not shown:
            raise InputError(entity, f"it is not in view {when}")
        frame = next((number for number in shown if self._masks(number)[entity].any()), shown[0])
        if (mask := self._masks(frame)[entity]).any():
            pixel = deepest_pixel(mask)
        else:  # Other boxes cover it, though the things in them do not.
            (it,) = (each for each in self._state.frames[frame].entities if each.id == entity)
            middle = self._state.camera_at(frame).project(it.box.center)
            pixel = np.reshape(it.box2d or middle, (-1, 2)).mean(axis=0)
        nearest = min(own, key=lambda each: abs(self._frame_of(each) - frame), default={})
        hint = {"at": pixel.astype(int).tolist(), "frame": self._start + frame}
        name = entity if any(each.get("name") for each in own) else None
        return hint | {"id": nearest.get("id") or entity, "name": name}

    def _near(self, entity: str, frame: int) -> Hint:
        """In the nearest frame that shows much of it."""
        areas = self._areas(entity)
        clear = np.flatnonzero(areas >= _CLEAR * areas.max()).tolist()
        frames = sorted(clear, key=lambda each: abs(each - frame))
        return self._pointing(entity, frames, "in this scene")

    def _name(self, names: Mapping[str, str], frame: int) -> None:
        """Give things new names, or the ones that they have, which then stay theirs."""
        owned = {old: self._own(old, everywhere=True) for old in names}
        for old, own in owned.items():
            if not any(self._frame_of(each) in self._scene for each in own):
                own.append(self._near(old, frame))
                self._things.append(own[-1])
        for old, own in owned.items():
            for each in own:
                each["name"] = names[old]
        for each in (each for each in self._things if each.get("support") in names):
            each["support"] = names[each["support"]]

    def _free_name(self, stem: str) -> str:
        taken = {*self._state.ids, *(each.get("name") for each in self._things)}
        names = (f"{stem[:70]}_{number}" for number in itertools.count(2))
        return next(name for name in names if name not in taken)

    def _set_name(self, edit: Edit, name: str) -> None:
        if name.casefold() in ("floor", "air"):
            raise InputError(name, "that word is reserved for supports; choose another name")
        if name != edit.entity and name in self._state.ids:
            raise InputError(
                name, "another thing has that name; merge the two if they are the same thing"
            )
        self._name({edit.entity: name}, edit.frame)

    def _moves(self, entity: str) -> bool:
        frames = self._state.frames[self._scene.start : self._scene.stop]
        return len({e.center for frame in frames for e in frame.entities if e.id == entity}) > 1

    def set(self, edit: Edit) -> None:
        """One new hint says it, and earlier hints no longer say otherwise."""
        values, own = dict(edit.values), self._own(edit.entity, everywhere="role" in edit.values)
        name, until = values.pop("name", None), values.pop("until", None)
        hint = self._near(edit.entity, edit.frame)
        if isinstance(size := values.get("size"), dict):
            values["size"] = {key: _metres(each) for key, each in size.items()}
        if values.get("support") and self._moves(edit.entity):  # That holds for a while.
            last = edit.frame if until is None else until
            if last not in range(edit.frame, self._scene.stop):
                span = f"{edit.frame} to {self._scene[-1]}"
                raise InputError("until", f"give a later frame of this scene: {span}")
            frames = range(edit.frame, last + 1)
            hint = self._pointing(edit.entity, frames, "then")
            hint["until"] = None if until is None else self._start + until
            own = [each for each in own if self._frame_of(each) in frames]
        for each in own:
            each |= dict.fromkeys([*values, *["until"] * ("support" in values)])
        if any(value is not None for value in values.values()):
            self._things.append(hint | values)
        if name:
            self._set_name(edit, name)

    def _box(self, edit: Edit) -> Hint:
        """It takes back the ignoring of a region that it lies in."""
        hint = validate(Point, edit.values | {"frame": self._start + edit.frame}, "that box")
        data, regions = hint.model_dump(exclude_defaults=True), self._hints.get("ignore", ())
        self._hints["ignore"] = [each for each in regions if not _is_within(data, each)]
        return data

    def add(self, edit: Edit) -> None:
        self._things.append(self._box(edit))

    def extend(self, edit: Edit) -> None:
        """It is named in the first frame that shows it, or if that is this one, in the last."""
        first = self._frame_of(self._near(edit.entity, self._scene.start))
        self._name({edit.entity: edit.entity}, self._scene[-1] if first == edit.frame else first)
        self._things.append(self._box(edit) | {"name": edit.entity})

    def remove(self, edit: Edit) -> None:
        """Its hints then only say which thing it is, and give up its name."""
        own, last = self._own(edit.entity), self._near(edit.entity, edit.frame) | {"remove": True}
        for each in (each for each in self._things if each.get("support") == edit.entity):
            each |= {"support": None, "until": None}
        name = self._free_name("removed") if last["name"] else None
        for each in own:
            each |= dict.fromkeys(_SAYINGS) | {"name": name}
        self._things.append(last | {"name": name})

    def merge(self, edit: Edit) -> None:
        for each in self._own(edit.other):
            each |= dict.fromkeys(("role", "shape", "size", "still"))
        known = len(self._things)
        self._name({edit.entity: edit.entity, edit.other: edit.entity}, edit.frame)
        for each in self._things[known:]:
            each["note"] = f"{edit.other} is merged into {edit.entity}"

    def _cut(self, frame: int, names: dict[str, str], note: str) -> None:
        """From a frame on, each of some things has another name."""
        earlier, later = range(frame - 1, self._scene.start - 1, -1), range(frame, self._scene.stop)
        hints, renamed = [], []
        for old, new in names.items():
            hints.append(self._pointing(old, earlier, "before this frame") | {"name": old})
            hints.append(self._pointing(old, later, "from this frame on") | {"name": new})
            renamed += [(e, new if self._frame_of(e) >= frame else old) for e in self._own(old)]
        for each, name in renamed:
            each["name"] = name
        self._things += [each | {"note": f"{note} frame {frame}"} for each in hints]

    def split(self, edit: Edit) -> None:
        name = self._free_name(edit.entity)
        self._cut(edit.frame, {edit.entity: name}, f"{edit.entity} is {name} from")

    def swap(self, edit: Edit) -> None:
        names = {edit.entity: edit.other, edit.other: edit.entity}
        self._cut(edit.frame, names, f"{edit.entity} and {edit.other} swap at")

    def ignore(self, edit: Edit) -> None:
        """It takes the place of the hints for things in it."""
        (region,) = validate(VideoHints, {"ignore": [edit.values.get("box")]}, "that region").ignore
        self._things = [each for each in self._things if not _is_within(each, [*region])]
        self._hints["ignore"] = [*self._hints.get("ignore", ()), region]

    def world(self, edit: Edit) -> None:
        self._hints["world"] = edit.values.get("world")

    def forget(self, edit: Edit) -> None:
        """`values` are the hints of one line of the page's list."""
        gone = validate(VideoHints, edit.values, "that hint").model_dump(exclude_defaults=True)
        things, regions = gone.pop("things", ()), gone.pop("ignore", ())
        self._things = [each for each in self._things if each not in things]
        self._hints["ignore"] = [e for e in self._hints.get("ignore", ()) if e not in regions]
        self._hints |= dict.fromkeys(gone)

    def refit(self, _: Edit) -> None:
        """The hints stay as they are, which may be as they were edited by hand."""

    def _result(self) -> VideoHints:
        """Without the hints that have come to say nothing, or that a later one repeats."""
        things = [validate(Point, each, "that hint") for each in self._things]
        things = [*dict.fromkeys(things[::-1])][::-1]
        idle = [e for e in things if e == Point(at=e.at or (0, 0), frame=e.frame, id=e.id)]
        things = [each for each in things if each not in idle or each in self._before]
        return VideoHints() | validate(VideoHints, self._hints | {"things": things}, "hints")

    def after(self, edit: Edit) -> VideoHints:
        if edit.frame >= len(self._state.frames):
            raise InputError("frame", f"the video has {len(self._state.frames)}")
        needed = [edit.entity] * (edit.action in ("set", "extend", "remove", "split"))
        needed += [edit.entity, edit.other] * (edit.action in ("merge", "swap"))
        if len({*needed} & {*self._state.ids}) < len(needed):
            raise InputError(edit.action, f"choose {len(needed)} of the video's things")
        self._scene = scene_at(self._state, edit.frame)
        getattr(self, edit.action)(edit)
        return self._result()

    def with_names(self, names: Mapping[str, str], frame: int) -> VideoHints:
        """The hints, and others that rename some things of that frame's scene."""
        self._scene = scene_at(self._state, frame)
        self._name(names, frame)
        return self._result()
