"""The state types and their files."""

from derender.state.load import load_camera, load_state
from derender.state.records import Entity, FrameState, VideoInfo
from derender.state.types import VideoState

__all__ = ["Entity", "FrameState", "VideoInfo", "VideoState", "load_camera", "load_state"]
