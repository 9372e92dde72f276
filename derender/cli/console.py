"""Progress bars and messages, on standard error."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from derender.io.tables import printable

if TYPE_CHECKING:
    from rich.progress import Progress


def say(message: str) -> None:
    """Print one line."""
    print(printable(message), file=sys.stderr)


def warn(message: str) -> None:
    say(f"warning: {message}")


def complain(error: Exception | str) -> None:
    if isinstance(error, OSError) and error.filename:
        error = f"{error.filename}: {error.strerror}"
    say(f"error: {error}")


def progress_bar() -> Progress:
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
