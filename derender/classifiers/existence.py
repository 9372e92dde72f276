"""Examples for the classifiers `existence` and `parts`: the candidate tracks of generated videos.

The videos are tracked as a user's are, but a judge that knows the true masks makes the choices.
"""

from __future__ import annotations

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from derender.classifiers.fitting import Example
from derender.geometry.rotation import Array
from derender.io.atomic import atomic_path
from derender.io.resources import CHECKPOINTS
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
from derender.track.detecting import MOTION_SCORE
from derender.track.existence import SURE_ODDS, Candidate, Features, logit
from derender.track.keyframes import choose_keyframes
from derender.track.watch import Watcher
from derender.video.arrays import ArrayVideo
from derender.video.cleaning import Cleaned
from derender.video.reader import Video

SIGNS = dict.fromkeys(
    (
        "score",
        "best_score",
        "detected",
        "sightings",
        "shown",
        "head_thing",
        "contrast",
        "sharpness",
        "travel",
        "changed",
        "solidity",
        "slip",
    ),
    1,
) | dict.fromkeys(
    ("covered", "touching", "below", "head_part", "jerkiness", "resizing", "shaded", "swept"), -1
)

#: The scenes of each kind, for each one that is asked for. Layouts are flat, and tell `_STORIES`.
_KINDS = {"lab": 1, "flat": 0.8, "scenes": 0.15, "layouts": 0.37}
_STORIES = (
    above.carry,
    layouts.puzzle,
    above.swarm,
    layouts.behind_bar,
    above.carry,
    layouts.tiled_floor,
    layouts.puzzle,
    layouts.rooms,
)
_STRIDES = 1, 1, 3, 1, 1, 1, 6
_OVERLAYS = "pointer", "counter", "marker", "pointer", "flare", "trail", "caption"
_ON_IT = 0.6  # The share of a true candidate's mask that lies on its entity...
_OF_IT = 0.25  # ...and the least share of that entity which it covers.
#: On unfamiliar footage the networks err more, so noise of this many log odds is added to copies.
_NOISE, _NOISY_COPIES = 2.0, 3
_WEIGHT = 0.1  # Of a candidate. Those of one video are alike, so each says less than it seems to.
#: A moving thing also gets a copy that is too small for the networks: its weight, and the range of
#: the log of its share of the picture.
_TINY_WEIGHT, _TINY = 0.2, (-9.5, -6.5)


class TrueJudge:
    """Labels the candidates of one video, in the order in which they are judged."""

    def __init__(self, scene: Scene, picture: Cleaned, stride: int) -> None:
        """`picture` has one frame in every `stride` of the scene's video."""
        self._stride = stride
        self._scene, self._picture, self._ids = scene, picture, functools.cache(self._ids_in)
        self._structures = [scene.numbers[b.name] for b in scene.bodies if b.label > AGENT]
        self._slabs = {scene.numbers[b.name] for b in scene.bodies if is_slab(b.name)}
        self._owners: dict[int, dict[int, Candidate]] = defaultdict(dict)  # By frame and true id.
        self.labelled: list[tuple[Features, bool, bool]] = []  # Whether a thing, and a part.

    def _ids_in(self, index: int) -> Array:
        scene = self._scene
        frame = int(
            np.clip(
                self._stride * self._picture.scenes[0][index] - 2 * PAD, 0, scene.frame_count - 1
            )
        )
        if isinstance(scene, FlatScene):
            return self._picture.carry(Painter(scene).shoot(frame).ids)
        return self._picture.carry(
            shared_renderer().ids_and_depth(scene, frame, (0, 0, *scene.size))[0].copy()
        )

    def __call__(
        self, candidate: Candidate, features: Features, host: Candidate | None
    ) -> tuple[float, float]:
        verdicts, entities = [], Counter[int]()
        for frame, seen in candidate.views.items():
            ids, mask = self._ids(frame), np.zeros(self._picture.size[::-1], np.uint8)
            cv2.fillPoly(
                mask, [(each - 0.5).round().astype(np.int32) for each in seen.contours], (1,)
            )
            shared, areas = (np.bincount(e, minlength=256) for e in (ids[mask > 0], ids.ravel()))
            main = int(shared[1:].argmax()) + 1
            # One track may hold several pieces of a structure.
            pieces = [
                n for n in self._structures if main in self._structures and shared[n] > areas[n] / 2
            ]
            own = list({main, *pieces})
            # The mask of a thin thing is mostly its blurred rim.
            on_it = cv2.dilate(np.isin(ids, own).view(np.uint8), np.ones((3, 3), np.uint8))[
                mask > 0
            ].mean()
            is_on, owner = on_it > _ON_IT, self._owners[frame].get(main)
            is_thing = is_on and shared[own].sum() > _OF_IT * areas[own].sum() and not owner
            verdicts.append((is_thing, is_on and owner is not None and owner is host))
            entities.update(own * int(is_on))
        is_thing, is_part = (np.mean(verdicts, axis=0) >= 0.5).tolist()
        is_part = is_part and not is_thing and features["covered"] < _ON_IT
        if is_thing:
            own = [n for n, count in entities.items() if count >= max(entities.values()) / 2]
            for key in candidate.shown:
                self._owners[key.index] = dict.fromkeys(own, candidate) | self._owners[key.index]
        if not self._slabs & entities.keys():
            self.labelled.append((features, is_thing, is_part))
        return SURE_ODDS * (2 * is_thing - 1), SURE_ODDS * (2 * is_part - 1)


def scene_of(kind: str, split: str, index: int) -> Scene:
    """Overlays are more frequent than the generator makes them."""
    if kind == "layouts":
        rng = np.random.default_rng([SPLITS.index(split), index, 4])
        flat = sample_story(rng, False, _STORIES[index % len(_STORIES)], True)
        return replace(flat, overlays=(Overlay("trail", index),)) if index % 5 == 0 else flat
    spec = DatasetSpec.model_validate({"split": split, "kind": kind, "size": "small"})
    scene = spec.scene(index)[0]
    if index % 4 == 3 or (kind != "lab" and index % 4 == 1):
        scene = replace(scene, overlays=(Overlay(_OVERLAYS[index // 4 % len(_OVERLAYS)], index),))
    return scene


def picture_of(scene: Scene, folder: Path, stride: int) -> Cleaned:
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


def stride_of(index: int) -> int:
    """Some videos get a low frame rate, as many published ones have."""
    return _STRIDES[index % len(_STRIDES)]


@functools.cache
def labelled_candidates(split: str, count: int, data: Path) -> list[tuple[Features, bool, bool]]:
    networks, labelled = Networks(CHECKPOINTS), []
    for kind, share in _KINDS.items():
        for index in range(round(share * count)):
            scene, stride = scene_of(kind, split, index), stride_of(index)
            picture = picture_of(scene, data / kind / f"{split}_{index}", stride)
            if len(picture.scenes) == 1:
                judge, (frames,) = TrueJudge(scene, picture, stride), picture.scenes
                keys = choose_keyframes(
                    map(picture.thumbnails.__getitem__, frames), picture.times[frames]
                )
                Watcher(picture, networks, isinstance(scene, FlatScene), judge=judge).observe(
                    [keys]
                )
                labelled += judge.labelled
    return labelled


def with_noise(labelled: list[tuple[Features, bool]]) -> Iterator[Example]:
    """Copies of each candidate, as networks that know its footage less well might have seen it."""
    rng, least = np.random.default_rng(0), logit(MOTION_SCORE)
    for features, label in labelled:
        yield Example(features, label, _WEIGHT / 2)
        is_detected = features["best_score"] > least + 0.01
        for shift, head_shift in rng.normal(0, _NOISE, (_NOISY_COPIES, 2)):
            noisy = {
                k: max(features[k] + shift * is_detected, least) for k in ("score", "best_score")
            }
            noisy["head_thing"] = features["head_thing"] + head_shift
            yield Example(features | noisy, label, _WEIGHT / 2 / _NOISY_COPIES)
        if label and is_detected and features["travel"] > 1 and features["changed"] > 0.5:
            score = rng.uniform(least, 1)
            faint = {
                "score": score,
                "best_score": score,
                "size": rng.uniform(*_TINY),
                "others_travel": features["twin"] > 0.5,
            }
            faint["head_thing"] = features["head_thing"] - rng.uniform(0, 6)
            yield Example(features | faint, True, _WEIGHT * _TINY_WEIGHT)


def examples(split: str, count: int, data: Path) -> Iterator[Example]:
    return with_noise(
        [(features, is_thing) for features, is_thing, _ in labelled_candidates(split, count, data)]
    )
