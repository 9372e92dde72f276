"""The one exception that means "your input is at fault", and the machine's own faults."""

from __future__ import annotations

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike

DETECTRON2_HINT = (
    "detectron2 is not installed, and pip cannot install it: in a clone, run "
    "`conda env create -f environment.yml` and `conda activate derender`"
)
OUT_OF_MEMORY = "out of memory; give it more, or use fewer workers or a smaller input"
# OpenCV, ONNX Runtime, torch, C++ and threads say so only in words.
_NO_MEMORY = re.compile(
    "insufficient memory|out of memory|bad_alloc|failed to allocate|(can't|cannot) allocate memory"
    "|can't start new thread|failed to map segment",
    re.IGNORECASE,
)


class InputError(ValueError):
    """A file or option cannot be used. The message is one line: the source, then the cause."""

    def __init__(self, source: str | PathLike[str], cause: str) -> None:
        super().__init__(source, cause)
        self.source = str(source)
        self.cause = " ".join(cause.split())

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


def missing_extra(feature: str | PathLike[str], module: str, extra: str) -> InputError:
    """The error for a feature that needs `module`, which one of the package's extras installs."""
    advice = f'run pip install ".[{extra}]" in a clone of derender'
    return InputError(feature, f"{module} is not installed: {advice}")


@contextmanager
def needs_extra(extra: str, feature: str | PathLike[str]) -> Iterator[None]:
    """Turn a failed import, in a block or a decorated function, into advice to install `extra`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise missing_extra(feature, str(error.name).partition(".")[0], extra) from error


def is_out_of_memory(error: BaseException | None) -> bool:
    """Whether that is the cause of an error, whichever library raised it."""
    if error is None:
        return False
    if isinstance(error, OSError | InputError):  # Their words hold users' file names.
        said = getattr(error, "errno", None) == errno.ENOMEM
    else:
        said = bool(_NO_MEMORY.search(str(error)))
    return said or isinstance(error, MemoryError) or is_out_of_memory(error.__cause__)


class HintError(InputError):
    """A hint cannot be honoured. Its source is the hint, and `video` is that input's number."""

    video = 0
