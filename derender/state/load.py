"""Opening state and camera files."""

from __future__ import annotations

from pathlib import Path

from derender.errors import InputError
from derender.files import read_json, validate
from derender.geometry import Camera
from derender.state.agent_reader import state_from_agent
from derender.state.layout import STATE_NAME
from derender.state.types import FORMAT, VERSION, VideoState


def load_state(path: str | Path) -> VideoState:
    """Read one of our state files, AGENT's state_info.json, or the folder that holds one."""
    path = Path(path)
    if path.is_dir():
        path /= STATE_NAME
    data = read_json(path)
    if isinstance(data, list):
        return state_from_agent(data, path)
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(path, f'not a state: expected "format": "{FORMAT}" or a list of frames')
    if data.get("version") != VERSION:
        raise InputError(path, f"state version {data.get('version')!r}; this reads {VERSION}")
    return validate(VideoState, data, path)


def load_camera(path: str | Path) -> Camera:
    """Read a state's `camera` object, alone or inside the file that holds it."""
    data = read_json(Path(path))
    if isinstance(data, dict) and "camera" in data:
        data = data["camera"]
    if isinstance(data, dict) and (unknown := sorted(set(data) - set(Camera.model_fields))):
        raise InputError(path, f"{unknown[0]}: unknown key")
    return validate(Camera, data, path)
