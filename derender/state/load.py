"""Opening state and camera files."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from jiter import from_json

from derender.errors import InputError
from derender.geometry import Camera
from derender.geometry.camera import PartialCamera
from derender.io.files import (
    MAX_SETTINGS_MIB,
    MAX_STATE_MIB,
    parse_json,
    read_json,
    read_text,
    validate,
)
from derender.state.agent_reader import state_from_agent
from derender.state.layout import STATE_NAME
from derender.state.records import FORMAT, VERSION, VideoInfo
from derender.state.types import FileFormat, VideoState

_PEEKED_BYTES = 1 << 16


class Header(NamedTuple):
    """What a state file says of itself."""

    state: VideoState  # It has no frames.
    frame_count: int


class NotAState(InputError):
    """The file is JSON of another kind."""


def _state_of(data: Any, path: Path) -> VideoState:
    if isinstance(data, list):
        try:
            return state_from_agent(data, path)
        except InputError as error:
            if data and isinstance(data[0], dict) and {"camera", "agent"} & data[0].keys():
                raise
            raise NotAState(path, error.cause) from error
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise NotAState(path, f'not a state: expected "format": "{FORMAT}" or a list of frames')
    if data.get("version") != VERSION:
        raise InputError(
            path, f"state version {data.get('version')!r}; this release reads version {VERSION}"
        )
    return validate(VideoState, data, path)


def load_state(path: str | Path) -> VideoState:
    """Read one of our state files, AGENT's state_info.json, or the folder that holds one."""
    path = Path(path)
    if path.is_dir():
        path /= STATE_NAME
    return _state_of(read_json(path, MAX_STATE_MIB), path)


def load_header(path: Path) -> Header:
    """Quicker than `load_state`, since the frames are only counted."""
    data = read_json(path, MAX_STATE_MIB)
    if isinstance(data, list):
        return Header(_state_of(data[:1], path).model_copy(update={"frames": []}), len(data))
    if isinstance(data, dict) and isinstance(frames := data.get("frames"), list):
        return Header(_state_of(data | {"frames": []}, path), len(frames))
    return Header(_state_of(data, path), 0)


def peek_video(path: Path) -> VideoInfo | None:
    """What a state says of its video, usually from the file's start. None if it is no state."""
    try:
        with path.open("rb") as stream:
            start = from_json(stream.read(_PEEKED_BYTES), partial_mode=True)
        if isinstance(start, list) and len(start) > 1:
            return _state_of(start[:1], path).video
        if isinstance(start, dict) and start.get("format") != FORMAT:
            return None
        if isinstance(start, dict) and "camera" in start:
            return VideoInfo.model_validate(start.get("video"))
        return load_header(path).state.video
    except (ValueError, OSError):
        return None


def format_of(path: Path) -> FileFormat:
    """That in which `derender video` wrote a state."""
    with path.open("rb") as stream:
        start = stream.read(_PEEKED_BYTES)
    if not start.startswith(b"["):
        return "state"
    return "processed" if b'"dimension_width"' in start else "agent"


def load_camera(path: str | Path) -> Camera | PartialCamera:
    """Read a state's `camera` object, alone or inside the file that holds it.

    With only some of the fields it is a `PartialCamera`, and derendering estimates the rest.
    """
    text = read_text(Path(path), MAX_STATE_MIB)
    if len(text) > MAX_SETTINGS_MIB << 20 and f'"{FORMAT}"' not in text:
        raise InputError(path, f"larger than the limit of {MAX_SETTINGS_MIB} MiB, and not a state")
    data = parse_json(text, Path(path))
    if isinstance(data, dict) and "camera" in data:
        data = data["camera"]
    if isinstance(data, dict) and (unknown := sorted(set(data) - set(Camera.model_fields))):
        raise InputError(path, f"{unknown[0]}: unknown key")
    given = validate(PartialCamera, data, path)
    if not given.given:
        raise InputError(path, "it gives none of a camera's fields")
    camera = given.whole()
    return camera.model_copy(update={"source": given.source}) if camera else given
