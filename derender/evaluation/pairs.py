"""Finding the truth for each predicted state, and lining their frames up."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from derender.errors import InputError
from derender.geometry.visibility import visible_pixels
from derender.state import Entity, FrameState, VideoState, load_state
from derender.state.agent_reader import NO_VISIBILITY
from derender.state.images import read_image
from derender.state.layout import TRUTH_SUFFIX, Clip, find_clips, natural_key
from derender.state.padding import PAD, strip_padding
from derender.state.passes import VISIBLE_SHARE, mask_of


def _with_visibility(frame: FrameState, truth: VideoState, clip: Clip) -> list[Entity]:
    """From the id image where there is one; otherwise from the boxes."""
    size, path = truth.video.size, clip.image_path("id", frame.index)
    ids = read_image(path) if path.exists() else None
    boxes, entities = [entity.box for entity in frame.entities], []
    for index, entity in enumerate(frame.entities):
        color = getattr(entity, "segmentation_color", None)
        if ids is None or color is None:
            others = boxes[:index] + boxes[index + 1 :]
            area = visible_pixels(truth.camera, size, boxes[index], others)
        else:
            area = float(np.count_nonzero(mask_of(ids, color)))
        visible = area >= VISIBLE_SHARE * size[0] * size[1]
        entities.append(entity.model_copy(update={"visible": visible}))
    return entities


def load_truth(path: Path) -> VideoState:
    truth = load_state(path)
    if NO_VISIBILITY not in truth.warnings:
        return truth
    clip = Clip(path if path.is_dir() else path.parent)
    seen = truth.with_entities(_with_visibility(frame, truth, clip) for frame in truth.frames)
    return seen.model_copy(update={"warnings": []})


def aligned(state: VideoState, truth: VideoState, source: Path) -> VideoState:
    """The state without scene_c.mp4's padding, if it has that many frames more than the truth."""
    extra = len(state.frames) - len(truth.frames)
    if extra not in (0, 3 * PAD):
        raise InputError(
            source, f"{len(state.frames)} frames, but its truth has {len(truth.frames)}"
        )
    return strip_padding(state) if extra else state


def find_pairs(states: Path, truths: Path) -> Iterator[tuple[Path | None, Path]]:
    """(state, truth) files; the state is None for a true video that was not derendered.

    In folders, a state pairs with the truth at the same relative place, as `derender video`
    mirrors them. If there are files named NAME.truth.json, only those are truths, for NAME.json.
    """
    for path in (states, truths):
        if not path.exists():
            raise InputError(path, "no such file or folder")
    if states.is_file():
        yield states, truths
        return
    if truths.is_file():
        raise InputError(truths, f"one truth file cannot go with the folder {states}")
    if clips := find_clips(truths):
        for clip in clips:
            state = clip.derendered(truths, states)
            yield (state if state.exists() else None), clip.state_path
        return
    suffix = TRUTH_SUFFIX if any(truths.rglob(f"[!.]*{TRUTH_SUFFIX}")) else ".json"
    for truth in sorted(truths.rglob(f"[!.]*{suffix}"), key=natural_key):
        state = states / f"{str(truth.relative_to(truths)).removesuffix(suffix)}.json"
        yield (state if state.exists() else None), truth
