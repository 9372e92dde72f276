"""The files that the page offers, of one state or of the whole study."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from derender.errors import InputError
from derender.measures import files
from derender.measures.areas import Display, aoi_rows
from derender.measures.events import event_rows
from derender.measures.study import Row, study_rows, study_summary
from derender.measures.thresholds import Thresholds
from derender.state import folders
from derender.state.tabular import write_csv

SIDECAR = "events.json"
#: By the end of the file's name: what writes it, and the rows of a state's file.
TABLES: dict[str, tuple[files.Writer, Callable[[Path], Iterable[Row]]]] = {
    "table.csv": (
        lambda stream, rows: write_csv(stream, folders.STUDY_COLUMNS, rows),
        lambda path: folders.study_rows([path]),
    ),
    "events.tsv": (
        files.write_events,
        lambda path: study_rows(path, partial(event_rows, limits=Thresholds())),
    ),
    "aoi.csv": (
        files.write_areas,
        lambda path: study_rows(path, partial(aoi_rows, display=Display())),
    ),
    "summary.csv": (files.write_summary, lambda path: study_summary(path, Thresholds(), None)),
}


def download(
    kind: str, states: Sequence[folders.StateFile], tell: Callable[[str], None]
) -> Iterator[str]:
    """A state at a time, whose rows have its name in the study. `tell` hears of any left out."""
    if kind == SIDECAR:
        yield files.events_json()
        return
    write, rows_of = TABLES[kind]
    write(heading := io.StringIO(), [])
    yield heading.getvalue()
    for file in states:
        try:
            write(text := io.StringIO(), (r | {"state": file.name} for r in rows_of(file.path)))
        except InputError as error:
            tell(f"{file.name} is left out of {kind}: {error.cause}")
        else:
            yield text.getvalue().removeprefix(heading.getvalue())
