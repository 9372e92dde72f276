"""The public functions. Each takes a state, a file, a folder or a list of paths.

docs/analysis.md explains the options and the columns.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from derender.measures.areas import Display, aoi_rows
from derender.measures.comparison import compared
from derender.measures.dwell import Bins
from derender.measures.events import event_rows
from derender.measures.study import Paths, Row, States, study_rows, study_summary
from derender.measures.thresholds import Thresholds
from derender.measures.tracker import Tracker
from derender.measures.viewings import Viewings


def find_events(states: States, **thresholds: float) -> list[Row]:
    """A row for each event, as `derender events` writes them."""
    limits = Thresholds(**thresholds)
    return list(study_rows(states, partial(event_rows, limits=limits)))


def areas_of_interest(
    states: States,
    *,
    margin: float = 0,
    screen: Sequence[float] | None = None,
    at: Sequence[float] | None = None,
) -> list[Row]:
    """A row for each entity that shows in each frame, as `derender aoi` writes them."""
    return list(study_rows(states, partial(aoi_rows, display=Display(screen, at, margin))))


def map_gaze(
    states: States,
    samples: Paths,
    *,
    margin: float = 0,
    screen: Sequence[float] | None = None,
    at: Sequence[float] | None = None,
    trial: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    bins: float | None = None,
    lock: str | None = None,
    **options: Any,
) -> tuple[list[Row], list[Row]]:
    """The rows of the samples, and those of the dwell times. `options` are `derender gaze`'s."""
    trial, keep = ((own,) if isinstance(own, str) else tuple(own) for own in (trial, keep))
    tracker = Tracker(trial=trial, keep=keep, **options)
    viewings = Viewings(states, samples, tracker, Display(screen, at, margin), Bins(bins, lock))
    rows: tuple[list[Row], list[Row]] = [], []
    for viewing in viewings:
        rows[0].extend(
            {n: row[n] for n in viewings.sample_columns} for row in viewing.sample_rows()
        )
        rows[1].extend({n: row[n] for n in viewings.dwell_columns} for row in viewing.dwell_rows())
    return rows


def summarize(
    states: States, *, videos: str | Path | None = None, **thresholds: float
) -> list[Row]:
    """A row for each entity in each scene, as `derender summary` writes them."""
    limits = Thresholds(**thresholds)
    return list(study_summary(states, limits, None if videos is None else Path(videos)))


def compare(
    a: States, b: States, *, videos: str | Path | None = None, **thresholds: float
) -> list[Row]:
    """A row for each measure of each entity, as `derender summary --compare` writes them."""
    return list(compared(*(summarize(own, videos=videos, **thresholds) for own in (a, b))).rows())
