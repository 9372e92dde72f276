"""Turn a video of agents, objects and obstacles into per-frame 3D state."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from derender.data.coco import register_detectron2
    from derender.errors import InputError
    from derender.geometry import Box, Camera, box_iou
    from derender.inference.api import infer
    from derender.measures.api import areas_of_interest, compare, find_events, map_gaze, summarize
    from derender.pipeline.derenderer import Derenderer
    from derender.state import Entity, FrameState, VideoState, load_camera, load_state
    from derender.state.folders import load_table
    from derender.synth.render import render
    from derender.synth.script.trial import Script, load_script

__version__ = "0.2.0"
__all__ = [
    "Box",
    "Camera",
    "Derenderer",
    "Entity",
    "FrameState",
    "InputError",
    "Script",
    "VideoState",
    "areas_of_interest",
    "box_iou",
    "compare",
    "find_events",
    "infer",
    "load_camera",
    "load_script",
    "load_state",
    "load_table",
    "map_gaze",
    "register_detectron2",
    "render",
    "summarize",
]
_HOMES = {
    "errors": ("InputError",),
    "geometry": ("Box", "Camera", "box_iou"),
    "state": ("Entity", "FrameState", "VideoState", "load_camera", "load_state"),
    "state.folders": ("load_table",),
    "measures.api": ("areas_of_interest", "compare", "find_events", "map_gaze", "summarize"),
    "pipeline.derenderer": ("Derenderer",),
    "inference.api": ("infer",),
    "data.coco": ("register_detectron2",),
    "synth.render": ("render",),
    "synth.script.trial": ("Script", "load_script"),
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `derender --help` loads neither NumPy nor torch."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"derender.{module}"), name)
    raise AttributeError(f"module 'derender' has no attribute {name!r}")
