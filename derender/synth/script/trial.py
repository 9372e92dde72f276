"""From a script to the states and videos of a trial."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from derender.errors import InputError
from derender.geometry import Camera
from derender.geometry.camera import focal_length
from derender.geometry.rigs import RIGS
from derender.io.atomic import atomic_folder
from derender.io.files import validate
from derender.io.yaml_files import read_yaml
from derender.scene.types import reading_order
from derender.state import VideoState
from derender.state.layout import Clip
from derender.synth.clips import check_replaceable, write_clip, write_states
from derender.synth.filming import shared_renderer
from derender.synth.scene import MAX_THINGS, Scene
from derender.synth.script.format import RIG_NAMES, Thing, Trial, Video, View
from derender.synth.script.steps import Performance
from derender.synth.script.things import set_up
from derender.synth.sets import dress
from derender.synth.stage import StepError
from derender.synth.truth import state_of, true_entities

_PAUSE = 6  # Frames before the first step and after the last.
_SIZE = (1080, 720)


def _camera(
    view: Any, size: tuple[int, int] | None, ground: float
) -> tuple[Camera, tuple[int, int]]:
    if isinstance(view, str) and view in RIG_NAMES:
        rig = RIGS[view + "_pit" * bool(ground)]
        return rig.camera(size or rig.sizes[1]), size or rig.sizes[1]
    if not isinstance(view, dict):
        raise StepError(f"camera: expected {', '.join(RIG_NAMES)}, or a position and a look_at")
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
        raise StepError(f"{stray[0]}: there is no such thing to take away")
    return {
        name: validate(Thing, trial.things.get(name, {}) | change, name)
        for name in trial.things | video.things
        if (change := video.things.get(name, {})) is not None
    }


def _scene(trial: Trial, video: Video) -> Scene:
    view = video.camera or trial.camera
    setup = set_up(_things(trial, video), two_goals=view == "two_goals")
    stage, (camera, size) = setup.stage, _camera(view, trial.size, setup.ground)
    if not 0 < len(stage.bodies) <= MAX_THINGS:
        raise StepError(f"it has {len(stage.bodies)} things, and needs 1 to {MAX_THINGS}")
    stage.wait(_PAUSE)
    Performance(setup, np.array(camera.position)).run(video.steps)
    bodies = sorted(stage.bodies.values(), key=reading_order)
    shown = [pose for b in bodies if b.color for pose in dict.fromkeys(b.poses) if pose]
    return dress(camera, size, bodies, stage.frame_count + _PAUSE, trial.look, trial.seed, shown)


def _videos(trial: Trial) -> Iterator[tuple[str, str, Video]]:
    """Each video's folder, and what a message calls it."""
    for number, video in enumerate(trial.familiarization, 1):
        yield f"Familiarization_video_{number}", f"familiarization {number}", video
    for name in ("expected", "surprising"):
        if (video := getattr(trial, name)) is not None:
            yield name, name, video


class Script:
    """A trial, from `load_script`."""

    def __init__(self, trial: Trial, source: Path) -> None:
        name = trial.name or source.stem
        self.folder = Path(f"type_{trial.type}", f"{trial.split}_set", name)
        self._scenes: dict[str, Scene] = {}
        for folder, title, video in _videos(trial):
            try:
                self._scenes[folder] = _scene(trial, video)
            except (StepError, InputError) as error:
                raise InputError(source, f"{title}: {error}") from error
        if not self._scenes:
            raise InputError(source, "it has no video: add familiarization, expected or surprising")

    def states(self) -> dict[str, VideoState]:
        """Each video's true state, by the name of its folder. Nothing is rendered."""
        return {name: state_of(scene, true_entities(scene)) for name, scene in self._scenes.items()}

    def write(
        self, out: str | Path, *, video: bool = True, images: bool = False, overwrite: bool = False
    ) -> Path:
        """Add the trial to the dataset `out`, in AGENT's layout. Returns the trial's folder."""
        folder = Path(out) / self.folder
        check_replaceable(folder, overwrite)
        with atomic_folder(folder) as pending:
            for name, scene in self._scenes.items():
                (clip := Clip(pending / name)).folder.mkdir()
                if video:
                    write_clip(clip, shared_renderer(), scene, images)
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
