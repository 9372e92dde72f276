"""Opening a trial's states for a model."""

from __future__ import annotations

from pathlib import Path

from derender.errors import InputError
from derender.reasoning.episode import Episode, episode_of
from derender.state import VideoState, load_state
from derender.state.layout import Trial


def for_model(state: VideoState, path: Path) -> VideoState:
    """The state without its file's name, which may give a trial away; refused if it is unusable."""
    state = state.model_copy(update={"video": state.video.model_copy(update={"source": "video"})})
    try:
        episode_of(state)
    except InputError as error:
        raise InputError(path, error.cause) from error
    return state


def open_state(path: Path) -> VideoState:
    return for_model(load_state(path), path)


def training_example(trial: Trial) -> list[Episode]:
    clips = [*trial.familiarization, trial.expected]
    return [episode_of(open_state(clip.state_path)) for clip in clips]
