"""Opening a trial's states for a model."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from derender.errors import InputError
from derender.reasoning.episode import Episode, identified
from derender.reasoning.reading import episodes_of
from derender.reasoning.scenes import about
from derender.state import VideoState, load_state
from derender.state.folders import verdict_of
from derender.state.layout import Trial


def for_model(states: Sequence[VideoState], agent: str | None = None) -> list[VideoState]:
    """A trial's states without their files' names, which may give it away."""
    nameless = {"source": "video", "path": None}
    copies = [s.model_copy(update={"video": s.video.model_copy(update=nameless)}) for s in states]
    return about(copies, agent)


def read_episodes(states: Sequence[VideoState], paths: Sequence[Path]) -> list[Episode]:
    """A state that a model of an agent cannot use is refused under its file's name."""
    episodes = []
    for state, path in zip(states, paths, strict=True):
        try:
            episodes += episodes_of(state)
        except InputError as error:
            raise InputError(path, error.cause) from error
    return episodes


def open_states(paths: Sequence[Path], agent: str | None = None) -> list[VideoState]:
    return for_model([load_state(path) for path in paths], agent)


def doubt(state: VideoState, path: Path | None = None) -> str | None:
    """Why a state is marked `check`, if it is, and its file has not been accepted."""
    if state.quality is None or verdict_of(state, path) != "check":
        return None
    codes = dict.fromkeys(finding.code for finding in state.quality.findings)
    return f"marked check ({', '.join(codes) or 'no findings'})"


def training_example(trial: Trial, agent: str | None = None) -> list[Episode]:
    clips = [*trial.familiarization, trial.expected]
    paths = [clip.state_path for clip in clips]
    return identified(read_episodes(open_states(paths, agent), paths))
