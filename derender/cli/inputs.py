"""For commands that take either a state or a video."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from derender.cli.console import say

if TYPE_CHECKING:
    from derender.pipeline.derenderer import Derenderer
    from derender.state import VideoState


def is_state(path: Path) -> bool:
    from derender.state.layout import STATE_NAME

    return path.suffix.lower() == ".json" or (path / STATE_NAME).exists()


@cache
def _derenderer() -> Derenderer:
    from derender.pipeline.derenderer import Derenderer

    return Derenderer.load()


def derender_videos(paths: Sequence[Path]) -> list[VideoState]:
    """Those whose rooms look the same get one camera, origin and scale."""
    states = _derenderer().together(paths, same_camera=None) if paths else []
    for path, state in zip(paths, states, strict=True):
        for warning in state.warnings:
            say(f"warning: {path}: {warning}")
    return states


def derender_video(path: Path) -> VideoState:
    return derender_videos([path])[0]
