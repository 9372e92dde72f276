"""The public function `infer`. docs/inference.md explains its rows."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from pathlib import Path

from derender.measures.study import Row, States, each_state, heading, paths_of
from derender.pipeline.on_demand import derender_videos
from derender.reasoning.inference import Inference, Scene, inferences, scenes_in
from derender.reasoning.inputs import doubt
from derender.state import VideoState
from derender.state.layout import TRUTH_SUFFIX, is_state
from derender.video.sources import find_sources

log = logging.getLogger(__name__)


def _videos_in(path: Path) -> list[Path]:
    """The videos that an input names: none if it is a state, or a folder that has states."""
    if not path.is_dir():
        return [] if is_state(path) else [path]
    if any(not file.name.endswith(TRUTH_SUFFIX) for file in path.rglob("[!.]*.json")):
        return []
    return list(find_sources(path))


def _opened(inputs: States) -> Iterator[tuple[str, VideoState]]:
    """Each state with its name. Videos come last, and are derendered together."""
    paths = [] if isinstance(inputs, VideoState) else paths_of(inputs)
    found = {path: _videos_in(path) for path in paths}
    videos = [video for each in found.values() for video in each]
    states = inputs if isinstance(inputs, VideoState) else [p for p in paths if not found[p]]
    for file, state in each_state(states):
        yield heading(file, state)["state"], state
    for path, state in zip(videos, derender_videos(videos, log.warning), strict=True):
        if why := doubt(state):
            log.warning("%s: its state is %s, so the inferences may be wrong", path, why)
        yield str(path), state


def _scenes(name: str, state: VideoState) -> list[Scene]:
    return scenes_in(state, lambda why: log.warning("%s: %s", name, why))


def inferred(
    inputs: States, familiarization: States, seed: int
) -> Iterator[tuple[str, list[Inference]]]:
    shown = [scene for name, own in _opened(familiarization) for scene in _scenes(name, own)]
    for name, state in _opened(inputs):
        yield name, inferences(_scenes(name, state), shown, seed)


def infer(inputs: States, *, familiarization: States = (), seed: int = 0) -> list[Row]:
    """Infer each agent's goal, beliefs, rewards and social intentions in every frame.

    `inputs` and `familiarization` are each a state, or paths of state files, videos or folders of
    either. Returns the rows that `derender infer` writes.
    """
    found = inferred(inputs, familiarization, seed)
    return [row for name, own in found for each in own for row in each.rows(name)]
