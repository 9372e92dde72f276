"""The public function `infer`. docs/inference.md explains its rows."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from pathlib import Path

from derender.measures.study import Row, States, each_state, heading, paths_of
from derender.reasoning.inference import Inference, Scene, inferences, scenes_in
from derender.reasoning.inputs import doubt
from derender.state import VideoState

log = logging.getLogger(__name__)


def _is_video(path: Path) -> bool:
    """A folder that has no JSON in it holds the frames of a video."""
    return not any(path.rglob("*.json")) if path.is_dir() else path.suffix.lower() != ".json"


def _opened(inputs: States) -> Iterator[tuple[str, VideoState]]:
    """Each state with its name. Videos come last, and are derendered together."""
    paths = [] if isinstance(inputs, VideoState) else paths_of(inputs)
    videos = [path for path in paths if _is_video(path)]
    states = inputs if isinstance(inputs, VideoState) else [p for p in paths if p not in videos]
    for file, state in each_state(states):
        yield heading(file, state)["state"], state
    if videos:
        from derender.pipeline.derenderer import Derenderer

        derendered = Derenderer.load().together(videos, same_camera=None)
        for path, state in zip(videos, derendered, strict=True):
            if why := doubt(state):
                log.warning("%s: its state is %s, so what is inferred may be wrong", path, why)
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

    `inputs` and `familiarization` are each a state, or paths of state files, of folders of them or
    of videos. Returns the rows that `derender infer` writes.
    """
    found = inferred(inputs, familiarization, seed)
    return [row for name, own in found for each in own for row in each.rows(name)]
