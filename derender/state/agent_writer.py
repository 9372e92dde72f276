"""Writing a state as AGENT's state_info.json."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from derender.geometry.rotation import as_tuple
from derender.state.agent_reader import FACES
from derender.state.types import Entity, VideoState


def _named(values: Any, names: str = "xyz") -> dict[str, float]:
    return dict(zip(names, as_tuple(values), strict=True))


def _record(entity: Entity, before: Entity, seconds: float) -> dict[str, Any]:
    box = entity.box
    faces = {"center": entity.center}
    for axis, (low, high) in zip(np.eye(3) / 2, FACES, strict=True):
        faces[low], faces[high] = as_tuple(box.place(-axis)), as_tuple(box.place(axis))
    spin = np.zeros(3)
    if before.rotation != entity.rotation:
        turn = Rotation.from_quat(entity.rotation) * Rotation.from_quat(before.rotation).inv()
        spin = turn.as_rotvec() / seconds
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
    for frame in state.frames:
        record = {
            entity.id: _record(entity, before.get(entity.id, entity), 1 / state.video.fps)
            for entity in frame.entities
        }
        records.append(record | {"camera": camera})
        before = {entity.id: entity for entity in frame.entities}
    return records
