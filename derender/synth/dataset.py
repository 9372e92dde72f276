"""A seeded, resumable dataset in AGENT's layout."""

from __future__ import annotations

import multiprocessing
import os
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from derender.errors import InputError
from derender.geometry.shapes import AGENT_SHAPES
from derender.io.atomic import atomic_path, claimed, write_text
from derender.io.files import read_json, validate
from derender.state.layout import SCENARIOS, SPLITS, Clip
from derender.synth import belief_trials, physics_trials, social_trials
from derender.synth.clips import write_samples, write_scene, write_states
from derender.synth.filming import shared_renderer, shoot
from derender.synth.flat.painter import Painter
from derender.synth.flat.sampler import STORIES, sample_flat_scene
from derender.synth.flat.scene import FlatScene
from derender.synth.lab.sampler import FAMILIES
from derender.synth.looks import in_playroom
from derender.synth.sampler import CYCLE, recipe_for, sample_scene
from derender.synth.scene import Scene
from derender.synth.script.trial import scenes_of
from derender.synth.trials import TYPE_CYCLES, sample_trial

_SCENARIO_OF_RIG = {"two_goals": 1, "one_goal": 2, "occluder": 3}
_SCRIPTED = {
    "belief-trials": belief_trials.DESIGNS,
    "physics-trials": physics_trials.DESIGNS,
    "social-trials": social_trials.DESIGNS,
}
_SCRIPTED_SIZES = (480, 320), (1080, 720)
#: The validation and test splits take this many scenes in turn: from each family of lab scenes, and
#: of simple and of rich flat ones.
_FAMILY_RUN, _SIMPLE_FLAT_RUN = 24, 52
_TRAINING_FAMILIES = ("experiment", "varied", "experiment", "plain", "experiment", "varied")


class DatasetSpec(BaseModel):
    """Everything that decides the content of one split. Scene i depends on this and i alone."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Literal[1] = 1
    split: Literal["train", "validation", "test"] = "train"
    seed: int = Field(default=0, ge=0)
    frames: int = Field(default=0, ge=0)  # Sampled frames a scene; 0 writes whole videos.
    style: Literal["agent", "wide", "playroom"] = "agent"
    camera: Literal["rig", "near", "off", "crop", "free"] | None = None
    size: Literal["small", "large", "both"] = "both"
    images: bool = True
    kind: Literal[
        "scenes",
        "lab",
        "flat",
        "trials",
        "even-trials",
        "hard-trials",
        "plus-trials",
        "belief-trials",
        "physics-trials",
        "social-trials",
    ] = "scenes"
    video: bool = True
    art: tuple[Path, ...] = ()  # For flat scenes: folders of clip art, and emoji fonts.

    def trial(self, index: int) -> dict[str, Scene]:
        """Its scenes by folder name."""
        rng = np.random.default_rng([self.seed, SPLITS.index(self.split), index, 1])
        large = bool(rng.integers(2)) if self.size == "both" else self.size == "large"
        if designs := _SCRIPTED.get(self.kind):
            script = designs[self.trial_type(index)](rng, index // len(designs))
            scenes = scenes_of(script | {"size": _SCRIPTED_SIZES[large]}, Path(self.kind))
        else:
            # There are 13 types, so each has all four quarters in every four rounds.
            quarter = index % 4 if self.kind == "hard-trials" else None
            scenes = sample_trial(rng, self.trial_type(index), large, quarter)
        return {
            k: scene for k, scene in scenes.items() if k != "surprising" or self.split == "test"
        }

    def trial_type(self, index: int) -> str:
        """Type N.0 holds single scenes filmed with scenario N's rig."""
        if self.kind == "scenes":
            return f"{_SCENARIO_OF_RIG[CYCLE[index % len(CYCLE)][0]]}.0"
        cycle = list(_SCRIPTED.get(self.kind) or TYPE_CYCLES[self.kind])
        return cycle[index % len(cycle)]

    def lab_family(self, index: int) -> str:
        if self.split == "train":
            return _TRAINING_FAMILIES[index % len(_TRAINING_FAMILIES)]
        return list(FAMILIES)[index // _FAMILY_RUN % len(FAMILIES)]

    def scene(self, index: int) -> tuple[Scene, np.random.Generator]:
        rng = np.random.default_rng([self.seed, SPLITS.index(self.split), index])
        large = index // 2 % 2 == 1 if self.size == "both" else self.size == "large"
        if self.kind == "flat":
            rng = np.random.default_rng([self.seed, SPLITS.index(self.split), index, 3])
            run = len(STORIES) if self.split == "train" else _SIMPLE_FLAT_RUN
            return sample_flat_scene(rng, large, index, index // run % 2 == 1, self.art), rng
        if self.kind == "lab":
            rng = np.random.default_rng([self.seed, SPLITS.index(self.split), index, 2])
            return FAMILIES[self.lab_family(index)](rng, large), rng
        recipe = recipe_for(index, rng, self.style == "wide", self.camera, self.size)
        scene = sample_scene(rng, recipe)
        return in_playroom(rng, scene) if self.style == "playroom" else scene, rng

    def trial_folder(self, root: Path, index: int) -> Path:
        if self.kind in ("lab", "flat"):
            return root / self.kind / f"{self.split}_set" / f"Trial_{index}"
        name = self.trial_type(index)
        kind = root / SCENARIOS[int(name[0]) - 1] / f"type_{name}"
        return kind / f"{self.split}_set" / f"Trial_{index}"


def _is_basic(scene: Scene) -> bool:
    """Three shapes and plain walls."""
    plain = scene.tags.get("obstacle") in ("none", "wall", "long_wall", "behind")
    return plain and all(body.shape in AGENT_SHAPES for body in scene.bodies)


def write_trial(root: Path, spec: DatasetSpec, deadline: float, index: int) -> bool:
    """Write one scene or trial, unless it is there or the time is past. Returns whether it is."""
    folder = spec.trial_folder(root, index)
    if folder.exists():
        return True
    if time.time() > deadline:
        return False
    if spec.kind in ("scenes", "lab", "flat"):
        scene, rng = spec.scene(index)
        scenes = {"expected": scene}
    else:
        scenes, rng = spec.trial(index), np.random.default_rng([spec.seed, index])
    with claimed(folder):
        if not folder.exists():  # Another run may have made it meanwhile.
            _write_scenes(folder, spec, scenes, rng)
    return True


def _write_flat(clip: Clip, spec: DatasetSpec, scene: FlatScene, rng: np.random.Generator) -> None:
    painter = Painter(scene)
    if not spec.video:
        write_states(clip, scene, painter.film())
    elif spec.frames:
        write_samples(clip, painter.shoot, scene, spec.frames, rng, spec.style == "wide")
    else:
        write_scene(clip, scene, spec.images)


def _write_scenes(
    folder: Path, spec: DatasetSpec, scenes: dict[str, Scene], rng: np.random.Generator
) -> None:
    with atomic_path(folder) as pending:
        for name, scene in scenes.items():
            (clip := Clip(pending / name)).folder.mkdir(parents=True)
            if isinstance(scene, FlatScene):
                _write_flat(clip, spec, scene, rng)
            elif not spec.video:
                write_states(clip, scene)
            elif spec.frames:
                shots = partial(shoot, shared_renderer(1024), scene)
                write_samples(clip, shots, scene, spec.frames, rng, spec.style == "wide")
            else:
                write_scene(clip, scene, spec.images)
        basic = all(map(_is_basic, scenes.values()))
        (pending / "version.txt").write_text("basic" if basic else "extended")


def _one_thread() -> None:
    os.environ["LP_NUM_THREADS"] = "0"
    cv2.setNumThreads(1)


def generate(
    root: Path, spec: DatasetSpec, count: int, workers: int = 1, minutes: float | None = None
) -> Iterator[bool]:
    """Write the scenes that are not there yet. Yields, for each, whether it now exists."""
    manifest = root / f"{spec.split}_set.json"
    if manifest.exists():
        old = validate(DatasetSpec, read_json(manifest), manifest)
        if changed := [f"{k} was {v}" for k, v in old if getattr(spec, k) != v]:
            raise InputError(manifest, f"made with other options: {', '.join(changed)}")
    write_text(manifest, spec.model_dump_json())
    job = partial(write_trial, root, spec, time.time() + 60 * (minutes or float("inf")))
    if workers == 1:
        yield from map(job, range(count))
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _one_thread)
    try:
        yield from pool.map(job, range(count), chunksize=8 if spec.frames else 1)
    finally:
        pool.shutdown(cancel_futures=True)
