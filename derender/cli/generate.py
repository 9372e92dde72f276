"""`derender generate`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import BadParameter, Option

from derender.cli.console import progress_bar, say

_USUAL_COUNTS = {
    "scenes": (23, 23, 23),
    "lab": (48, 48, 48),
    "flat": (52, 52, 52),
    "trials": (1920, 480, 480),
    "even-trials": (416, 104, 104),
    "hard-trials": (416, 104, 208),
    "plus-trials": (360, 24, 24),
    "belief-trials": (80, 80, 80),
    "physics-trials": (112, 112, 112),
    "social-trials": (64, 64, 64),
}


def generate(
    out: Annotated[Path, Option(help="The dataset's folder.")] = Path("data/generated"),
    kind: Annotated[
        Literal[
            "scenes",
            "lab",
            "flat",
            "trials",
            "even-trials",
            "hard-trials",
            "plus-trials",
            "belief-trials",
            "physics-trials",
            "social-trials",
        ],
        Option(
            help="What to generate. Single videos: scenes (AGENT's layouts), lab (varied 3D "
            "rooms) or flat (2D animations). AGENT's 13 trial types: trials (in AGENT's "
            "proportions), even-trials (equal numbers) or hard-trials (counterbalanced "
            "against shortcuts). Other trials: plus-trials (AGENT+), belief-trials, "
            "physics-trials or social-trials."
        ),
    ] = "scenes",
    count: Annotated[
        int | None,
        Option(min=1, max=10**6, help="The number of scenes or trials. Default: as in the papers."),
    ] = None,
    video: Annotated[bool, Option(help="--no-video writes states only, and is fast.")] = True,
    split: Annotated[
        Literal["train", "validation", "test"],
        Option(help="The split to generate. Splits never share a scene."),
    ] = "train",
    seed: Annotated[int, Option(min=0)] = 0,
    frames: Annotated[
        int,
        Option(
            min=0,
            help="Write this many training frames per scene instead of a video. 0 writes videos.",
        ),
    ] = 0,
    style: Annotated[
        Literal["agent", "wide", "playroom"],
        Option(
            help="The appearance: agent (like AGENT), wide (strongly randomized) or playroom "
            "(in no training set)."
        ),
    ] = "agent",
    camera: Annotated[
        Literal["rig", "near", "off", "crop", "free"] | None,
        Option(
            help="rig: one of AGENT's cameras. near: up to 1 degree or 5 cm from one. off: 2 "
            "degrees or 20 cm from one. crop: a crop of one. free: any pose and lens. "
            "Default: rig, or a mix with --style wide."
        ),
    ] = None,
    size: Annotated[
        Literal["small", "large", "both"], Option(help="Which of AGENT's two resolutions to use.")
    ] = "both",
    images: Annotated[
        bool, Option(help="Beside each video, write images_c/ and the mask and depth videos.")
    ] = True,
    art: Annotated[
        list[Path] | None,
        Option(
            exists=True,
            resolve_path=True,
            help="For --kind flat: a folder of PNG clip art, or a colour emoji font. Repeatable.",
        ),
    ] = None,
    workers: Annotated[int, Option(min=1, max=256, help="Processes.")] = 1,
    minutes: Annotated[
        float | None, Option(min=0.01, help="Start no new scene after this many minutes.")
    ] = None,
) -> None:
    """Render a seeded dataset in AGENT's layout. Run it again to resume."""
    if kind in ("lab", "flat") and (style == "playroom" or camera):
        raise BadParameter(f"{kind} scenes choose their own looks and cameras", param_hint="--kind")
    if kind.endswith("trials") and (style != "agent" or camera not in (None, "rig")):
        raise BadParameter("trials choose their own looks and cameras", param_hint="--kind")
    if art and kind != "flat":
        raise BadParameter("this option needs --kind flat", param_hint="--art")
    if frames and not video:
        raise BadParameter("--no-video renders nothing", param_hint="--frames")
    from derender.synth import dataset

    count = count or _USUAL_COUNTS[kind][("train", "validation", "test").index(split)]

    spec = dataset.DatasetSpec(
        split=split,
        seed=seed,
        frames=frames,
        style=style,
        camera=camera,
        size=size,
        images=images,
        kind=kind,
        video=video,
        art=tuple(art or ()),
    )
    with progress_bar() as bar:
        scenes = dataset.generate(out, spec, count, workers, minutes)
        done = sum(bar.track(scenes, count, description="Rendering"))
    noun = f"{kind} scenes" if kind in ("lab", "flat") else kind
    say(f"{out}: {done} of {count} {split} {noun} are written")
