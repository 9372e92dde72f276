"""The measures' files: writing their rows, and the text of each for one state."""

from __future__ import annotations

import io
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TextIO

from derender.io.tables import printable
from derender.measures.areas import AOI_COLUMNS, Display, aoi_rows
from derender.measures.events import EVENT_COLUMNS, event_rows, sidecar
from derender.measures.study import STATE_COLUMNS, Row, study_rows, study_summary
from derender.measures.summary import SUMMARY_COLUMNS
from derender.measures.thresholds import Thresholds
from derender.measures.viewings import Viewings
from derender.state import VideoState
from derender.state.tabular import write_csv

Writer = Callable[[TextIO, Iterable[Row]], int]  # It returns the number of rows.


def write_events(stream: TextIO, rows: Iterable[Row]) -> int:
    """As BIDS asks: tabs, a line for each row, and n/a for what is missing."""

    def cell(value: object) -> object:
        return printable(value) if isinstance(value, str) else "n/a" if value is None else value

    columns = *EVENT_COLUMNS, "scene", *STATE_COLUMNS, "look"
    cells = ({name: cell(value) for name, value in row.items()} for row in rows)
    return write_csv(stream, columns, cells, delimiter="\t", lineterminator="\n")


def write_areas(stream: TextIO, rows: Iterable[Row]) -> int:
    cells = (row | {"polygon": json.dumps(row["polygon"], separators=(",", ":"))} for row in rows)
    return write_csv(stream, (*AOI_COLUMNS, *STATE_COLUMNS, "look"), cells)


def write_summary(stream: TextIO, rows: Iterable[Row]) -> int:
    return write_csv(stream, (*STATE_COLUMNS, *SUMMARY_COLUMNS), rows)


def write_gaze(samples: TextIO, dwell: TextIO, viewings: Viewings) -> Counter[str]:
    """Returns how many samples have each status."""
    counts, totals = Counter[str](), list[Row]()

    def rows() -> Iterator[Row]:
        for viewing in viewings:
            counts.update(viewing.looks.status.tolist())
            totals.extend(viewing.dwell_rows())
            yield from viewing.sample_rows()

    write_csv(samples, viewings.sample_columns, rows())
    write_csv(dwell, viewings.dwell_columns, totals)
    return counts


def _text(write: Writer, rows: Iterable[Row]) -> str:
    write(stream := io.StringIO(), rows)
    return stream.getvalue()


def events_tsv(state: VideoState) -> str:
    return _text(write_events, study_rows(state, partial(event_rows, limits=Thresholds())))


def events_json(limits: Thresholds | None = None) -> str:
    return json.dumps(sidecar(limits or Thresholds()), indent=2) + "\n"


def aoi_csv(state: VideoState) -> str:
    return _text(write_areas, study_rows(state, partial(aoi_rows, display=Display())))


def summary_csv(state: VideoState, video: Path | None = None) -> str:
    return _text(write_summary, study_summary(state, Thresholds(), video))
