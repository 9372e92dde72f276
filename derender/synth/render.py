"""Filming a state."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from derender.errors import InputError
from derender.io.atomic import atomic_folder
from derender.state import VideoState, load_state
from derender.state.images import check_size, write_image
from derender.state.layout import FPS, Clip
from derender.state.overwriting import check_output, replacing
from derender.state.padding import has_padding, strip_padding
from derender.state.passes import id_color
from derender.state.records import FLAT_WORLDS
from derender.synth.clips import shots_of, write_scene
from derender.synth.restage import scene_of
from derender.synth.scene import Scene
from derender.synth.sets import LookName
from derender.video.reader import MAX_FRAMES
from derender.video.writer import write_video

RenderFormat = Literal["video", "agent"]

_RATES = (0.1, 1000)


def _at_agents_rate(state: VideoState, source: str | Path) -> VideoState:
    state = strip_padding(state) if has_padding(state) else state
    count = max(round(len(state.frames) * FPS / state.video.fps), 1)
    if count > MAX_FRAMES:
        raise InputError(
            source, f"longer than the limit of {MAX_FRAMES} frames at {FPS:g} a second"
        )
    rows = (np.arange(count) * state.video.fps / FPS).round().clip(0, len(state.frames) - 1)
    frames = [state.frames[int(row)] for row in rows]
    return state.model_copy(update={"frames": frames, "scenes": None})


def _write_video(
    path: Path,
    scene: Scene,
    state: VideoState,
    kinds: dict[str, Path],
    progress: Callable[[float], None],
) -> None:
    """`kinds` has a folder for each of the "id" and "depth" images that is wanted."""
    with ExitStack() as stack:
        folders = {kind: stack.enter_context(atomic_folder(own)) for kind, own in kinds.items()}
        append = stack.enter_context(write_video(path, scene.size, state.video.fps, 18, exact=True))
        for shot, frame in zip(shots_of(scene), state.frames, strict=True):
            # With no `scenes` to say which frames are black, those with no entities are.
            lit = frame.entities or any(s.start <= frame.index < s.stop for s in state.scenes or ())
            append(shot.color * bool(lit))
            for kind, pending in folders.items():
                write_image(pending / f"{kind}_image-{shot.frame}.png", shot.picture(kind))
            progress((shot.frame + 1) / scene.frame_count)
        if "id" in folders:
            colors = {name: id_color(number).tolist() for name, number in scene.numbers.items()}
            (folders["id"] / "ids.json").write_text(json.dumps({"version": 1, "colors": colors}))


def render(
    state: VideoState | str | Path,
    out: str | Path,
    *,
    look: LookName = "agent",
    seed: int = 0,
    masks: bool = False,
    depth: bool = False,
    format: RenderFormat = "video",
    overwrite: bool = False,
    progress: Callable[[float], None] | None = None,
) -> None:
    """Draw a state, or a state file, from its camera. docs/scenes.md explains the options."""
    for name, value, choices in (("look", look, LookName), ("format", format, RenderFormat)):
        if value not in get_args(choices):
            raise InputError(name, f"expected one of {', '.join(get_args(choices))}, not {value!r}")
    out, source = Path(out), Path("the state" if isinstance(state, VideoState) else state)
    if (out.suffix.lower() == ".mp4") != (format == "video"):
        wanted = "a file that ends in .mp4" if format == "video" else "a folder, for AGENT's layout"
        raise InputError(out, f"the output must be {wanted}")
    inputs = [] if isinstance(state, VideoState) else [source]
    state = state if isinstance(state, VideoState) else load_state(state)
    check_size(source, *state.video.size)
    if not 0 < len(state.frames) <= MAX_FRAMES:
        raise InputError(source, f"{len(state.frames)} frames; it needs 1 to {MAX_FRAMES}")
    if not _RATES[0] <= state.video.fps <= _RATES[1]:
        raise InputError(source, "video.fps: it must be from {} to {}".format(*_RATES))
    if depth and state.world in FLAT_WORLDS:
        raise InputError(source, "it is a flat animation, which has no depth images")
    if format == "video":
        wanted_kinds = {"id": ".masks"} if masks else {}
        wanted_kinds |= {"depth": ".depth"} if depth else {}
        kinds = {kind: out.with_suffix(suffix) for kind, suffix in wanted_kinds.items()}
        inputs = [*inputs, *([source.parent / state.video.path] if state.video.path else [])]
        scene = scene_of(state, look, seed, source)
        with replacing("render", overwrite, out, inputs=inputs, folders=kinds.values()):
            _write_video(out, scene, state, kinds, progress or (lambda _: None))
        return
    scene = scene_of(_at_agents_rate(state, source), look, seed, source)
    check_output("render", out, overwrite, inputs, is_folder=True)
    with atomic_folder(out) as pending:
        write_scene(Clip(pending), scene, images=masks or depth)
