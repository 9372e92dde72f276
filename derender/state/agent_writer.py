"""Writing a state as AGENT's state_info.json, or in its authors' processed form."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from derender.errors import InputError
from derender.geometry.rotation import (
    as_tuple,
    euler_from_matrix,
    fixed_angles_from_matrix,
    quaternion_from_matrix,
)
from derender.state import labels
from derender.state.agent_format import FACES, NOTES, PARKED, VIDEO_NOTES, is_unitys
from derender.state.padding import has_padding, strip_padding
from derender.state.passes import id_color
from derender.state.records import AnyState, Entity, StateRecord

_FACE_NAMES = ["center", *(name for pair in FACES for name in pair)]
_FACE_POINTS = np.array([(0, 0, 0), *(side * axis for axis in np.eye(3) for side in (-0.5, 0.5))])
_SIDES = ("width", "height", "depth")

Record = dict[str, Any]


def _named(values: Any, names: str = "xyz") -> dict[str, float]:
    return dict(zip(names, as_tuple(values), strict=True))


def _shared_fields(entity: Entity, before: Entity, seconds: float) -> Record:
    spin = np.zeros(3)
    if before.rotation != entity.rotation:
        turn = quaternion_from_matrix(entity.box.world_from_box @ before.box.world_from_box.T)
        spin = turn[:3] * 2 / np.sinc(np.arccos(min(turn[3], 1)) / np.pi) / seconds
    moved = np.subtract(entity.center, before.center)
    return {
        "velocity": entity.velocity or as_tuple(moved / seconds),
        "angular_velocity": as_tuple(spin),
        "force": _named(np.zeros(3)),
        "segmentation_color": getattr(entity, "segmentation_color", None),
        "object_label": entity.label,
        "visibility": entity.visible,
        "shape": entity.shape,
        "transparent": entity.transparent,
    }


def _is_frozen(entity: Entity, two_goals: bool) -> bool:
    """Whether AGENT records its position and rotation once, as {x, y, z}."""
    plain = (
        entity.id.startswith(("goal", "barrier", "obstacle", "ramp")) and "door" not in entity.id
    )
    return entity.label == labels.OCCLUDER or (two_goals and plain)


def _raw_fields(entity: Entity, frozen: Entity | None) -> Record:
    points = (entity.box.place(_FACE_POINTS).round(6) + 0.0).tolist()
    record: Record = {
        "type": entity.id,
        "position": entity.center,
        "rotation": entity.rotation,
        "bounding_box": dict(zip(_FACE_NAMES, points, strict=True)),
    }
    if entity.color is not None:
        # Not rounded: scripts find a goal's label by comparing this with a table.
        record["color"] = dict(zip("rgba", [*(c / 255 for c in entity.color), 1.0], strict=True))
    if frozen:
        euler = euler_from_matrix(frozen.box.world_from_box)
        record |= {"position": _named(frozen.center), "rotation": _named(euler)}
    if entity.label == labels.OCCLUDER:
        record |= zip(_SIDES, entity.size, strict=True)
    elif entity.id.startswith(("barrier", "obstacle")):
        record |= zip((f"obstacle_{side}" for side in _SIDES), entity.size, strict=True)
    elif not labels.is_slab(entity.id):
        record["size"] = _named(entity.size)
    return record


def _processed_fields(entity: Entity, frozen: Entity | None) -> Record:
    axes = entity.box.world_from_box
    angles = euler_from_matrix(axes).round(2) if frozen else None
    if angles is None or not is_unitys(angles):
        angles = fixed_angles_from_matrix(axes)
    sizes = {f"dimension_{side}": value for side, value in zip(_SIDES, entity.size, strict=True)}
    return {"center": entity.center, **sizes, "orientation": _named(angles)}


def agent_records(state: StateRecord, processed: bool = False) -> list[Record]:
    """One record a frame, each with every entity. docs/state.md lists the fields."""
    camera = {
        "position": _named(state.camera.position),
        "rotation": _named(state.camera.euler),
        "screen_width": state.video.width,
        "screen_height": state.video.height,
        **state.camera.model_dump(include={"fx", "fy", "cx", "cy"}),
        **({"provenance": state.provenance} if state.provenance else {}),
    }
    own_fields, records = _processed_fields if processed else _raw_fields, []
    if "camera" in (ids := state.ids):
        raise InputError("camera", "AGENT's files reserve this id; rename the entity")
    two_goals = {"goal_1", "goal_2"} <= set(ids)
    away = {"center": PARKED, "visible": False, "velocity": (0.0, 0.0, 0.0)}
    entrances = {e.id: e for frame in reversed(state.frames) for e in frame.entities}
    parked = {name: entrances[name].model_copy(update=away) for name in ids}
    before: dict[str, Entity] = {}
    first: dict[str, Entity] = {}
    still: dict[int, Record] = {}  # The records of entities that repeat, by identity.
    for row, frame in enumerate(state.frames):
        record = {}
        seconds = max(frame.time - state.frames[row - 1].time, 0) or 1 / state.video.fps
        present = {entity.id: entity for entity in frame.entities}
        for entity in (parked | present).values():
            earlier = before.get(entity.id, entity) if entity.id in present else entity
            if earlier is entity and id(entity) in still:
                record[entity.id] = still[id(entity)]
                continue
            frozen = first.setdefault(entity.id, entity) if _is_frozen(entity, two_goals) else None
            fields = own_fields(entity, frozen)
            fields |= _shared_fields(entity, earlier, seconds)
            record[entity.id] = {key: value for key, value in fields.items() if value is not None}
            if earlier is entity:
                still[id(entity)] = record[entity.id]
        records.append(record | {"camera": camera})
        before = present
    return records


def with_notes(records: list[Record], state: StateRecord) -> list[Record]:
    """The first frame's camera also says where the state came from, and how far to trust it."""
    notes = state.model_dump(include=NOTES, exclude_none=True)
    notes["video"] = state.video.model_dump(include=VIDEO_NOTES, exclude_none=True)
    return [first | {"camera": first["camera"] | notes} for first in records[:1]] + records[1:]


def _updated(state: AnyState, changes: Callable[[Entity], Record]) -> AnyState:
    """Entities that frames share stay shared."""
    distinct = {id(entity): entity for frame in state.frames for entity in frame.entities}
    new = {key: entity.model_copy(update=changes(entity)) for key, entity in distinct.items()}
    return state.with_entities([new[id(e)] for e in frame.entities] for frame in state.frames)


def with_id_colors(state: AnyState) -> AnyState:
    """Each entity gains the `segmentation_color` that id images show it in, if it has none."""
    colors = {name: id_color(number).tolist() for number, name in enumerate(state.ids, 1)}
    return _updated(
        state, lambda e: {"segmentation_color": getattr(e, "segmentation_color", colors[e.id])}
    )


def _base_color(entity: Entity) -> Record:
    if labels.is_slab(entity.id):
        return {"color": None}
    return {"color": labels.base_color(entity.label, entity.color)}


def _with_agent_throughout(state: AnyState) -> AnyState:
    """In frames without the agent it is hidden, where it was last seen or will first be."""
    agents = [next((e for e in f.entities if e.id == "agent"), None) for f in state.frames]
    if (known := next(filter(None, agents), None)) is None:
        return state
    frames = []
    for frame, agent in zip(state.frames, agents, strict=True):
        known = agent or known
        hidden = [] if agent else [known.model_copy(update={"visible": False, "velocity": None})]
        frames.append(hidden + frame.entities)
    return state.with_entities(frames)


def _with_agents_slab_names(state: AnyState) -> AnyState:
    """Older states number a pit's sides from 1, in order of x."""
    places = {e.id: e.center[0] for frame in state.frames for e in frame.entities}
    sides = sorted((name for name in places if name.startswith("pit_side")), key=places.__getitem__)
    two_goals = {"goal_1", "goal_2"} <= places.keys() or any("part" in name for name in sides)
    names = dict(zip(sides, labels.slab_names(len(sides), two_goals), strict=False))
    return _updated(
        state, lambda e: {k: names.get(v, v) for k in ("id", "support") if (v := getattr(e, k))}
    )


def like_the_dataset(state: AnyState) -> AnyState:
    """What scripts for AGENT assume: no padding, an agent throughout, its names and colours."""
    state = strip_padding(state) if has_padding(state) else state
    state = _with_agents_slab_names(_with_agent_throughout(state))
    return with_id_colors(_updated(state, _base_color))
