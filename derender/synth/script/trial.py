"""From a script to the states and videos of a trial."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from derender.errors import InputError
from derender.geometry import Camera
from derender.geometry.camera import focal_length
from derender.geometry.flat import DISTANCE
from derender.geometry.rigs import RIGS
from derender.io.atomic import atomic_folder
from derender.io.files import validate
from derender.io.yaml_files import read_yaml
from derender.scene.types import reading_order
from derender.state import VideoState
from derender.state.layout import Clip
from derender.state.overwriting import check_output
from derender.state.records import FLAT_WORLDS
from derender.synth.clips import write_scene, write_states
from derender.synth.scene import MAX_THINGS, Body, Scene
from derender.synth.script.flat import check_drawable, flattened, framing
from derender.synth.script.format import RIG_NAMES, Drawing, Thing, Trial, Video, View
from derender.synth.script.steps import Performance
from derender.synth.script.things import set_up
from derender.synth.sets import dress
from derender.synth.stage import StepError
from derender.synth.truth import state_of, true_entities

_PAUSE = 6  # Frames before the first step and after the last.
_TESTS = ("expected", "surprising")
_SIZE, _FLAT_SIZE = (1080, 720), (720, 480)


def _camera(
    view: Any, size: tuple[int, int] | None, ground: float
) -> tuple[Camera, tuple[int, int]]:
    if isinstance(view, str) and view in RIG_NAMES:
        rig = RIGS[view + "_pit" * bool(ground)]
        return rig.camera(size or rig.sizes[1]), size or rig.sizes[1]
    if not isinstance(view, dict):
        names = ", ".join([*RIG_NAMES, *FLAT_WORLDS])
        raise StepError(f"camera: expected {names}, or a position and a look_at")
    own, size = validate(View, view, "camera"), size or _SIZE
    x, y, z = np.subtract(own.look_at, own.position)
    if not (x or y or z):
        raise StepError("camera: it looks at its own position")
    euler = np.degrees(
        [math.atan2(-y, math.hypot(x, z)), math.atan2(x, z) if x or z else math.pi, 0]
    )
    position, focal = np.add(own.position, (0, ground, 0)), focal_length(size[0], own.field_of_view)
    return Camera.from_euler(position, euler, size, focal), size


def _things(trial: Trial, video: Video) -> dict[str, Thing]:
    if stray := [
        k for k, change in video.things.items() if change is None and k not in trial.things
    ]:
        raise StepError(f"{stray[0]}: there is no such thing to remove")
    return {
        name: validate(Thing, trial.things.get(name, {}) | change, name)
        for name in trial.things | video.things
        if (change := video.things.get(name, {})) is not None
    }


class _Performed(NamedTuple):
    bodies: list[Body]
    frame_count: int
    view: Drawing | tuple[Camera, tuple[int, int]]


def _drawing(view: Any) -> Drawing | None:
    view = {"view": view} if view in FLAT_WORLDS else view
    return validate(Drawing, view, "camera") if isinstance(view, dict) and "view" in view else None


def _performed(trial: Trial, video: Video) -> _Performed:
    view, things = video.camera or trial.camera, _things(trial, video)
    if drawing := _drawing(view):
        check_drawable(things, drawing.view)
    setup = set_up(things, two_goals=view == "two_goals")
    stage, filmed = setup.stage, drawing or _camera(view, trial.size, setup.ground)
    if not 0 < len(stage.bodies) <= MAX_THINGS:
        raise StepError(f"it has {len(stage.bodies)} things, and needs 1 to {MAX_THINGS}")
    stage.wait(_PAUSE)
    viewer = (0, 0, -DISTANCE) if isinstance(filmed, Drawing) else filmed[0].position
    Performance(setup, np.array(viewer)).run(video.steps)
    return _Performed(sorted(stage.cast, key=reading_order), stage.frame_count + _PAUSE, filmed)


def _scene(trial: Trial, own: _Performed, every: Iterable[_Performed]) -> Scene:
    if isinstance(own.view, Drawing):
        bodies = [body for other in every if other.view == own.view for body in other.bodies]
        picture = framing(own.view, trial.size or _FLAT_SIZE, bodies)
        return flattened(own.bodies, own.frame_count, *picture)
    shown = [pose for b in own.bodies if b.color for pose in dict.fromkeys(b.poses) if pose]
    return dress(*own.view, own.bodies, own.frame_count, trial.look, trial.seed, shown)


def _videos(trial: Trial) -> Iterator[tuple[str, str, Video]]:
    """Each video's folder, and what a message calls it."""
    for number, video in enumerate(trial.familiarization, 1):
        yield f"Familiarization_video_{number}", f"familiarization {number}", video
    for name in _TESTS:
        if (video := getattr(trial, name)) is not None:
            yield name, name, video


def _scenes(trial: Trial, source: Path) -> dict[str, Scene]:
    videos: dict[str, _Performed] = {}
    for folder, title, video in _videos(trial):
        try:
            videos[folder] = _performed(trial, video)
        except (StepError, InputError) as error:
            raise InputError(source, f"{title}: {error}") from error
    if not videos:
        raise InputError(source, "it has no video: add familiarization, expected or surprising")
    return {folder: _scene(trial, own, videos.values()) for folder, own in videos.items()}


def scenes_of(script: Mapping[str, Any], source: Path) -> dict[str, Scene]:
    """By folder name. The two tests last equally long, so that length says nothing."""
    scenes = _scenes(validate(Trial, dict(script), source), source)
    longer = max(scenes[name].frame_count for name in _TESTS)
    return scenes | {name: replace(scenes[name], frame_count=longer) for name in _TESTS}


class Script:
    """A trial, from `load_script`."""

    def __init__(self, trial: Trial, source: Path) -> None:
        self.folder = Path(f"type_{trial.type}", f"{trial.split}_set", trial.name or source.stem)
        self._scenes = _scenes(trial, source)

    def states(self) -> dict[str, VideoState]:
        """Each video's true state, by the name of its folder. Nothing is rendered."""
        return {name: state_of(scene, true_entities(scene)) for name, scene in self._scenes.items()}

    def write(
        self, out: str | Path, *, video: bool = True, images: bool = False, overwrite: bool = False
    ) -> Path:
        """Add the trial to the dataset `out`, in AGENT's layout. Returns the trial's folder."""
        folder = Path(out) / self.folder
        check_output("script", folder, overwrite, is_folder=True)
        with atomic_folder(folder) as pending:
            for name, scene in self._scenes.items():
                (clip := Clip(pending / name)).folder.mkdir()
                if video:
                    write_scene(clip, scene, images)
                else:
                    write_states(clip, scene)
            (pending / "version.txt").write_text("extended")
        return folder


def load_script(source: str | Path | Mapping[str, Any]) -> Script:
    """Read a YAML file, or the same data as a dict. Every step is checked before this returns."""
    if isinstance(source, Mapping):
        path, data = Path("script"), dict(source)
    else:
        path, data = Path(source), read_yaml(Path(source))
    return Script(validate(Trial, data, path), path)
