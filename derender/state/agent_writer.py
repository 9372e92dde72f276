"""Writing a state as AGENT's state_info.json, or in its authors' processed form."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from derender.geometry.rotation import as_tuple, euler_from_matrix, quaternion_from_matrix
from derender.state import labels
from derender.state.agent_reader import FACES
from derender.state.padding import has_padding, strip_padding
from derender.state.passes import id_color
from derender.state.types import Entity, VideoState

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


def _raw_fields(entity: Entity, first: Entity) -> Record:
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
    if entity.label == labels.OCCLUDER:
        euler = euler_from_matrix(first.box.world_from_box)
        record |= {"position": _named(first.center), "rotation": _named(euler)}
        record |= zip(_SIDES, entity.size, strict=True)
    elif entity.id.startswith(("barrier", "obstacle")):
        record |= zip((f"obstacle_{side}" for side in _SIDES), entity.size, strict=True)
    elif not labels.is_slab(entity.id):
        record["size"] = _named(entity.size)
    return record


def _processed_fields(entity: Entity, _: Entity) -> Record:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # At gimbal lock any solution will do.
        angles = Rotation.from_quat(entity.rotation).as_euler("xyz", degrees=True)
    sizes = {f"dimension_{side}": value for side, value in zip(_SIDES, entity.size, strict=True)}
    return {"center": entity.center, **sizes, "orientation": _named(angles)}


def agent_records(state: VideoState, processed: bool = False) -> list[Record]:
    """One record a frame. docs/state.md lists the fields."""
    camera = {
        "position": _named(state.camera.position),
        "rotation": _named(state.camera.euler),
        "screen_width": state.video.width,
        "screen_height": state.video.height,
        **state.camera.model_dump(include={"fx", "fy", "cx", "cy"}),
        **({"provenance": state.provenance} if state.provenance else {}),
    }
    own_fields, records = _processed_fields if processed else _raw_fields, []
    before: dict[str, Entity] = {}
    first: dict[str, Entity] = {}
    still: dict[int, Record] = {}  # The records of entities that repeat, by identity.
    for row, frame in enumerate(state.frames):
        record = {}
        seconds = max(frame.time - state.frames[row - 1].time, 0) or 1 / state.video.fps
        for entity in frame.entities:
            earlier = before.get(entity.id, entity)
            if earlier is entity and id(entity) in still:
                record[entity.id] = still[id(entity)]
                continue
            fields = own_fields(entity, first.setdefault(entity.id, entity))
            fields |= _shared_fields(entity, earlier, seconds)
            record[entity.id] = {key: value for key, value in fields.items() if value is not None}
            if earlier is entity:
                still[id(entity)] = record[entity.id]
        records.append(record | {"camera": camera})
        before = {entity.id: entity for entity in frame.entities}
    return records


def _updated(state: VideoState, changes: Callable[[Entity], Record]) -> VideoState:
    """Entities that frames share stay shared."""
    distinct = {id(entity): entity for frame in state.frames for entity in frame.entities}
    new = {key: entity.model_copy(update=changes(entity)) for key, entity in distinct.items()}
    return state.with_entities([new[id(e)] for e in frame.entities] for frame in state.frames)


def with_id_colors(state: VideoState) -> VideoState:
    """Each entity gains the `segmentation_color` that id images show it in, if it has none."""
    colors = {name: id_color(number).tolist() for number, name in enumerate(state.ids, 1)}
    return _updated(
        state, lambda e: {"segmentation_color": getattr(e, "segmentation_color", colors[e.id])}
    )


def _base_color(entity: Entity) -> Record:
    if labels.is_slab(entity.id):
        return {"color": None}
    return {"color": labels.base_color(entity.label, entity.color)}


def _with_agent_throughout(state: VideoState) -> VideoState:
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


def like_the_dataset(state: VideoState) -> VideoState:
    """What scripts for AGENT assume: no padding, an agent in each frame, and its own colours."""
    state = strip_padding(state) if has_padding(state) else state
    return with_id_colors(_updated(_with_agent_throughout(state), _base_color))
