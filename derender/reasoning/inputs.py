"""Opening a trial's states for a model."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from derender.errors import InputError
from derender.reasoning.episode import Episode, identified
from derender.reasoning.reading import episodes_of
from derender.reasoning.scenes import about
from derender.state import VideoState, load_state
from derender.state.folders import verdict_of
from derender.state.layout import Trial


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(path, error.cause) from error


def for_model(state: VideoState, path: Path, agent: str | None = None) -> VideoState:
    """The state without its file's name, which may give a trial away."""
    video = state.video.model_copy(update={"source": "video", "path": None})
    with _naming(path):
        return about(state.model_copy(update={"video": video}), agent)


def read_episodes(state: VideoState, path: Path) -> list[Episode]:
    """A state that a model of an agent cannot use is refused under its file's name."""
    with _naming(path):
        return episodes_of(state)


def open_state(path: Path, agent: str | None = None) -> VideoState:
    return for_model(load_state(path), path, agent)


def doubt(state: VideoState, path: Path | None = None) -> str | None:
    """Why a state is marked `check`, if it is, and its file has not been accepted."""
    if state.quality is None or verdict_of(state, path) != "check":
        return None
    codes = dict.fromkeys(finding.code for finding in state.quality.findings)
    return f"marked check ({', '.join(codes) or 'no findings'})"


def training_example(trial: Trial, agent: str | None = None) -> list[Episode]:
    clips = [*trial.familiarization, trial.expected]
    paths = [clip.state_path for clip in clips]
    return identified([e for path in paths for e in read_episodes(open_state(path, agent), path)])
