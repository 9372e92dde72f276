"""`derender view`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from derender.cli.console import say, warn
from derender.cli.options import Overwrite
from derender.errors import InputError, needs_extra


@needs_extra("view", "view")
def view(
    source: Annotated[Path, Argument(help="A state file, or a video to derender first.")],
    video: Annotated[
        Path | None,
        Option(
            help="The state's video. Default: the path recorded in the state, or a video beside it."
        ),
    ] = None,
    truth: Annotated[Path | None, Option(help="A true state, shown in green.")] = None,
    save: Annotated[Path | None, Option(help="Write this .rrd file, and open no window.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Show a state in 3D beside its video, in Rerun."""
    if save and save.suffix.lower() != ".rrd":
        raise BadParameter("the file's name must end in .rrd", param_hint="--save")
    from derender.evaluation.pairs import aligned
    from derender.pipeline.on_demand import derender_videos
    from derender.state import load_state
    from derender.state.layout import is_state
    from derender.state.overwriting import replacing
    from derender.viz.footage import find_footage, pictures
    from derender.viz.recording import save_recording

    true = load_state(truth) if truth else None
    state = load_state(source) if is_state(source) else None
    screen = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if not (save or screen or sys.platform != "linux"):
        raise InputError("view", "there is no display: pass --save FILE.rrd, and open it elsewhere")
    if state is None:
        (state,), video = derender_videos([source], warn), source
    video = video or find_footage(source, state)
    if truth and true:
        state, video = aligned(state, true, source), video or find_footage(truth, true)
    if video is None:
        warn(f"{source}: its video was not found, or has been replaced; pass --video")
    count, start = len(state.frames), state.video.start
    images = pictures(video, count, state.video.size, start=start) if video else ()
    if save:
        with replacing("view", overwrite, save, inputs=[source, video, truth]):
            save_recording(save, state, images, true)
        say(f"{save}: {len(state.frames)} frames; open it with `rerun`")
        return
    with tempfile.TemporaryDirectory() as folder:
        save_recording(path := Path(folder) / "state.rrd", state, images, true)
        if status := subprocess.run([sys.executable, "-m", "rerun", "--new", path]).returncode:
            raise InputError("rerun", f"the viewer ended with status {status}; try --save FILE.rrd")
