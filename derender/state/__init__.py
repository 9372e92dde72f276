"""The state types and their files."""

from derender.state.load import load_camera, load_state
from derender.state.types import Entity, FrameState, VideoInfo, VideoState

__all__ = ["Entity", "FrameState", "VideoInfo", "VideoState", "load_camera", "load_state"]
