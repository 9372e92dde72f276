"""Opening state and camera files."""

from __future__ import annotations

from pathlib import Path

from derender.errors import InputError
from derender.files import read_json, validate
from derender.geometry import Camera
from derender.geometry.camera import PartialCamera
from derender.state.agent_reader import state_from_agent
from derender.state.layout import STATE_NAME
from derender.state.records import FORMAT, VERSION
from derender.state.types import VideoState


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


def load_camera(path: str | Path) -> Camera | PartialCamera:
    """Read a state's `camera` object, alone or inside the file that holds it.

    With only some of the fields it is a `PartialCamera`, and derendering estimates the rest.
    """
    data = read_json(Path(path))
    if isinstance(data, dict) and "camera" in data:
        data = data["camera"]
    if isinstance(data, dict) and (unknown := sorted(set(data) - set(Camera.model_fields))):
        raise InputError(path, f"{unknown[0]}: unknown key")
    given = validate(PartialCamera, data, path)
    if not given.given:
        raise InputError(path, "it gives none of a camera's fields")
    camera = given.whole()
    return camera.model_copy(update={"source": given.source}) if camera else given
