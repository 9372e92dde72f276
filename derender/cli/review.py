"""`derender review`."""

import os
import secrets
import signal
import socket
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Annotated

from typer import Argument, BadParameter, Option

from derender.batch.warming import tune_process
from derender.cli.console import complain, say
from derender.errors import InputError

_LOOPBACK = "127.0.0.1"
_DEFAULT_OUT = Path("out")


def _is_a_study(folder: Path) -> bool:
    """Whether it holds states, other than truths and those that an earlier review made."""
    from derender.state.folders import json_files
    from derender.state.layout import TRUTH_SUFFIX
    from derender.state.load import peek_video
    from derender.video.sources import find_sources

    if not folder.is_dir():
        return False
    root, out = folder.resolve(), _DEFAULT_OUT.resolve()
    files = json_files(root, lambda _: None)
    states = [path for path in files if not path.name.endswith(TRUTH_SUFFIX) and peek_video(path)]
    videos = (path for path in find_sources(root) if not path.is_relative_to(out))
    return bool(states) and not (all(path.is_relative_to(out) for path in states) and any(videos))


def review(
    inputs: Annotated[
        list[Path],
        Argument(help="The --out folder of `derender video`, or videos to derender first."),
    ],
    out: Annotated[
        Path | None,
        Option(help="The folder for the states, when the inputs are videos.", show_default="out"),
    ] = None,
    port: Annotated[
        int, Option(min=0, max=65535, help="The port to listen on. Default: any free port.")
    ] = 0,
    open_page: Annotated[
        bool, Option("--open/--no-open", help="Open the page in a browser.")
    ] = True,
) -> None:
    """Look at states, correct them and accept them, in a browser."""
    tune_process()
    import uvicorn

    from derender.batch.plan import plan_jobs
    from derender.io.atomic import discard_unfinished
    from derender.review.desk import Desk
    from derender.review.hints_file import HintsFile
    from derender.review.server import app_for

    if not out and len(inputs) == 1 and _is_a_study(inputs[0]):
        out, inputs = inputs[0], []
    if any(path.suffix.lower() == ".json" for path in inputs):
        raise BadParameter("give the folder of the states, not their files", param_hint="INPUTS")
    jobs, errors = plan_jobs(inputs, out := out or _DEFAULT_OUT)
    if errors and not jobs:
        raise InputError(
            errors[0].source, errors[0].cause.replace("no videos", "no states, videos")
        )
    for error in errors:
        complain(error)
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise InputError(f"--port {port}", os.strerror(error.errno or 0)) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or replies wait 40 ms.
    desk, token = Desk(out), secrets.token_urlsafe(24)
    (hints := HintsFile(out.absolute())).read()  # A mistake in it is best told here.
    desk.begin(jobs)
    address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/?token={token}"
    print(address, flush=True)
    say(f"Corrections are saved as you make them, in {hints.path}. Stop with Ctrl-C.")
    if open_page:
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    config = uvicorn.Config(
        app_for(desk, token), log_level="warning", proxy_headers=False, timeout_graceful_shutdown=1
    )
    with suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        uvicorn.Server(config).run([listener])
    discard_unfinished()
    os._exit(0)  # A fit in the background cannot be stopped, and the next start does it again.
