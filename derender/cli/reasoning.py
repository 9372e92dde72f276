"""What `surprise`, `infer` and `benchmark` share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from derender.cli.console import say
from derender.errors import InputError

AgentId = Annotated[
    str | None, Option(metavar="ID", help="The id of the agent to rate, if there are several.")
]


def check_picture(path: Path | None) -> None:
    if path and path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise BadParameter("must end in .png, .svg or .pdf", param_hint="--plot")


def show_trace(trace: str) -> None:
    for line in trace.splitlines():
        say(line)


@contextmanager
def users_traceback(test: str | None = None) -> Iterator[None]:
    """Show where a user's model failed; and on which `test`, if it was rating one."""
    from derender.reasoning.users import ModelError

    try:
        yield
    except InputError as error:
        show_trace(error.trace if isinstance(error, ModelError) else "")
        raise (InputError(test, str(error)) if test else error) from None
