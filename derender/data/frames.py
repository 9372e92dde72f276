"""Sampling labelled frames from our datasets or from the real one."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from derender.errors import InputError
from derender.geometry import Camera
from derender.geometry.rigs import PIT_GROUND
from derender.geometry.rotation import Array
from derender.state import Entity, load_state
from derender.state.layout import Clip, find_clips
from derender.state.passes import VISIBLE_SHARE, mask_of, read_image


def is_whole_floor(entity: Entity) -> bool:
    """The one slab of a pit trial with no gap, which looks exactly like the floor."""
    return entity.id.startswith("pit") and entity.size[0] > 10


@dataclass(frozen=True)
class LabelledFrame:
    clip: Clip
    index: int
    camera: Camera
    entities: list[Entity]

    @property
    def ground(self) -> float:
        return PIT_GROUND * any(entity.id.startswith("pit") for entity in self.entities)

    def image(self) -> Array:
        return read_image(self.clip.image_path("img", self.index))

    def instances(self) -> tuple[list[Entity], Array]:
        """The entities that can be seen, and their masks (n, h, w)."""
        ids = read_image(self.clip.image_path("id", self.index))
        entities, masks = [], []
        for entity in self.entities:
            if (color := getattr(entity, "segmentation_color", None)) is None:
                raise InputError(self.clip.state_path, f"{entity.id} has no segmentation_color")
            mask = mask_of(ids, color)
            if np.count_nonzero(mask) >= VISIBLE_SHARE * mask.size and not is_whole_floor(entity):
                entities.append(entity)
                masks.append(mask)
        return entities, np.array(masks, bool).reshape(len(masks), *ids.shape[:2])


def _image_numbers(clip: Clip) -> list[int]:
    folder = clip.image_path("img", 0).parent
    names = os.listdir(folder) if folder.is_dir() else []
    return sorted(int(m[1]) for n in names if (m := re.fullmatch(r"img_image-([0-9]+)\.png", n)))


def sample_frames(root: Path, split: str, count: int, seed: int = 0) -> list[LabelledFrame]:
    """Up to `count` frames, drawn evenly from all the frames of a split."""
    clips = find_clips(root, split)
    pairs = [(row, number) for row, clip in enumerate(clips) for number in _image_numbers(clip)]
    if not pairs:
        raise InputError(root, f"no {split}_set folder with state_info.json and images_c/")
    chosen: dict[int, list[int]] = {}
    for index in np.sort(np.random.default_rng(seed).permutation(len(pairs))[:count]):
        chosen.setdefault(pairs[index][0], []).append(pairs[index][1])
    frames = []
    for row, numbers in chosen.items():
        clip, state = clips[row], load_state(clips[row].state_path)
        if numbers[-1] >= len(state.frames):
            raise InputError(clip.state_path, f"it has no frame for image {numbers[-1]}")
        frames += [LabelledFrame(clip, n, state.camera, state.frames[n].entities) for n in numbers]
    return frames
