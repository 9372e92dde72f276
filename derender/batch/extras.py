"""The files that `derender video` can write beside a state."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np

from derender.io.atomic import atomic_folder
from derender.io.resources import thread_count
from derender.state import VideoState
from derender.state.images import write_image
from derender.state.layout import IMAGES_NAME, STATE_NAME
from derender.state.masks import MaskPainter
from derender.state.scenes import joined_scenes
from derender.video.sources import OVERLAY_SUFFIX

_MASK_BATCH = 64  # Consecutive frames that one thread draws.


def extra_paths(target: Path) -> dict[str, Path]:
    """By the flag that asks for each. Beside a state_info.json, masks are where AGENT has them."""
    in_layout = target.name == STATE_NAME
    return {
        "overlay": target.with_suffix(OVERLAY_SUFFIX),
        "csv": target.with_suffix(".csv"),
        "masks": target.with_name(IMAGES_NAME) if in_layout else target.with_suffix(".masks"),
    }


def _write_id_images(folder: Path, state: VideoState, numbers: range) -> None:
    painter = cache(partial(MaskPainter, size=state.video.size))
    for number in numbers:
        path, entities = folder / f"id_image-{number}.png", state.frames[number].entities
        if number > numbers.start and entities == state.frames[number - 1].entities:
            shutil.copyfile(folder / f"id_image-{number - 1}.png", path)
            continue
        colors = [entity.segmentation_color for entity in entities]  # type: ignore[attr-defined]
        rows = painter(state.camera_at(number)).paint_outlined(entities)
        write_image(path, np.array([*colors, (0, 0, 0)], np.uint8).take(rows, axis=0))


def write_masks(folder: Path, state: VideoState) -> None:
    """An id image a frame, with each entity in its `segmentation_color` and the room in black."""
    numbers = range(len(state.frames))
    batches = (numbers[start : start + _MASK_BATCH] for start in numbers[::_MASK_BATCH])
    with atomic_folder(folder) as pending, ThreadPoolExecutor(thread_count()) as threads:
        list(threads.map(partial(_write_id_images, pending, state), batches))


def draw_overlay_of(path: Path, source: Path, states: Sequence[VideoState]) -> None:
    """One overlay from a video's stored states, each of which may have only some of its frames."""
    from derender.video.reader import Video
    from derender.viz.overlay import write_overlay

    video = Video(source, (states[0].video.options or {}).get("fps"))
    write_overlay(path, video, joined_scenes(states), {})
