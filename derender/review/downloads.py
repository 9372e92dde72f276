"""The files that the page offers: of one state, and the table of the whole study."""

from __future__ import annotations

import io
import itertools
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from derender.measures import files
from derender.measures.areas import Display, aoi_rows
from derender.measures.events import event_rows
from derender.measures.study import Row, study_rows, study_summary
from derender.measures.thresholds import Thresholds
from derender.state import folders
from derender.state.tabular import write_csv

_ROWS_AT_ONCE = 5000


def _table(path: Path) -> Iterator[str]:
    """A part at a time. A file that cannot be read is among the page's notices."""
    rows, is_first = folders.study_rows([path], lambda _: None), True
    while (part := list(itertools.islice(rows, _ROWS_AT_ONCE))) or is_first:
        write_csv(text := io.StringIO(), folders.STUDY_COLUMNS, part)
        yield text.getvalue() if is_first else text.getvalue().split("\n", 1)[1]
        is_first = False


def _whole(write: files.Writer, rows: Iterator[Row]) -> Iterator[str]:
    write(text := io.StringIO(), rows)
    return iter([text.getvalue()])


#: By the end of the file's name; each from a state's path, or a folder's.
DOWNLOADS: dict[str, Callable[[Path], Iterator[str]]] = {
    "table.csv": _table,
    "events.tsv": lambda path: _whole(
        files.write_events, study_rows(path, partial(event_rows, limits=Thresholds()))
    ),
    "events.json": lambda _: iter([files.events_json()]),
    "aoi.csv": lambda path: _whole(
        files.write_areas, study_rows(path, partial(aoi_rows, display=Display()))
    ),
    "summary.csv": lambda path: _whole(
        files.write_summary, study_summary(path, Thresholds(), None)
    ),
}
