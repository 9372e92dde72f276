"""Opening a trial's states for a model."""

from __future__ import annotations

from pathlib import Path

from derender.errors import InputError
from derender.reasoning.episode import Episode
from derender.reasoning.reading import episodes_of
from derender.reasoning.scenes import about
from derender.state import VideoState, load_state
from derender.state.layout import Trial


def for_model(state: VideoState, path: Path, agent: str | None = None) -> VideoState:
    """The state without its file's name, which may give a trial away; refused if it is unusable."""
    video = state.video.model_copy(update={"source": "video", "path": None})
    try:
        episodes_of(state := about(state.model_copy(update={"video": video}), agent))
    except InputError as error:
        raise InputError(path, error.cause) from error
    return state


def open_state(path: Path, agent: str | None = None) -> VideoState:
    return for_model(load_state(path), path, agent)


def doubt(state: VideoState) -> str | None:
    """Why a state is marked `check`, if it is."""
    if state.quality is None or state.quality.verdict != "check":
        return None
    codes = dict.fromkeys(finding.code for finding in state.quality.findings)
    return f"marked check ({', '.join(codes) or 'no findings'})"


def training_example(trial: Trial, agent: str | None = None) -> list[Episode]:
    clips = [*trial.familiarization, trial.expected]
    return [own for clip in clips for own in episodes_of(open_state(clip.state_path, agent))]
