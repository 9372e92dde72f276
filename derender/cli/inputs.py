"""For commands that take either a state or a video."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from derender.cli.console import say

if TYPE_CHECKING:
    from derender.pipeline import Derenderer
    from derender.state import VideoState


def is_state(path: Path) -> bool:
    from derender.state.layout import STATE_NAME

    return path.suffix.lower() == ".json" or (path / STATE_NAME).exists()


@cache
def _derenderer() -> Derenderer:
    from derender.pipeline import Derenderer

    return Derenderer.load()


def derender_video(path: Path) -> VideoState:
    state = _derenderer()(path)
    for warning in state.warnings:
        say(f"warning: {path}: {warning}")
    return state


def derender_videos(paths: Sequence[Path]) -> list[VideoState]:
    return [derender_video(path) for path in paths]
