"""The files that `derender video` can write beside a state."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from derender.io.atomic import atomic_folder
from derender.state import VideoState
from derender.state.images import write_image
from derender.state.layout import IMAGES_NAME, STATE_NAME
from derender.state.masks import MaskPainter
from derender.state.scenes import joined_scenes
from derender.video.sources import OVERLAY_SUFFIX


def extra_paths(target: Path) -> dict[str, Path]:
    """By the flag that asks for each. Beside a state_info.json, masks are where AGENT has them."""
    in_layout = target.name == STATE_NAME
    return {
        "overlay": target.with_suffix(OVERLAY_SUFFIX),
        "csv": target.with_suffix(".csv"),
        "masks": target.with_name(IMAGES_NAME) if in_layout else target.with_suffix(".masks"),
    }


def write_masks(folder: Path, state: VideoState) -> None:
    """An id image a frame, with each entity in its `segmentation_color` and the room in black."""
    painter = cache(partial(MaskPainter, size=state.video.size))
    with atomic_folder(folder) as pending:
        for number, frame in enumerate(state.frames):
            path = pending / f"id_image-{number}.png"
            if number and frame.entities == state.frames[number - 1].entities:
                shutil.copyfile(pending / f"id_image-{number - 1}.png", path)
                continue
            colors = [entity.segmentation_color for entity in frame.entities]  # type: ignore[attr-defined]
            rows = painter(state.camera_at(number)).paint_outlined(frame.entities)
            write_image(path, np.array([*colors, (0, 0, 0)], np.uint8).take(rows, axis=0))


def draw_overlay_of(path: Path, source: Path, states: Sequence[VideoState]) -> None:
    """One overlay from a video's stored states, each of which may have only some of its frames."""
    from derender.video.reader import Video
    from derender.viz.overlay import write_overlay

    video = Video(source, (states[0].video.options or {}).get("fps"))
    write_overlay(path, video, joined_scenes(states), {})
