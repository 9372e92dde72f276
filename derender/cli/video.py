"""`derender video`."""

import re
import signal
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Exit, Option

from derender.cli.console import complain, progress_bar, say


def _parse_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text)
    if not match or int(match[1]) >= int(match[2]):
        raise BadParameter("expected I/N with I from 0 to N - 1, such as 0/8", param_hint="--shard")
    return int(match[1]), int(match[2])


def video(
    inputs: Annotated[list[Path], Argument(help="Videos, images, frame folders or trees of them.")],
    out: Annotated[Path, Option(help="The folder for state files.")] = Path("out"),
    camera: Annotated[
        str,
        Option(
            help="auto (try AGENT's rigs first), estimate, or a JSON file of any camera fields."
        ),
    ] = "auto",
    world: Annotated[
        Literal["auto", "agent", "generic"],
        Option(help="Whose priors to use: AGENT's, or those of any scene with a floor."),
    ] = "auto",
    file_format: Annotated[
        Literal["state", "agent", "processed"],
        Option("--format", help="Ours, AGENT's state_info.json, or its authors' processed form."),
    ] = "state",
    refine: Annotated[
        bool, Option(help="Fit one scene to the video; --no-refine is the paper's pipeline.")
    ] = True,
    every_frame: Annotated[
        bool, Option("--every-frame", help="Segment every frame, not only keyframes. Slow.")
    ] = False,
    overlay: Annotated[bool, Option("--overlay", help="Also write <stem>.overlay.mp4.")] = False,
    csv: Annotated[bool, Option("--csv", help="Also write a tidy table, <stem>.csv.")] = False,
    masks: Annotated[
        bool, Option("--masks", help="Also write id images in <stem>.masks/.")
    ] = False,
    device: Annotated[str, Option(help="auto, cpu, cuda, cuda:N or mps.")] = "auto",
    weights: Annotated[Path | None, Option(help="A folder made by the training commands.")] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Redo outputs that are current.")
    ] = False,
    workers: Annotated[int, Option(min=1, max=256, help="Processes on this machine.")] = 1,
    shard: Annotated[str, Option(metavar="I/N", help="Take every Nth input, from I.")] = "0/1",
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    verbose: Annotated[bool, Option("--verbose", help="Print what each stage decides.")] = False,
) -> None:
    """Turn videos into state files."""
    first, step = _parse_shard(shard)
    if scheduler and workers > 1:
        raise BadParameter("a Dask cluster has its own workers", param_hint="--workers")
    from derender.batch.plan import plan_jobs
    from derender.batch.work import Settings
    from derender.batch.workers import run_jobs
    from derender.models.weight_files import check_folder
    from derender.resources import CHECKPOINTS, weights_digest
    from derender.state import load_camera

    check_folder(weights := (weights or CHECKPOINTS).absolute())
    extras = {"overlay": overlay, "csv": csv, "masks": masks}
    settings = Settings(
        weights,
        weights_digest(weights),
        camera if camera in ("auto", "estimate") else load_camera(camera),
        refine,
        every_frame,
        file_format,
        frozenset(flag for flag, asked in extras.items() if asked),
        overwrite,
        device,
        world,
        verbose,
    )
    jobs, errors = plan_jobs(inputs, out, file_format)
    jobs = jobs[first::step]
    for error in errors:
        complain(error)
    counts = Counter({"failed": len(errors)})
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # A batch system's stop is a Ctrl-C.
    try:
        with progress_bar() as bar:
            task, finished = bar.add_task("Derendering", total=len(jobs)), 0

            def progress(share: float) -> None:
                bar.update(task, completed=finished + share)

            for result in run_jobs(jobs, settings, workers, scheduler, progress):
                finished += 1
                counts[result.status] += 1
                progress(0)
                for line in result.decisions:
                    say(f"{result.job.source}: {line}")
                if result.status == "failed":
                    complain(result.messages[0])
                elif result.status == "done":
                    say(f"{result.job.target}: {result.frames} frames in {result.seconds:.1f} s")
                    for warning in result.messages:
                        say(f"warning: {result.job.source}: {warning}")
    finally:
        say(f"{counts['done']} done, {counts['skipped']} skipped, {counts['failed']} failed")
    raise Exit(int(counts["failed"] > 0))
