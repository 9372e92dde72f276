"""The one exception that means "your input is at fault"."""

from __future__ import annotations

from os import PathLike

DETECTRON2_HINT = (
    "detectron2 is not installed, and pip cannot install it: in a clone, run "
    "`conda env create -f environment.yml` and `conda activate derender`"
)


class InputError(ValueError):
    """A file or option cannot be used. The message is one line: the source, then the cause."""

    def __init__(self, source: str | PathLike[str], cause: str) -> None:
        super().__init__(source, cause)
        self.source = str(source)
        self.cause = " ".join(cause.split())

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"
