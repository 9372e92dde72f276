"""Derendering with default options, for functions and commands that accept a state or a video."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from derender.pipeline.derenderer import Derenderer
    from derender.state import VideoState


@cache
def _derenderer() -> Derenderer:
    """The import is slow, so callers that are given only states never make it."""
    from derender.pipeline.derenderer import Derenderer

    return Derenderer.load()


def derender_videos(paths: Sequence[Path], warn: Callable[[str], None]) -> list[VideoState]:
    """Derender the videos together, and pass each state's warnings to `warn`.

    Videos whose rooms look the same get one camera, origin and scale.
    """
    states = _derenderer().together(paths, same_camera=None) if paths else []
    for path, state in zip(paths, states, strict=True):
        for warning in state.warnings:
            warn(f"{path}: {warning}")
    return states
