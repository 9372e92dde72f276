"""`derender generate`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from derender.cli.console import progress_bar, say


def generate(
    out: Annotated[Path, Option(help="The dataset's folder.")] = Path("data/generated"),
    count: Annotated[int, Option(min=1, max=10**6, help="Scenes in the split.")] = 23,
    split: Annotated[
        Literal["train", "validation", "test"], Option(help="Splits never share a scene.")
    ] = "train",
    seed: Annotated[int, Option(min=0)] = 0,
    frames: Annotated[
        int, Option(min=0, help="Sample this many frames a scene, for training; 0 writes videos.")
    ] = 0,
    style: Annotated[
        Literal["agent", "wide"], Option(help="AGENT's look, or one randomized well past it.")
    ] = "agent",
    camera: Annotated[
        Literal["rig", "off", "crop", "free"] | None,
        Option(help="Default: rig, or a mix in the wide style. off: 2 degrees or 20 cm off a rig."),
    ] = None,
    size: Annotated[Literal["small", "large", "both"], Option(help="AGENT's two sizes.")] = "both",
    images: Annotated[
        bool, Option(help="Beside each video, write images_c/ and the mask and depth videos.")
    ] = True,
    workers: Annotated[int, Option(min=1, max=256, help="Processes.")] = 1,
    minutes: Annotated[float | None, Option(min=0.01, help="Start no scene after this.")] = None,
) -> None:
    """Render a seeded dataset in AGENT's layout. Run it again to resume."""
    from derender.synth import dataset

    spec = dataset.DatasetSpec(
        split=split, seed=seed, frames=frames, style=style, camera=camera, size=size, images=images
    )
    with progress_bar() as bar:
        scenes = dataset.generate(out, spec, count, workers, minutes)
        done = sum(bar.track(scenes, count, description="Rendering"))
    say(f"{out}: {done} of {count} {split} scenes are written")
