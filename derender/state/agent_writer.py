"""Writing a state as AGENT's state_info.json."""

from __future__ import annotations

from typing import Any

import numpy as np

from derender.geometry.rotation import as_tuple, quaternion_from_matrix
from derender.state.agent_reader import FACES
from derender.state.types import Entity, VideoState

_FACE_NAMES = ["center", *(name for pair in FACES for name in pair)]
_FACE_POINTS = np.array([(0, 0, 0), *(side * axis for axis in np.eye(3) for side in (-0.5, 0.5))])


def _named(values: Any, names: str = "xyz") -> dict[str, float]:
    return dict(zip(names, as_tuple(values), strict=True))


def _record(entity: Entity, before: Entity, seconds: float) -> dict[str, Any]:
    box = entity.box
    faces = dict(zip(_FACE_NAMES, (box.place(_FACE_POINTS).round(6) + 0.0).tolist(), strict=True))
    spin = np.zeros(3)
    if before.rotation != entity.rotation:
        turn = quaternion_from_matrix(box.world_from_box @ before.box.world_from_box.T)
        spin = turn[:3] * 2 / np.sinc(np.arccos(min(turn[3], 1)) / np.pi) / seconds
    record: dict[str, Any] = {
        "type": entity.shape or "cube",
        "position": entity.center,
        "rotation": entity.rotation,
        "velocity": entity.velocity or as_tuple((box.center - before.center) / seconds),
        "angular_velocity": as_tuple(spin),
        "force": _named(np.zeros(3)),
        "segmentation_color": getattr(entity, "segmentation_color", None),
        "bounding_box": faces,
        "object_label": entity.label,
        "visibility": entity.visible,
        "transparent": entity.transparent,
    }
    if entity.color is not None:
        record["color"] = _named(np.append(np.array(entity.color) / 255, 1), "rgba")
    return {key: value for key, value in record.items() if value is not None}


def agent_records(state: VideoState) -> list[dict[str, Any]]:
    """One record a frame, with AGENT's fields; `force` is zero, since states have no dynamics.

    `object_label`, `visibility`, `transparent` and the camera's lens are additions to them.
    """
    camera = {
        "position": _named(state.camera.position),
        "rotation": _named(state.camera.euler),
        "screen_width": state.video.width,
        "screen_height": state.video.height,
        **state.camera.model_dump(include={"fx", "fy", "cx", "cy"}),
    }
    records = []
    before: dict[str, Entity] = {}
    still: dict[int, dict[str, Any]] = {}  # The records of entities that repeat, by identity.
    for frame in state.frames:
        record = {}
        for entity in frame.entities:
            earlier = before.get(entity.id, entity)
            known = still.get(id(entity)) if earlier is entity else None
            record[entity.id] = known or _record(entity, earlier, 1 / state.video.fps)
            if earlier is entity:
                still[id(entity)] = record[entity.id]
        records.append(record | {"camera": camera})
        before = {entity.id: entity for entity in frame.entities}
    return records
