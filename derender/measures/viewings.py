"""Pairing the trials of eye-trackers' exports with the states of the videos that they showed."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from derender.errors import InputError
from derender.measures.areas import Display
from derender.measures.gaze import DWELL_COLUMNS, SAMPLE_COLUMNS, Looks, Stimulus
from derender.measures.samples import read_trials
from derender.measures.study import Paths, Row, States, heading, paths_of
from derender.measures.tracker import Tracker
from derender.state import VideoState, load_state
from derender.state.folders import StateFile, read_states
from derender.state.layout import natural_key
from derender.state.load import load_header
from derender.video.sources import VIDEO_SUFFIXES
from derender.viz.footage import shared_end

TRIAL_COLUMNS = ("recording", "trial")
_SUFFIXES = (".csv", ".tsv", ".txt")
_KEPT = 200  # Stimuli.
_LATE = 1.0  # Seconds. A trial that begins later than this may be on another clock.
log = logging.getLogger(__name__)

Known = tuple[StateFile | None, VideoState]  # A state that has a file may lack its frames.


class Viewing(NamedTuple):
    names: Row  # Of its recording, its trial and its state.
    stimulus: Stimulus
    looks: Looks

    def sample_rows(self) -> Iterator[Row]:
        return (row | self.names for row in self.stimulus.sample_rows(self.looks))

    def dwell_rows(self) -> Iterator[Row]:
        return (row | self.names for row in self.stimulus.dwell_rows(self.looks))


def _is_export(path: Path) -> bool:
    """Whether it may be an eye-tracker's. Our own tables of gaze are not."""
    if path.suffix.lower() not in _SUFFIXES or not path.is_file():
        return False
    with path.open("rb") as stream:
        ours = (",".join(columns).encode() for columns in (SAMPLE_COLUMNS, DWELL_COLUMNS))
        return not stream.read(100).startswith(tuple(ours))


def recordings(samples: Paths) -> Iterator[tuple[Path, str]]:
    """Each file that is named or is under a folder, with a name that tells it from the others."""
    roots = paths_of(samples)
    for root in roots:
        if not root.is_dir():
            yield root, root.as_posix() if len(roots) > 1 else root.name
            continue
        found = list(filter(_is_export, root.rglob("[!.]*")))
        if not found:
            raise InputError(root, f"no {', '.join(_SUFFIXES)} files in it")
        for path in sorted(found, key=natural_key):
            yield path, (path if len(roots) > 1 else path.relative_to(root)).as_posix()


def _without_suffix(name: str) -> Path:
    path = Path(name.replace("\\", "/").casefold())
    return path.with_suffix("") if path.suffix in (*VIDEO_SUFFIXES, ".json") else path


def _shown(path: Path, video: str | None, known: list[Known]) -> list[int]:
    """Which states are of this video: those whose names end most like its own."""

    def likeness(file: StateFile | None, state: VideoState) -> int:
        if video is None:
            return 1
        names = state.video.source, state.video.path or "", file.name if file else ""
        return max(shared_end(_without_suffix(video), _without_suffix(name)) for name in names)

    scores = [likeness(*own) for own in known]
    best = [number for number, score in enumerate(scores) if score == max(scores) > 0]
    scenes = {known[number][1].video.scene for number in best}
    if len(best) > 1 and (None in scenes or len(scenes) < len(best)):
        advice = "name fewer states" if video else "name the column that says which with --video"
        raise InputError(path, f"{video or 'its video'} may be any of {len(best)} states; {advice}")
    return best


def viewings(
    states: States, samples: Paths, tracker: Tracker, display: Display
) -> Iterator[Viewing]:
    """Each trial of each recording, with each state of its video."""
    known: list[Known] = (
        [(None, states)]
        if isinstance(states, VideoState)
        else [(file, own.state) for file, own in read_states(paths_of(states), load_header)]
    )

    @lru_cache(_KEPT)
    def opened(number: int) -> tuple[Row, Stimulus]:
        file, state = known[number]
        state = load_state(file.path) if file else state
        if not state.frames:
            raise InputError(file.path if file else "the state", "it has no frames")
        return heading(file, state), Stimulus(state, display)

    for path, recording in recordings(samples):
        unit, unknown, starts, is_used = None, dict[str, None](), [], False
        for trial in read_trials(path, tracker.columns, tracker.decimal):
            if not (shown := [opened(number) for number in _shown(path, trial.video, known)]):
                unknown[repr(trial.video)] = None
                continue
            unit = unit or tracker.unit_of(path, trial, max(own.edges[-1] for _, own in shown))
            times = tracker.seconds(path, trial, unit)
            starts.append(times.min())
            for names, stimulus in shown:
                looks = stimulus.looks(times, tracker.pixels(path, trial, stimulus.bounds))
                is_used |= bool((looks.rows >= 0).any())
                _check_screen(path, looks)
                own = {
                    "recording": recording.encode(errors="replace").decode(),
                    "trial": trial.name or None,
                }
                yield Viewing(names | own, stimulus, looks)
        listed = ", ".join(list(unknown)[:5])
        if not starts:
            raise InputError(path, f"no state is of a video that it names: {listed}")
        if unknown:
            log.warning("%s: passed over, as no state is of them: %s", path, listed)
        advice = "if the tracker has a clock of its own, pass --start"
        if not is_used:
            raise InputError(
                path, f"no sample falls within the video, with times in {unit}; {advice}"
            )
        if max(starts) > _LATE:
            log.warning("%s: a trial begins %.1f s into its video; %s", path, max(starts), advice)


def _check_screen(path: Path, looks: Looks) -> None:
    if np.sum(looks.status == "off_screen") > np.isin(looks.status, ("entity", "background")).sum():
        log.warning("%s: most of a trial is off the screen; see --screen, --at and --origin", path)
