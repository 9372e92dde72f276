"""What an edit did: whether it took effect, and what else changed with it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import scipy

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.geometry.shapes import SHAPES
from derender.geometry.visibility import extent_iou
from derender.review.edits import Edit, role_of, scene_at
from derender.state import Entity, VideoState

_SAMPLED = 24  # Frames in which two states are compared.
_SAME = 0.3  # The mean IoU in the picture from which two entities are one thing.
_KEPT_ID = 0.2  # What an entity's keeping its id adds to that.
_RESCALED, _RESHAPED = 0.02, 0.15  # Noticeable changes: of all lengths, and of one thing's.
_MOST_NAMED = 4


def _extent(entity: Entity, state: VideoState, frame: int) -> Array:
    if entity.box2d:
        return np.array(entity.box2d)
    pixels = state.camera_at(frame).project(entity.box.corners).clip(0, state.video.size)
    return np.append(pixels.min(axis=0), pixels.max(axis=0))


class _Sample:
    """The entities of a state in some frames of its video."""

    def __init__(self, state: VideoState, frames: list[int]) -> None:
        rows = np.subtract(frames, state.video.start or 0).clip(0, len(state.frames) - 1).tolist()
        self._eye = state.camera_at(rows[0]).position
        self.frames = [{e.id: e for e in state.frames[row].entities} for row in rows]
        self.first = {name: e for frame in self.frames[::-1] for name, e in frame.items()}
        self.ids = list(self.first)
        self.extents = np.zeros((len(rows), len(self.ids), 4))
        for own, row, frame in zip(self.extents, rows, self.frames, strict=True):
            for name, entity in frame.items():
                own[self.ids.index(name)] = _extent(entity, state, row) * entity.visible

    def overlaps(self, box: Array) -> dict[str, float]:
        """Of each entity with a box, in the first of its frames."""
        return dict(zip(self.ids, extent_iou(self.extents[0], box[None])[:, 0], strict=True))

    def layout(self, name: str, frames: list[int]) -> Array:
        """For each of those frames, its place from the camera, and its lengths in order."""
        entities = [self.frames[number][name] for number in frames]
        return np.array([[np.subtract(e.center, self._eye), sorted(e.size)] for e in entities])


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more} more" * (more > 0)


class Effect:
    """Of an edit on the scene in which it was made. `after` may be of the whole video."""

    def __init__(self, edit: Edit, before: VideoState, after: VideoState) -> None:
        scene, start = scene_at(before, edit.frame), before.video.start or 0
        firsts = {e.id: n for n in scene[::-1] for e in before.frames[n].entities if e.visible}
        rows = [edit.frame, *scene[:: len(scene) // _SAMPLED + 1], scene[-1], *firsts.values()]
        frames = [start + row for row in dict.fromkeys(rows)]
        self._edit, self._old, self._new = edit, _Sample(before, frames), _Sample(after, frames)

    @cached_property
    def _heirs(self) -> dict[str, str]:
        """For each id before the edit, that of the same thing in the picture after it."""
        old, new = self._old, self._new
        shown = [(each.extents[..., 2] > each.extents[..., 0]) for each in (old, new)]
        counts = (shown[0][:, :, None] | shown[1][:, None]).sum(axis=0).clip(1)
        merits = sum(map(extent_iou, old.extents, new.extents)) / counts
        same_id = np.equal.outer(np.array(old.ids, object), np.array(new.ids, object))
        merits = merits + _KEPT_ID * same_id
        pairs = zip(*scipy.optimize.linear_sum_assignment(merits, maximize=True), strict=True)
        heirs = {old.ids[a]: new.ids[b] for a, b in pairs if merits[a, b] > _SAME or same_id[a, b]}
        if self._edit.action in ("swap", "split", "merge", "extend"):  # These follow their names.
            heirs = {a: b for a, b in heirs.items() if not {a, b} & self._subjects}
            heirs |= {name: name for name in self._subjects if name in new.ids}
        return heirs

    @property
    def _subjects(self) -> set[str]:
        return {self._edit.entity, self._edit.other} - {""}

    @property
    def _added(self) -> list[str]:
        return [name for name in self._new.ids if name not in self._heirs.values()]

    @cached_property
    def subject(self) -> str | None:
        """The id that the edited or added thing has now."""
        edit = self._edit
        if edit.action == "add":
            overlaps = self._new.overlaps(np.array(edit.values["box"], float))
            boxed = [
                name for name in overlaps if overlaps[name] > _SAME * (name not in self._added)
            ]
            return max(boxed, key=overlaps.__getitem__, default=None)
        if edit.action == "split":
            return next((name for name in self._added if name.startswith(edit.entity[:70])), None)
        heir = edit.values.get("name") or self._heirs.get(edit.entity)
        if edit.action == "set" and not heir:  # A new shape may be several boxes.
            return next(iter(self._added), None)
        return heir if heir in self._new.ids else None

    def _unmet(self) -> Iterator[str]:
        """What was asked for and is not so."""
        edit, name, now = self._edit, self.subject, self._new.frames[0]
        if edit.action == "remove" and name:
            yield f"it is still there, as {name}"
        if not name:
            if edit.action in ("set", "add", "extend", "merge", "split", "swap"):
                yield "the new fit has no such thing"
            return
        entity, values = now.get(name) or self._new.first[name], edit.values
        if edit.action in ("add", "extend") and self._new.frames == self._old.frames:
            yield f"{name} is there already, and the box changes nothing"
        if edit.action == "merge" and edit.other in self._new.ids:
            yield f"{edit.other} is still a separate thing"
        other = self._old.frames[0].get(edit.other) if edit.action == "swap" else None
        if other and other.box2d and self._new.overlaps(np.array(other.box2d))[name] < _SAME:
            yield f"{name} does not take the place of {edit.other}"
        if edit.action == "extend" and self._new.overlaps(np.array(values["box"]))[name] < _SAME:
            yield f"{name} was not found in that box"
        if values.get("role") not in (None, role_of(entity)):
            yield f"its role is still {role_of(entity)}"
        if values.get("shape") in SHAPES and entity.shape != values["shape"]:
            yield f"its shape is still {entity.shape or 'other'}"
        if values.get("support") and name in now and entity.support != values["support"]:
            yield f"its support is still {entity.support or 'unknown'}"

    def check(self) -> None:
        if cause := next(self._unmet(), None):
            raise InputError(self._edit.entity or "that box", cause)

    @property
    def _others(self) -> dict[str, str]:
        return {
            a: b for a, b in self._heirs.items() if a not in self._subjects and b != self.subject
        }

    @property
    def renumbered(self) -> dict[str, str]:
        """By their new ids, the old ids of things that the edit was not about."""
        if self._edit.action in ("forget", "refit", "world"):
            return {}
        return {
            new: old
            for old, new in self._others.items()
            if old != new and role_of(self._old.first[old]) == role_of(self._new.first[new])
        }

    def _layouts(self, old: str, new: str) -> tuple[Array, Array]:
        both = zip(self._old.frames, self._new.frames, strict=True)
        frames = [number for number, (a, b) in enumerate(both) if old in a and new in b]
        return self._old.layout(old, frames), self._new.layout(new, frames)

    def side_effects(self) -> Iterator[str]:
        """In words, what changed besides the things that the edit was about."""
        others = self._others
        layouts = {b: self._layouts(a, b) for a, b in (others or self._heirs).items()}
        layouts = {name: pair for name, pair in layouts.items() if len(pair[0])}
        ratios = [np.median(b[:, 1, 2] / a[:, 1, 2].clip(1e-6)) for a, b in layouts.values()]
        scale = float(np.median(ratios)) if ratios else 1.0
        if abs(scale - 1) > _RESCALED and (others or "size" in self._edit.values):
            yield f"all lengths are now {scale:.3g} times what they were"
        if gone := [n for n in self._old.ids if n not in self._heirs and n not in self._subjects]:
            yield f"gone: {_listed(gone)}"
        if added := [name for name in self._added if name != self.subject]:
            yield f"new: {_listed(added)}"
        if renamed := [f"{old} is now {new}" for old, new in others.items() if old != new]:
            yield _listed(renamed)
        changed = [
            name
            for name, (a, b) in layouts.items()
            if name in others.values()
            if np.abs(b - scale * a).max() > _RESHAPED * b[:, 1].max()
        ]
        changed += [
            new
            for old, new in others.items()
            if old == new and role_of(self._old.first[old]) != role_of(self._new.first[new])
        ]
        if changed:
            yield f"also changed: {_listed([*dict.fromkeys(changed)])}"
