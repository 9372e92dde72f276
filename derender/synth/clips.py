"""Writing one scene as a video folder of AGENT's."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from derender.state import Entity
from derender.state.agent_writer import agent_records, with_notes
from derender.state.images import write_image
from derender.state.labels import AGENT, OBSTACLE
from derender.state.layout import CONFIG_NAME, FPS, VIDEO_NAME, Clip
from derender.state.padding import PAD
from derender.synth.clutter import with_overlays
from derender.synth.degrade import degrade
from derender.synth.filming import Shot, film, shared_renderer
from derender.synth.flat.painter import Painter
from derender.synth.flat.scene import FlatScene
from derender.synth.scene import Scene
from derender.synth.truth import entities_in, state_of, true_entities
from derender.video.writer import write_video

if TYPE_CHECKING:
    from derender.synth.renderer import Renderer


_VIDEO_NAMES = {"img": VIDEO_NAME, "id": f"mask_{VIDEO_NAME}", "depth": f"depth_{VIDEO_NAME}"}


def _write_images(clip: Clip, index: int, shot: Shot, kinds: Iterable[str]) -> None:
    for kind in kinds:
        clip.image_path(kind, index).parent.mkdir(parents=True, exist_ok=True)
        write_image(clip.image_path(kind, index), shot.picture(kind))


def _write_records(clip: Clip, scene: Scene, entities: Iterable[list[Entity]]) -> None:
    records = agent_records(state := state_of(scene, entities))
    clip.state_path.write_text(json.dumps(with_notes(records, state) if state.world else records))
    config = {"version": 1, **scene.tags, "ground": scene.ground, "look": asdict(scene.look)}
    faceless = [body.name for body in scene.bodies if body.label == AGENT and not body.has_face]
    (clip.folder / CONFIG_NAME).write_text(json.dumps(config | {"faceless": faceless}, indent=1))


def write_clip(clip: Clip, renderer: Renderer, scene: Scene, images: bool) -> None:
    """The padded video and the states; with `images`, also every pass as PNGs and as a video."""
    _write_film(clip, scene, film(renderer, scene), ("img", "id", "depth") if images else ())


def shots_of(scene: Scene) -> Iterator[Shot]:
    """A flat scene is painted, and needs no MuJoCo."""
    return Painter(scene).film() if isinstance(scene, FlatScene) else film(shared_renderer(), scene)


def write_scene(clip: Clip, scene: Scene, images: bool) -> None:
    """As `write_clip`, for a scene of either kind. A flat one has no depth."""
    if isinstance(scene, FlatScene):
        _write_film(clip, scene, shots_of(scene), ("img", "id") if images else ())
    else:
        write_clip(clip, shared_renderer(), scene, images)


def _write_film(clip: Clip, scene: Scene, shots: Iterable[Shot], passes: tuple[str, ...]) -> None:
    """The padded video and the states; and each of `passes` as PNGs and as a video."""
    names = {kind: _VIDEO_NAMES[kind] for kind in ("img", *passes)}
    entities = []
    with ExitStack() as stack:
        append = {
            kind: stack.enter_context(write_video(clip.folder / name, scene.size, FPS, crf=23))
            for kind, name in names.items()
        }
        for shot in map(partial(with_overlays, scene), shots):
            _write_images(clip, shot.frame, shot, passes)
            if shot.frame == 0:
                for image in [np.zeros_like(shot.color)] * PAD + [shot.color] * PAD:
                    append["img"](image)
            for kind in names:
                append[kind](shot.picture(kind))
            entities.append(entities_in(scene, shot.frame, shot.ids))
        for _ in range(PAD):
            append["img"](shot.color)
    _write_records(clip, scene, entities)


def write_samples(
    clip: Clip,
    shoot: Callable[[int], Shot],
    scene: Scene,
    count: int,
    rng: Generator,
    degraded: bool,
) -> None:
    """Colour, id and clutter images of `count` random frames, numbered from 0, and their states."""
    odds = np.ones(scene.frame_count)
    odds[-45:] *= 3 if scene.bodies[-1].name == "occluder" else 1
    frames = rng.choice(len(odds), min(count, len(odds)), replace=False, p=odds / odds.sum())
    glossy = [scene.numbers[body.name] for body in scene.bodies if body.label == OBSTACLE]
    entities = []
    for index, frame in enumerate(sorted(frames)):
        shot = with_overlays(scene, shoot(frame), labelled=True)
        if degraded:
            shot.color = degrade(rng, shot.color, np.isin(shot.ids, glossy), scene.look.floor.color)
        _write_images(clip, index, shot, ("img", "id", "clutter"))
        entities.append(entities_in(scene, frame, shot.ids))
    _write_records(clip, scene, entities)


def write_states(clip: Clip, scene: Scene, shots: Iterable[Shot] | None = None) -> None:
    """Visibility comes from the `shots`, or without them from the boxes."""
    seen = [entities_in(scene, shot.frame, shot.ids) for shot in shots or ()]
    _write_records(clip, scene, seen or true_entities(scene))
