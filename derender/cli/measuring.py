"""What the commands that measure states share: their flags, their warnings and their outputs."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TextIO

from typer import Argument, BadParameter, Option

from derender.cli.console import warn

States = Annotated[list[Path], Argument(help="State files, or folders of them.")]
Table = Annotated[Path, Option(help="The CSV file to write.")]
#: The loggers whose warnings are printed.
_WARNERS = "derender.measures", "derender.inference"


class _Warnings(logging.Handler):
    """Says each only once."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            warn(message)


def check_suffix(flag: str, path: Path, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes:
        raise BadParameter(f"the file's name must end in {' or '.join(suffixes)}", param_hint=flag)


def numbers(flag: str, text: str | None) -> list[float] | None:
    """From such as 1920x1080 or 420,180."""
    try:
        return None if text is None else [float(word) for word in re.split("[xX\xd7,]", text)]
    except ValueError:
        raise BadParameter("expected numbers separated by x or a comma", param_hint=flag) from None


@contextmanager
def measuring(
    command: str, overwrite: bool, inputs: list[Path], table: Path, *more: Path
) -> Iterator[TextIO]:
    """Yields the stream of `table`. The command writes its other outputs itself, last of all."""
    from derender.state.overwriting import replacing

    loggers, handler = [*map(logging.getLogger, _WARNERS)], _Warnings()
    for logger in loggers:
        logger.addHandler(handler)
    try:
        with replacing(command, overwrite, table, *more, inputs=inputs), writing(table) as stream:
            yield stream
    finally:
        for logger in loggers:
            logger.removeHandler(handler)


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    from derender.io.atomic import atomic_path

    with atomic_path(path) as pending, pending.open("w", encoding="utf-8", newline="") as stream:
        yield stream
