"""The one exception that means "your input is at fault"."""

from __future__ import annotations

from os import PathLike


class InputError(ValueError):
    """A file or option cannot be used. The message is one line: the source, then the cause."""

    def __init__(self, source: str | PathLike[str], cause: str) -> None:
        super().__init__(source, cause)
        self.source = str(source)
        self.cause = " ".join(cause.split())

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"
