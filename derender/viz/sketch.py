"""What a still figure shows of a scene: where each thing rests, or the path that it takes."""

from __future__ import annotations

import itertools
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from derender.errors import InputError
from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.state import Entity, FrameState, VideoState
from derender.state.folders import StateFile
from derender.state.labels import AGENT
from derender.state.layout import PROCESSED_NAME, STATE_NAME
from derender.viz.draw import is_in_metres

MAX_SCENES, MAX_THINGS = 60, 1500  # Of a figure. A thing counts once in each scene.
_MOVED = 0.5  # Of a thing's own width.


@dataclass(frozen=True, eq=False)
class Mover:
    first: Entity
    last: Entity
    times: Array  # From its first frame to its last.
    centers: Array  # (frames, 3), NaN while it is absent.
    visible: Array


@dataclass(frozen=True, eq=False)
class Sketch:
    name: str
    camera: Camera
    times: Array  # From the scene's start.
    movers: list[Mover]  # Every agent, and the objects that move.
    still: list[Entity]  # The rest, each where it spends most of the scene.
    is_in_metres: bool
    world: str | None = None


def _sketch(name: str, state: VideoState, frames: list[FrameState]) -> Sketch:
    tracks: dict[str, dict[int, Entity]] = {}
    for row, frame in enumerate(frames):
        for entity in frame.entities:
            tracks.setdefault(entity.id, {})[row] = entity
    movers, still, times = [], [], np.array([frame.time - frames[0].time for frame in frames])
    for track in tracks.values():
        poses = list(track.values())
        places, label = np.array([entity.center for entity in poses]), poses[0].label
        moved = np.linalg.norm(np.ptp(places, axis=0)) > _MOVED * max(poses[0].size)
        if label == AGENT or (label < AGENT and moved):
            rows, own = np.array(list(track)) - min(track), times[min(track) : max(track) + 1]
            centers, visible = np.full((len(own), 3), np.nan), np.zeros(len(own), bool)
            centers[rows], visible[rows] = places, [e.visible for e in poses]
            movers.append(Mover(poses[0], poses[-1], own, centers, visible))
        else:
            still.append(poses[np.linalg.norm(places - np.median(places, 0), axis=1).argmin()])
    return Sketch(
        name,
        state.camera_at(frames[0].index),
        times,
        movers,
        still,
        is_in_metres(state),
        state.world,
    )


def _scenes(state: VideoState) -> list[list[FrameState]]:
    """In a state that lists none, empty frames divide them."""
    if state.scenes:
        return [state.frames[scene.start : scene.stop] for scene in state.scenes]
    runs = itertools.groupby(state.frames, lambda frame: bool(frame.entities))
    return [list(run) for filled, run in runs if filled]


def sketches_of(file: StateFile, state: VideoState, wanted: Collection[int]) -> list[Sketch]:
    """One for each scene, or for each whose number is `wanted`."""
    if not state.ids:
        raise InputError(file.path, "it has no entities to draw")
    folder, _, base = file.name.rpartition("/")
    by_folder = base in (STATE_NAME, PROCESSED_NAME, "scene_c.json")
    name = (folder or file.path.absolute().parent.name) if by_folder else file.name
    name, scenes = name.removesuffix(".json"), _scenes(state)
    return [
        _sketch(name + f", scene {number}" * (len(scenes) > 1), state, own)
        for number, own in enumerate(scenes, state.video.scene or 1)
        if own and (not wanted or number in wanted)
    ]


def check_count(file: StateFile, sketches: Collection[Sketch]) -> None:
    things = sum(len(sketch.movers) + len(sketch.still) for sketch in sketches)
    if len(sketches) > MAX_SCENES or things > MAX_THINGS:
        limit = f"{MAX_SCENES} scenes and {MAX_THINGS} things"
        raise InputError(
            file.path, f"a figure has a limit of {limit}; name fewer states, or pass --scene"
        )
