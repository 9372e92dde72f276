"""Generated videos, tracked as a user's are, for the classifiers `links`, `existence` and `parts`.

A judge that knows the true masks labels each pair of tracklets, and selects among the candidates.
"""

from __future__ import annotations

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.io.atomic import atomic_path
from derender.io.resources import CHECKPOINTS
from derender.models.classifier import Features
from derender.models.networks import Networks
from derender.state.labels import AGENT, is_slab
from derender.state.layout import SPLITS, Clip
from derender.state.padding import PAD
from derender.synth.clips import write_scene
from derender.synth.dataset import DatasetSpec
from derender.synth.filming import shared_renderer
from derender.synth.flat import above, layouts
from derender.synth.flat.painter import Painter
from derender.synth.flat.sampler import sample_story
from derender.synth.flat.scene import FlatScene
from derender.synth.scene import Overlay, Scene
from derender.track.color import grow
from derender.track.existence import SURE_ODDS, Candidate
from derender.track.keyframes import choose_keyframes
from derender.track.linking import trained_link_judge
from derender.track.tracklets import Observation, Tracklet
from derender.track.watch import Watcher
from derender.video.arrays import ArrayVideo
from derender.video.cleaning import Cleaned
from derender.video.reader import Video

#: The scenes of each kind, for each one that is asked for. Layouts are flat, and tell `_STORIES`.
#: Overlaid scenes are 3D, and have several of `_BURNT_IN`.
_KINDS = {"lab": 1, "flat": 1.1, "scenes": 0.15, "layouts": 0.6, "overlaid": 0.7}
_STORIES = (
    above.carry, layouts.puzzle, above.swarm, layouts.behind_bar, above.carry, layouts.tiled_floor,
    layouts.puzzle, layouts.rooms,
)  # fmt: skip
_STRIDES = 1, 1, 3, 1, 1, 1, 6  # Some videos get a low frame rate, as many published ones have.
_OVERLAYS = "pointer", "counter", "marker", "pointer", "flare", "trail", "caption"
_BURNT_IN = "pointer", "pointer", "logo", "marker", "blob", "blob"
_ON_IT = 0.6  # The share of a true candidate's mask that lies on its entity...
_OF_IT = 0.25  # ...and the least share of that entity which it covers.


class TrueJudge:
    """Labels the links and the candidates of one video, in the order in which they are judged."""

    def __init__(self, scene: Scene, ids_in: Callable[[int], Array]) -> None:
        """`ids_in` gives the true id image of a frame."""
        self._ids_in, self._entity_of = functools.cache(ids_in), functools.cache(self._entity_at)
        self._structures = [scene.numbers[b.name] for b in scene.bodies if b.label > AGENT]
        self._slabs = {scene.numbers[b.name] for b in scene.bodies if is_slab(b.name)}
        self._owners: dict[int, dict[int, Candidate]] = defaultdict(dict)  # By frame and true id.
        self.candidates: list[tuple[Features, bool, bool]] = []  # Whether a thing, and a part.
        self.links: list[tuple[Features, bool, bool]] = []  # Whether one thing; whether two things.

    def _under(self, seen: Observation, frame: int) -> tuple[list[int], bool]:
        """The true ids that a mask lies on, the main one first; and whether it covers enough."""
        ids = self._ids_in(frame)
        mask = np.zeros(ids.shape, np.uint8)
        cv2.fillPoly(mask, [(each - 0.5).round().astype(np.int32) for each in seen.contours], (1,))
        shared, areas = (np.bincount(e, minlength=256) for e in (ids[mask > 0], ids.ravel()))
        own = [int(shared[1:].argmax()) + 1]
        if own[0] in self._structures:  # One track may hold several pieces of a structure.
            own += [n for n in self._structures if n != own[0] and shared[n] > areas[n] / 2]
        # The mask of a thin thing is mostly its blurred rim.
        if not grow(np.isin(ids, own), 1)[mask > 0].sum() > _ON_IT * mask.sum():
            return [], False
        return own, bool(shared[own].sum() > _OF_IT * areas[own].sum())

    def _entity_at(self, tracklet: Tracklet, frame: int) -> int:
        """The true id of the thing that it follows in a keyframe, or 0."""
        own, is_whole = self._under(seen, frame) if (seen := tracklet.at(frame)) else ([], False)
        return own[0] if is_whole else 0

    def link(self, earlier: Tracklet, later: Tracklet, features: Features) -> float:
        """The shipped classifier still decides, so that candidates are as it would make them."""
        ours = self._entity_of(earlier, earlier.last_sighted)
        theirs = self._entity_of(later, later.first_sighted)
        if ours or theirs:
            self.links.append((features, ours == theirs, bool(ours and theirs)))
        return trained_link_judge(earlier, later, features)

    def select(
        self, candidate: Candidate, features: Features, host: Candidate | None
    ) -> tuple[float, float]:
        verdicts, entities = [], Counter[int]()
        for frame, seen in candidate.views.items():
            own, is_whole = self._under(seen, frame)
            owner = self._owners[frame].get(own[0]) if own else None
            verdicts.append((is_whole and not owner, owner is not None and owner is host))
            entities.update(own)
        is_thing, is_part = (np.mean(verdicts, axis=0) >= 0.5).tolist()
        is_part = is_part and not is_thing and features["covered"] < _ON_IT
        if is_thing:
            own = [n for n, count in entities.items() if count >= max(entities.values()) / 2]
            for key in candidate.shown:
                self._owners[key.index] = dict.fromkeys(own, candidate) | self._owners[key.index]
        if not self._slabs & entities.keys():
            self.candidates.append((features, is_thing, is_part))
        return SURE_ODDS * (2 * is_thing - 1), SURE_ODDS * (2 * is_part - 1)


def scene_of(kind: str, split: str, index: int) -> Scene:
    """Overlays are more frequent than the generator makes them."""
    if kind == "layouts":
        rng = np.random.default_rng([SPLITS.index(split), index, 4])
        flat = sample_story(rng, False, _STORIES[index % len(_STORIES)], True)
        return replace(flat, overlays=(Overlay("trail", index),)) if index % 5 == 0 else flat
    if kind == "overlaid":
        scene = scene_of("lab" if index % 3 else "scenes", split, 1000 + index)
        kinds = np.random.default_rng(index).permutation(_BURNT_IN)[:3].tolist()
        return replace(scene, overlays=(*map(Overlay, kinds, range(3 * index, 3 * index + 3)),))
    spec = DatasetSpec.model_validate({"split": split, "kind": kind, "size": "small"})
    scene = spec.scene(index)[0]
    if index % 4 == 3 or (kind != "lab" and index % 4 == 1):
        scene = replace(scene, overlays=(Overlay(_OVERLAYS[index // 4 % len(_OVERLAYS)], index),))
    return scene


def _picture_of(scene: Scene, folder: Path, stride: int) -> Cleaned:
    """One frame in every `stride` of its video, which is rendered on first use."""
    if not folder.exists():
        with atomic_path(folder) as pending:
            pending.mkdir()
            write_scene(Clip(pending), scene, False)
    video = Video(Clip(folder).video_path)
    if stride == 1:
        return Cleaned(video)
    images = [frame.image for frame in video.frames(range(0, video.expected_frames, stride))]
    return Cleaned(ArrayVideo(images, video.fps / stride))


def _true_ids(scene: Scene, picture: Cleaned, stride: int, index: int) -> Array:
    frame = int(np.clip(stride * picture.scenes[0][index] - 2 * PAD, 0, scene.frame_count - 1))
    if isinstance(scene, FlatScene):
        return picture.carry(Painter(scene).shoot(frame).ids)
    ids = shared_renderer().ids_and_depth(scene, frame, (0, 0, *scene.size))[0]
    return picture.carry(ids.copy())


def judged_videos(split: str, count: int, data: Path) -> Iterator[TrueJudge]:
    """The judge of each video that has one scene, once it has been tracked."""
    networks = Networks(CHECKPOINTS)
    for kind, index in ((k, n) for k, share in _KINDS.items() for n in range(round(share * count))):
        scene, stride = scene_of(kind, split, index), _STRIDES[index % len(_STRIDES)]
        picture = _picture_of(scene, data / kind / f"{split}_{index}", stride)
        if len(picture.scenes) == 1:
            judge = TrueJudge(scene, functools.partial(_true_ids, scene, picture, stride))
            thumbnails = map(picture.thumbnails.__getitem__, frames := picture.scenes[0])
            watcher = Watcher(picture, networks, isinstance(scene, FlatScene))
            watcher = replace(watcher, judge=judge.select, link_judge=judge.link)
            watcher.observe([choose_keyframes(thumbnails, picture.times[frames])])
            yield judge
