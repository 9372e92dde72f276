"""`derender export-coco`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from derender.cli.console import progress_bar, say
from derender.cli.options import Overwrite
from derender.errors import needs_extra


@needs_extra("train", "export-coco")
def export_coco(
    data: Annotated[Path, Argument(help="A folder in AGENT's layout.")],
    out: Annotated[Path, Option(help="The folder for train.json and so on.")] = Path("data/coco"),
    frames: Annotated[
        int, Option(min=1, max=500_000, help="Sample at most this many frames from each split.")
    ] = 50_000,
    seed: Annotated[int, Option(min=0)] = 0,
    overwrite: Overwrite = False,
) -> None:
    """Write a dataset's masks as COCO JSON, a file for each split."""
    from derender.data.coco import write_coco
    from derender.data.frames import filmed_clips, sample_frames
    from derender.state.overwriting import replacing

    clips = filmed_clips(data)
    paths = {clip.split: out / f"{clip.split or 'unsplit'}.json" for clip in clips}
    with replacing("export-coco", overwrite, *paths.values(), inputs=[data]):
        for split, path in paths.items():
            own = [clip for clip in clips if clip.split == split]
            with progress_bar() as bar:
                chosen = sample_frames(own, frames, out / "frames", seed)
                counts = write_coco(path, bar.track(chosen, None, description=path.name))
            say("{}: {} images, {} annotations".format(path, *counts))
