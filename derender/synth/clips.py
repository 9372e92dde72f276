"""Writing one scene as a video folder of AGENT's."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass

import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.geometry.rotation import Array, as_tuple
from derender.state import Entity, FrameState, VideoInfo, VideoState
from derender.state.agent_writer import agent_records
from derender.state.images import write_image
from derender.state.labels import OBSTACLE
from derender.state.layout import FPS, VIDEO_NAME, Clip
from derender.state.padding import PAD
from derender.state.passes import VISIBLE_SHARE, encode_depth, id_color
from derender.synth.degrade import degrade
from derender.synth.renderer import Renderer
from derender.synth.scene import Body, Scene
from derender.synth.sightlines import sightlines
from derender.video.writer import write_video

_ID_COLORS = id_color(np.arange(64))


@dataclass
class _Shot:
    frame: int
    color: Array
    ids: Array
    depth: Array


def _changed_window(scene: Scene, frame: int) -> tuple[int, int, int, int] | None:
    """The pixels that can differ from the frame before: what moved, and its shadows."""
    sun, points = np.array(scene.look.sun), []
    for body in scene.bodies:
        poses = body.pose(frame - 1), body.pose(frame)
        for box in poses if poses[0] is not poses[1] else ():
            if box is not None:
                corners = Box(box.center, box.size + 0.12, box.world_from_box).corners  # Eyes too.
                points += [corners, corners - sun * corners[:, 1:2] / sun[1]]
    if not points:
        return None
    pixels = scene.camera.project(np.concatenate(points))
    left, top = np.clip(pixels.min(axis=0) - 3, 0, scene.size).astype(int).tolist()
    right, bottom = np.clip(pixels.max(axis=0) + 3, 0, scene.size).astype(int).tolist()
    return (left, top, right, bottom) if left < right and top < bottom else None


def _shoot(
    renderer: Renderer, scene: Scene, frame: int, window: tuple[int, int, int, int]
) -> _Shot:
    color = renderer.color(scene, frame, window)
    return _Shot(frame, color, *renderer.ids_and_depth(scene, frame, window))


def film(renderer: Renderer, scene: Scene) -> Iterator[_Shot]:
    """Every frame in turn, redrawing only what changed. Each overwrites the one before."""
    shot = _shoot(renderer, scene, 0, (0, 0, *scene.size))
    yield shot
    for frame in range(1, scene.frame_count):
        shot.frame = frame
        if window := _changed_window(scene, frame):
            patch = _shoot(renderer, scene, frame, window)
            area = np.s_[window[1] : window[3], window[0] : window[2]]
            shot.color[area], shot.ids[area], shot.depth[area] = patch.color, patch.ids, patch.depth
        yield shot


def _entity(body: Body, number: int, frame: int, visible: bool) -> Entity:
    box, before = body.pose(frame), body.pose(max(frame - 1, body.start))
    assert box is not None and before is not None
    return Entity.from_box(
        body.name,
        body.label,
        box,
        visible,
        shape=body.shape,
        color=body.color,
        velocity=as_tuple((box.center - before.center) * FPS, 4),
        transparent=body.transparent if body.label == OBSTACLE else None,
        segmentation_color=_ID_COLORS[number].tolist(),
    )


def _entities(scene: Scene, shot: _Shot) -> list[Entity]:
    least = VISIBLE_SHARE * shot.ids.size
    return [
        _entity(body, number, shot.frame, bool(np.count_nonzero(shot.ids == number) >= least))
        for number, body in enumerate(scene.bodies, 1)
        if shot.frame >= body.start
    ]


def true_entities(scene: Scene) -> list[list[Entity]]:
    """Each frame's entities with no rendering: visibility is judged from the boxes."""
    frames: list[list[Entity]] = [[] for _ in range(scene.frame_count)]
    for number, (body, visible) in enumerate(zip(scene.bodies, sightlines(scene), strict=True), 1):
        known = None
        for frame in range(body.start, scene.frame_count):
            now = body.pose(frame), body.pose(frame - 1), bool(visible[frame])
            if now != known:
                known, entity = now, _entity(body, number, frame, now[2])
            frames[frame].append(entity)
    return frames


def _write_passes(clip: Clip, index: int, passes: dict[str, Array]) -> None:
    for kind, image in passes.items():
        clip.image_path(kind, index).parent.mkdir(parents=True, exist_ok=True)
        write_image(clip.image_path(kind, index), image)


def _write_records(clip: Clip, scene: Scene, entities: Iterable[list[Entity]]) -> None:
    frames = [FrameState(index=i, time=i / FPS, entities=e) for i, e in enumerate(entities)]
    video = VideoInfo(source=VIDEO_NAME, width=scene.size[0], height=scene.size[1], fps=FPS)
    records = agent_records(VideoState(video=video, camera=scene.camera, frames=frames))
    clip.state_path.write_text(json.dumps(records))
    config = {"version": 1, **scene.tags, "ground": scene.ground, "look": asdict(scene.look)}
    (clip.folder / "scene_config.json").write_text(json.dumps(config, indent=1))


def write_clip(clip: Clip, renderer: Renderer, scene: Scene, images: bool) -> None:
    """The padded video and the states; with `images`, also every pass as PNGs and as a video."""
    names = {"img": VIDEO_NAME}
    if images:
        names |= {"id": f"mask_{VIDEO_NAME}", "depth": f"depth_{VIDEO_NAME}"}
    entities = []
    with ExitStack() as stack:
        append = {
            kind: stack.enter_context(write_video(clip.folder / name, scene.size, FPS, crf=23))
            for kind, name in names.items()
        }
        for shot in film(renderer, scene):
            passes = {"img": shot.color}
            if images:
                passes |= {"id": _ID_COLORS[shot.ids], "depth": encode_depth(shot.depth)}
                _write_passes(clip, shot.frame, passes)
            if shot.frame == 0:
                for image in [np.zeros_like(shot.color)] * PAD + [shot.color] * PAD:
                    append["img"](image)
            for kind, image in passes.items():
                append[kind](image)
            entities.append(_entities(scene, shot))
        for _ in range(PAD):
            append["img"](shot.color)
    _write_records(clip, scene, entities)


def write_samples(
    clip: Clip, renderer: Renderer, scene: Scene, count: int, rng: Generator, degraded: bool
) -> None:
    """Colour and id images of `count` frames drawn at random, numbered from 0, and their states."""
    odds = np.ones(scene.frame_count)
    odds[: max(body.start + len(body.poses) - 8 if body.start else 0 for body in scene.bodies)] = (
        0.3
    )
    odds[-35:] *= 2 if scene.bodies[-1].name == "occluder" else 1
    frames = rng.choice(len(odds), min(count, len(odds)), replace=False, p=odds / odds.sum())
    glossy = np.array([False] + [body.label == OBSTACLE for body in scene.bodies])
    entities = []
    for index, frame in enumerate(sorted(frames)):
        shot = _shoot(renderer, scene, frame, (0, 0, *scene.size))
        if degraded:
            shot.color = degrade(rng, shot.color, glossy[shot.ids], scene.look.floor.color)
        _write_passes(clip, index, {"img": shot.color, "id": _ID_COLORS[shot.ids]})
        entities.append(_entities(scene, shot))
    _write_records(clip, scene, entities)


def write_states(clip: Clip, scene: Scene) -> None:
    _write_records(clip, scene, true_entities(scene))
