"""`derender render` and `derender script`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

from derender.cli.console import progress_bar, say
from derender.cli.options import Overwrite


def render(
    state: Annotated[Path, Argument(help="A state file, ours or AGENT's.")],
    out: Annotated[Path, Option(help="An .mp4 file or, with --format agent, a folder.")],
    look: Annotated[
        Literal["agent", "plain", "wide", "lab", "playroom"],
        Option("--look", "--style", help="The appearance of the floor, walls and lighting."),
    ] = "agent",
    seed: Annotated[int, Option(min=0, help="The random seed for the room's appearance.")] = 0,
    masks: Annotated[
        bool, Option("--masks", help="Also write an id image for each frame.")
    ] = False,
    depth: Annotated[
        bool, Option("--depth", help="Also write a depth image for each frame.")
    ] = False,
    file_format: Annotated[
        Literal["video", "agent"],
        Option(
            "--format",
            help="video writes one file; agent writes a folder with scene_c.mp4 and "
            "state_info.json.",
        ),
    ] = "video",
    overwrite: Overwrite = False,
) -> None:
    """Render a state as a video, with the state's camera and resolution."""
    from derender.synth.render import render

    with progress_bar() as bar:
        task = bar.add_task("Rendering", total=1)
        render(
            state,
            out,
            look=look,
            seed=seed,
            masks=masks,
            depth=depth,
            format=file_format,
            overwrite=overwrite,
            progress=lambda share: bar.update(task, completed=share),
        )
    say(f"{out}: written")


def script(
    files: Annotated[list[Path], Argument(help="YAML scripts, one for each trial.")],
    out: Annotated[Path, Option(help="The dataset's folder.")] = Path("data/scripted"),
    video: Annotated[bool, Option(help="--no-video writes states only, without MuJoCo.")] = True,
    images: Annotated[
        bool, Option(help="Beside each video, write images_c/ and the mask and depth videos.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Turn scripts of trials into states and videos, in the layout that `benchmark` reads."""
    if images and not video:
        raise BadParameter("--no-video renders nothing", param_hint="--images")
    from derender.errors import InputError
    from derender.synth.script.trial import load_script

    scripts = {path: load_script(path) for path in files}
    taken: dict[Path, Path] = {}
    for path, own in scripts.items():
        if (other := taken.setdefault(own.folder, path)) != path:
            raise InputError(path, f"its trial would replace that of {other}; give it a `name`")
    with progress_bar() as bar:
        for own in bar.track(scripts.values(), description="Rendering"):
            say(f"{own.write(out, video=video, images=images, overwrite=overwrite)}: written")
