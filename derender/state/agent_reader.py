"""Reading AGENT's state_info.json."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from derender.errors import InputError
from derender.geometry import Box, Camera
from derender.geometry.rotation import (
    Array,
    as_tuple,
    euler_from_matrix,
    matrix_from_euler,
    matrix_from_fixed_angles,
    matrix_from_quaternion,
)
from derender.geometry.shapes import SHAPES
from derender.io.files import validate
from derender.state.agent_format import FACES, NOTES, PARKED, PARKING_REACH, VIDEO_NOTES, is_unitys
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER, nearest_goal_label
from derender.state.layout import FPS
from derender.state.records import Entity, FrameState, VideoInfo
from derender.state.types import VideoState

NO_VISIBILITY = "the file does not record visibility, so every entity is marked visible"

_LABEL_OF_PREFIX = {
    "agent": AGENT,
    "occluder": OCCLUDER,
    "barrier": OBSTACLE,
    "obstacle": OBSTACLE,
    "ramp": OBSTACLE,
    "platform": OBSTACLE,
    "pit": OBSTACLE,
}


def _field(record: Any, key: str) -> Any:
    if not isinstance(record, dict):
        raise ValueError(f"expected an object with '{key}'")
    if key not in record:
        raise ValueError(f"'{key}' is missing")
    return record[key]


def _numbers(record: Any, key: str, names: str = "xyz") -> Array:
    """A vector written either as a list or as an object such as {x, y, z}."""
    value = _field(record, key)
    try:
        vector = np.array([value[n] for n in names] if isinstance(value, dict) else value, float)
    except (KeyError, TypeError, ValueError, OverflowError):
        vector = np.zeros(0)
    if vector.shape != (len(names),) or not (np.abs(vector) < 1e9).all():
        raise ValueError(f"'{key}' must be {len(names)} finite numbers")
    return vector


def _rotation(record: Any) -> Array:
    value = _field(record, "rotation")
    if isinstance(value, list | dict) and len(value) == 4:
        return matrix_from_quaternion(_numbers(record, "rotation", "xyzw"))
    return matrix_from_euler(*_numbers(record, "rotation"))


def _box(record: Any) -> Box:
    if isinstance(record, dict) and "dimension_width" in record:  # The authors' processed form.
        size = [_field(record, f"dimension_{side}") for side in ("width", "height", "depth")]
        angles = _numbers(record, "orientation")
        axes = matrix_from_euler(*angles) if is_unitys(angles) else matrix_from_fixed_angles(angles)
        return Box(_numbers(record, "center"), _numbers({"size": size}, "size"), axes)
    faces = _field(record, "bounding_box")
    spans = np.stack([_numbers(faces, high) - _numbers(faces, low) for low, high in FACES], axis=1)
    # The faces, unlike `rotation`, follow a toppling occluder. Take the rotation nearest to them.
    u, _, vt = np.linalg.svd(spans)
    u[:, 2] *= np.sign(np.linalg.det(u @ vt))
    return Box(_numbers(faces, "center"), np.linalg.norm(spans, axis=0), u @ vt)


def _color(record: dict[str, Any]) -> Array | None:
    if not record.get("color"):
        return None
    value = record["color"]
    rgb = _numbers({"color": value[:3] if isinstance(value, list) else value}, "color", "rgb")
    return np.clip(rgb * 255 if rgb.max() <= 1 else rgb, 0, 255)


def _label(name: str, record: dict[str, Any], color: Array | None) -> int:
    prefix = name.split("_")[0]
    ours = "object_label" in record and "force" in record  # AGENT's has one or the other.
    if prefix in _LABEL_OF_PREFIX and not ours:
        return _LABEL_OF_PREFIX[prefix]
    if "object_label" in record:
        if type(record["object_label"]) is not int:
            raise ValueError("'object_label' must be a whole number")
        return record["object_label"]
    if prefix != "goal":
        raise ValueError("not one of AGENT's entity names")
    if color is None:
        raise ValueError("a goal needs 'color' or 'object_label'")
    return nearest_goal_label(color)


def _entity(name: str, record: Any) -> Entity | None:
    """None while it waits outside the scene."""
    box, color = _box(record), _color(record)
    if np.abs(box.center - PARKED).max() < PARKING_REACH and not record.get("visibility"):
        return None
    rest: dict[str, Any] = {"transparent": record.get("transparent")}
    if color is not None:
        rest["color"] = tuple(round(channel) for channel in color)
    if record.get("velocity") is not None:
        rest["velocity"] = as_tuple(_numbers(record, "velocity"))
    if (shape := record.get("shape", record.get("type"))) in SHAPES:  # AGENT's `type` is the name.
        rest["shape"] = shape
    if record.get("segmentation_color") is not None:
        rgb = _numbers(record, "segmentation_color", "rgb")
        rest["segmentation_color"] = [int(channel) for channel in rgb]
    visible = bool(record.get("visibility", True))
    return Entity.from_box(name, _label(name, record, color), box, visible, **rest)


def _camera(record: Any, source: str) -> tuple[Camera, VideoInfo]:
    width, height = _field(record, "screen_width"), _field(record, "screen_height")
    video = VideoInfo(source=source, width=width, height=height, fps=FPS)
    euler = euler_from_matrix(_rotation(record))
    camera = Camera.from_euler(_numbers(record, "position"), euler, video.size, source="state_info")
    lens = {key: record[key] for key in ("fx", "fy", "cx", "cy") if key in record}
    return Camera.model_validate(camera.model_dump() | lens), video


def _notes(camera: dict[str, Any], video: VideoInfo) -> dict[str, Any]:
    """What a state that was saved in this format keeps of ours."""
    own = camera["video"] if isinstance(camera.get("video"), dict) else {}
    known = video.model_dump() | {key: own[key] for key in VIDEO_NOTES & own.keys()}
    return {key: camera[key] for key in NOTES & camera.keys()} | {"video": known}


def state_from_agent(records: list[Any], path: Path) -> VideoState:
    """Convert a parsed state_info.json. Frame i matches `images_c/img_image-i.png`."""
    if not records:
        raise InputError(path, "the list of frames is empty")
    where = "frame 0: camera"
    try:
        camera, video = _camera(_field(records[0], "camera"), path.name)
        frames = []
        before: dict[str, tuple[Any, Entity | None]] = {}
        for index, record in enumerate(records):
            where = f"frame {index}"
            if not isinstance(record, dict):
                raise ValueError("expected an object from entity names to attributes")
            names = [name for name in record if name != "camera"]
            for name in names:
                where = f"frame {index}: {name}"
                if name not in before or before[name][0] != record[name]:
                    before[name] = record[name], _entity(name, record[name])
            entities = [entity for name in names if (entity := before[name][1])]
            frames.append(FrameState(index=index, time=index / FPS, entities=entities))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(path, f"{where}: {first['loc'][0]}: {first['msg']}") from error
    except ValueError as error:
        raise InputError(path, f"{where}: {error}") from error
    recorded = all("visibility" in record for record, _ in before.values())
    warnings = [] if recorded else [NO_VISIBILITY]
    fields = {"camera": camera, "frames": frames, "warnings": warnings}
    return validate(VideoState, fields | _notes(records[0]["camera"], video), path)
