"""Turn a video of agents, objects and obstacles into per-frame 3D state."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from derender.data.coco import register_detectron2
    from derender.errors import InputError
    from derender.geometry import Box, Camera, box_iou
    from derender.pipeline import Derenderer
    from derender.state import Entity, FrameState, VideoState, load_camera, load_state

__version__ = "0.1.0"
__all__ = [
    "Box",
    "Camera",
    "Derenderer",
    "Entity",
    "FrameState",
    "InputError",
    "VideoState",
    "box_iou",
    "load_camera",
    "load_state",
    "register_detectron2",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `derender --help` loads neither NumPy nor torch."""
    if name in __all__:
        for module in ("errors", "geometry", "state", "data.coco", "pipeline"):
            if hasattr(loaded := importlib.import_module(f"derender.{module}"), name):
                return getattr(loaded, name)
    raise AttributeError(f"module 'derender' has no attribute {name!r}")
