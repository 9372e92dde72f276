"""Sampling labelled frames from our datasets or from the real one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from derender.errors import InputError
from derender.geometry import Camera
from derender.geometry.rigs import PIT_GROUND
from derender.geometry.rotation import Array
from derender.io.atomic import atomic_path
from derender.io.files import digest, read_json
from derender.state import Entity, VideoState, load_state
from derender.state.images import open_image, read_image, write_image
from derender.state.labels import AGENT, is_slab
from derender.state.layout import CONFIG_NAME, IMAGES_NAME, Clip, find_clips
from derender.state.masks import MaskPainter
from derender.state.padding import PAD
from derender.state.passes import VISIBLE_SHARE, mask_of
from derender.video.reader import Video


def is_whole_floor(entity: Entity) -> bool:
    """The one slab of a pit trial with no gap, which looks exactly like the floor."""
    return is_slab(entity.id) and entity.size[0] > 10


@dataclass(frozen=True)
class LabelledFrame:
    clip: Clip
    index: int
    path: Path  # Of its colour image.
    size: tuple[int, int]
    camera: Camera
    entities: list[Entity]

    @property
    def ground(self) -> float:
        return PIT_GROUND * any(is_slab(entity.id) for entity in self.entities)

    @property
    def has_shapes(self) -> bool:
        """Whether its state names the shapes of plain solids, as the generator's states do."""
        return "look" in self._config

    @property
    def flat_view(self) -> str | None:
        """Of a generated flat animation: whether it is seen from "above" or from the "side"."""
        return self._config.get("view")

    @property
    def faceless(self) -> list[str]:
        """The ids of the agents that have no face. All of AGENT's have one."""
        return self._config.get("faceless", [])

    @cached_property
    def _config(self) -> dict[str, Any]:
        config = read_json(path) if (path := self.clip.folder / CONFIG_NAME).exists() else None
        return config if isinstance(config, dict) else {}

    def clutter(self) -> Array | None:
        """For each pixel, an index into `passes.CLUTTER`; if the frame has a clutter image."""
        path = self.clip.image_path("clutter", self.index)
        return self._read(path)[..., 0] if path.exists() else None

    def _read(self, path: Path) -> Array:
        image = read_image(path)
        if image.shape[1::-1] != self.size:
            found, wanted = ("{}x{}".format(*size) for size in (image.shape[1::-1], self.size))
            raise InputError(path, f"it is {found}, but other images of its video are {wanted}")
        return image

    def image(self) -> Array:
        return self._read(self.path)

    def _masks(self) -> Iterator[Array]:
        """From the id image; without one, drawn from the true shapes."""
        if not (path := self.clip.image_path("id", self.index)).exists():
            if any(entity.shape is None and entity.label <= AGENT for entity in self.entities):
                raise InputError(path, "no such file, and the state has no shapes to draw it from")
            rows = MaskPainter(self.camera, self.size).paint(self.entities)
            yield from (rows == row for row in range(len(self.entities)))
            return
        ids = self._read(path)
        for entity in self.entities:
            if (color := getattr(entity, "segmentation_color", None)) is None:
                raise InputError(self.clip.state_path, f"{entity.id} has no segmentation_color")
            yield mask_of(ids, color)

    def instances(self) -> tuple[list[Entity], Array]:
        """The entities that can be seen, and their masks (n, h, w)."""
        entities, masks = [], []
        for entity, mask in zip(self.entities, self._masks(), strict=True):
            if np.count_nonzero(mask) >= VISIBLE_SHARE * mask.size and not is_whole_floor(entity):
                entities.append(entity)
                masks.append(mask)
        return entities, np.array(masks, bool).reshape(len(masks), *self.size[::-1])


@dataclass(frozen=True)
class Splits:
    train: list[Clip]
    validation: list[Clip]

    @classmethod
    def under(cls, root: Path) -> Splits:
        return cls(filmed_clips(root, "train"), filmed_clips(root, "validation"))


def _image_numbers(clip: Clip) -> list[int]:
    folder = clip.folder / IMAGES_NAME
    names = os.listdir(folder) if folder.is_dir() else []
    return sorted(int(m[1]) for n in names if (m := re.fullmatch(r"img_image-([0-9]+)\.png", n)))


def filmed_clips(root: Path, split: str | None = None) -> list[Clip]:
    """The clips that have pictures as well as a state; at least one."""
    if not (clips := [clip for clip in find_clips(root, split) if clip.footage]):
        where = f"{split}_set folder" if split else "folder"
        raise InputError(root, f"no {where} with state_info.json and images_c/ or scene_c.mp4")
    return clips


def _frame_numbers(clip: Clip) -> Sequence[int]:
    if numbers := _image_numbers(clip):
        return numbers
    return range(max(Video(clip.video_path).expected_frames - 3 * PAD, 0))


def _unpacked(clip: Clip, state: VideoState, numbers: list[int], folder: Path) -> list[Path]:
    """Frames of scene_c.mp4 as image files, which can be read in any order."""
    video = Video(clip.video_path)
    if video.expected_frames != len(state.frames) + 3 * PAD:
        cause = f"{video.expected_frames} frames; with padding, its state has {{}}"
        raise InputError(clip.video_path, cause.format(len(state.frames) + 3 * PAD))
    name = digest([clip.video_path])
    paths = {number + 2 * PAD: folder / f"{name}-{number}.png" for number in numbers}
    for frame in video.frames({index for index, path in paths.items() if not path.exists()}):
        with atomic_path(paths[frame.index]) as pending:
            write_image(pending, frame.image)
    return list(paths.values())


def choose_frames(
    clips: Sequence[Clip], count: int | None, seed: int = 0
) -> Iterator[tuple[Clip, list[int]]]:
    """The numbers of up to `count` frames, drawn evenly from all those of the clips."""
    numbers = [_frame_numbers(clip) for clip in clips]
    ends = np.cumsum([0, *map(len, numbers)])
    if not ends[-1]:
        raise InputError(clips[0].folder, "it has no frames beyond the padding")
    chosen = np.sort(np.random.default_rng(seed).permutation(ends[-1])[:count])
    for row, places in enumerate(np.split(chosen, np.searchsorted(chosen, ends[1:-1]))):
        if len(places):
            yield clips[row], [numbers[row][place - ends[row]] for place in places]


def read_frames(clip: Clip, numbers: list[int], cache: Path) -> Iterator[LabelledFrame]:
    """The frames of a clip that has a video but no images are written to the folder `cache`."""
    state = load_state(clip.state_path)
    paths = [clip.image_path("img", number) for number in numbers]
    if not paths[0].exists():
        paths = _unpacked(clip, state, numbers, cache)
    if numbers[-1] >= len(state.frames):
        raise InputError(clip.state_path, f"it has no frame for image {numbers[-1]}")
    with open_image(paths[0]) as image:  # They may have been resized since.
        size = image.size
    camera = state.camera.window(0, 0, size[0] / state.video.width)
    for number, path in zip(numbers, paths, strict=True):
        yield LabelledFrame(clip, number, path, size, camera, state.frames[number].entities)


def sample_frames(
    clips: Sequence[Clip], count: int | None, cache: Path, seed: int = 0
) -> Iterator[LabelledFrame]:
    """The frames that `choose_frames` picks."""
    for clip, numbers in choose_frames(clips, count, seed):
        yield from read_frames(clip, numbers, cache)
