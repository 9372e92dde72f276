"""The rows of each measure for a whole study, one state at a time. Each names its state."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from derender.errors import InputError
from derender.measures.summary import METRES, summary_rows
from derender.measures.thresholds import Thresholds
from derender.state import VideoState, load_state
from derender.state.folders import StateFile, read_states, verdict_of
from derender.viz.footage import MovedFootage, find_footage, is_footage_of

Paths = str | Path | Iterable[str | Path]
States = VideoState | Paths
Row = dict[str, Any]

STATE_COLUMNS = ("state", "verdict")
log = logging.getLogger(__name__)


def paths_of(paths: Paths) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def each_state(states: States) -> Iterator[tuple[StateFile | None, VideoState]]:
    if isinstance(states, VideoState):
        return iter([(None, states)])
    return read_states(paths_of(states), load_state)


def heading(file: StateFile | None, state: VideoState) -> Row:
    """The values of `STATE_COLUMNS`."""
    verdict = verdict_of(state, file and file.path)
    if file and verdict == "check":
        log.warning("%s: this state is marked check; see `derender check`", file.path)
    return {"state": file.name if file else state.video.source, "verdict": verdict}


def _with_heading(row: Row, own: Row) -> Row:
    """`look` stays the last column."""
    look = row.pop("look")
    return row | own | {"look": look}


def study_rows(states: States, rows_of: Callable[[VideoState], Iterable[Row]]) -> Iterator[Row]:
    for file, state in each_state(states):
        own = heading(file, state)
        try:
            yield from (_with_heading(row, own) for row in rows_of(state))
        except InputError as error:
            raise InputError(file.path if file else error.source, error.cause) from error


def study_summary(states: States, limits: Thresholds, videos: Path | None) -> Iterator[Row]:
    """`videos` is a state's video, or a folder in which to look for each one's."""
    if videos and not videos.exists():
        raise InputError(videos, "no such file or folder")
    moved = MovedFootage(videos) if videos and videos.is_dir() else None
    conventions = 0
    for number, (file, state) in enumerate(each_state(states)):
        own = heading(file, state)
        if videos and not moved and number:
            raise InputError(
                videos, "one video was given for several states; give a folder of videos"
            )
        video = moved.find(own["state"], state) if moved else videos
        video = video or (file and find_footage(file.path, state))
        if file and not video:
            cause = "its video was not found, or has been replaced"
            log.warning("%s: no luminance, as %s; pass --videos", file.path, cause)
        elif video and not is_footage_of(video, state):
            log.warning("%s: it was not made from the video %s", own["state"], video)
        try:
            rows = [own | row for row in summary_rows(state, limits, video)]
        except InputError as error:
            if videos:
                raise
            log.warning(
                "%s: no luminance is given, because its video cannot be used: %s",
                own["state"],
                error,
            )
            rows = [own | row for row in summary_rows(state, limits)]
        conventions += any(row["scale"] != METRES for row in rows)
        yield from rows
    if conventions:
        cause = "lengths are a convention (agents are 0.2 wide); derender with --size for metres"
        log.warning("in %d state%s, %s", conventions, "s" * (conventions > 1), cause)
