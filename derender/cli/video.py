"""`derender video`."""

import re
import shlex
import signal
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Exit, Option

from derender.batch.warming import tune_process, warm_context
from derender.cli.console import complain, progress_bar, say, warn
from derender.errors import InputError
from derender.io.resources import thread_count

if TYPE_CHECKING:
    from derender.batch.work import Result
    from derender.state import VideoState

_NAMED = 3  # Of the files that are passed over.


def _parse_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text)
    if not match or int(match[1]) >= int(match[2]):
        raise BadParameter("expected I/N with I from 0 to N - 1, such as 0/8", param_hint="--shard")
    return int(match[1]), int(match[2])


def _is_doubted(path: Path, state: "VideoState") -> bool:
    from derender.state.folders import verdict_of

    return verdict_of(state, path) == "check"


def _tell(result: "Result") -> None:
    for line in result.decisions:
        say(f"{result.job.source}: {line}")
    if result.status == "failed":
        complain(result.messages[0])
        return
    if result.status == "done":
        first, *others = result.states
        more = f" to {others[-1]}" if others else ""
        say(f"{first}{more}: {result.frames} frames in {result.seconds:.1f} s")
    for warning in result.messages:
        warn(f"{result.job.source}: {warning}")
    for path, state in result.states.items() if result.status == "done" else ():
        for finding in state.quality.findings if state.quality and _is_doubted(path, state) else ():
            say(f"check: {path}: {finding.code}: {finding.message}")


def _sum_up(counts: Counter[str], others: list[Path], out: Path) -> None:
    if others:
        names = ", ".join(path.name for path in others[:_NAMED]) + ", ..." * (len(others) > _NAMED)
        files = "1 file" if len(others) == 1 else f"{len(others)} files"
        say(f"{files} skipped, not named as a video or an image: {names}")
    line = f"{counts['done']} done, {counts['skipped']} skipped, {counts['failed']} failed"
    if counts["doubted"]:
        line += f"; {counts['doubted']} to check: see `derender check {shlex.quote(str(out))}`"
    say(line)


def video(
    inputs: Annotated[list[Path], Argument(help="Videos, images, frame folders or trees of them.")],
    out: Annotated[Path, Option(help="The folder for state files.")] = Path("out"),
    camera: Annotated[
        str,
        Option(
            help="auto (try AGENT's cameras, then estimate), estimate, or a JSON file with "
            "some or all of the camera's fields."
        ),
    ] = "auto",
    world: Annotated[
        Literal["auto", "agent", "generic", "above", "side"],
        Option(
            help="The kind of scene: agent (AGENT's layouts), generic (any 3D scene with a "
            "floor), or a flat animation seen from above or from the side."
        ),
    ] = "auto",
    fps: Annotated[
        float | None,
        Option(help="Frames per second, for frame folders or a file whose rate is wrong."),
    ] = None,
    same_camera: Annotated[
        bool, Option("--same-camera", help="Fit one camera, origin and scale to all the inputs.")
    ] = False,
    hints: Annotated[list[Path] | None, Option(help="A YAML or JSON file of corrections.")] = None,
    point: Annotated[
        list[str] | None,
        Option(
            metavar="X,Y[,frame=N][,name=NAME][,role=ROLE]",
            help="Mark the thing at this pixel, and optionally give its name and role.",
        ),
    ] = None,
    ignore: Annotated[
        list[str] | None,
        Option(
            metavar="LEFT,TOP,RIGHT,BOTTOM",
            help="Ignore this region of the frame, such as a timer or a logo.",
        ),
    ] = None,
    crop: Annotated[
        list[str] | None,
        Option(
            metavar="LEFT,TOP,RIGHT,BOTTOM",
            help="Read only this part of the frame, such as one panel.",
        ),
    ] = None,
    size: Annotated[
        list[str] | None,
        Option(
            metavar="ID,width=M",
            help="One entity's true width or height in metres, which sets the scale.",
        ),
    ] = None,
    id_images: Annotated[
        list[Path] | None,
        Option(help="A folder of id images to use instead of the segmenter's masks."),
    ] = None,
    file_format: Annotated[
        Literal["state", "agent", "processed"],
        Option(
            "--format",
            help="state (derender's format), agent (AGENT's state_info.json) or processed "
            "(the input of the AGENT authors' models).",
        ),
    ] = "state",
    refine: Annotated[
        bool,
        Option(
            help="Refine the networks' output by fitting a 3D scene to the video. --no-refine "
            "runs the paper's pipeline: Mask R-CNN and the ResNet-34 head alone."
        ),
    ] = True,
    every_frame: Annotated[
        bool, Option("--every-frame", help="Segment every frame, not only keyframes. Slow.")
    ] = False,
    overlay: Annotated[bool, Option("--overlay", help="Also write <stem>.overlay.mp4.")] = False,
    csv: Annotated[bool, Option("--csv", help="Also write a tidy table, <stem>.csv.")] = False,
    masks: Annotated[
        bool, Option("--masks", help="Also write id images in <stem>.masks/.")
    ] = False,
    split: Annotated[
        bool,
        Option("--split", help="Write a state for each scene: <stem>.scene-01.json and so on."),
    ] = False,
    device: Annotated[str, Option(help="auto, cpu, cuda, cuda:N or mps.")] = "auto",
    weights: Annotated[
        Path | None, Option(help="A folder of weights made by the training commands.")
    ] = None,
    segmenter: Annotated[
        str,
        Option(
            metavar="maskrcnn|sam2[:MODEL]",
            help="sam2 redraws the masks with SAM 2, which is slower but can help on filmed "
            "or unusual objects. MODEL is a Hugging Face id or a folder.",
        ),
    ] = "maskrcnn",
    overwrite: Annotated[
        bool,
        Option(
            "--overwrite",
            help="Replace outputs even if they are up to date, edited, or written by "
            "something else.",
        ),
    ] = False,
    workers: Annotated[
        int | None,
        Option(min=1, max=256, help="The number of worker processes. Default: about one per core."),
    ] = None,
    shard: Annotated[
        str, Option(metavar="I/N", help="Process every Nth input, starting at index I (from 0).")
    ] = "0/1",
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    verbose: Annotated[bool, Option("--verbose", help="Print what each stage decides.")] = False,
) -> None:
    """Turn videos into state files."""
    first, step = _parse_shard(shard)
    if scheduler and (workers or 1) > 1:
        raise BadParameter("a Dask cluster has its own workers", param_hint="--workers")
    if (split or same_camera) and not refine:
        flag = "--split" if split else "--same-camera"
        raise BadParameter(
            "this option needs the scene fit, so it cannot be used with --no-refine",
            param_hint=flag,
        )
    tune_process()
    if not scheduler and (workers or thread_count()) > 1 and (inputs[1:] or inputs[0].is_dir()):
        warm_context()
    from derender.batch.plan import passed_over, plan_jobs
    from derender.batch.recipe import Recipe
    from derender.batch.sharing import with_shared_camera
    from derender.batch.study import follow_videos, stray_keys
    from derender.batch.workers import run_jobs
    from derender.cli.hints import camera_of, hints_of, once
    from derender.io.files import digest
    from derender.io.hints import STUDY_HINTS, Hints, VideoHints, load_hints

    extras = {"overlay": overlay, "csv": csv, "masks": masks}
    file, own = once("--hints", hints), out / STUDY_HINTS
    single = once("--size", size), once("--id-images", id_images), once("--crop", crop)
    everything, errors = plan_jobs(inputs, out, file_format)
    names = sorted(job.target.relative_to(out.absolute()).as_posix() for job in everything)
    recipe = Recipe(
        camera=camera_of(camera),
        world=world,
        fps=fps,
        every_frame=every_frame,
        refine=refine,
        same_camera=digest([], ascii(names)) if same_camera else None,
        hints=file and file.expanduser(),
        flags=VideoHints() | hints_of(None, point or (), ignore or (), *single),
        weights=weights,
        segmenter=segmenter,
    )
    settings = recipe.settings(
        out,
        file_format=file_format,
        extras=frozenset(flag for flag, asked in extras.items() if asked),
        overwrite=overwrite,
        device=device,
        verbose=verbose,
        split=split,
        inputs=tuple(filter(None, [recipe.hints, Path(camera)])),
    )
    jobs = everything[first::step]
    for error in errors:
        complain(error)
    if own.exists():
        say(f"reading the hints in {own}")
    if file and file.resolve() != own.resolve():
        load_hints(file).check_used([job.source for job in everything], file)
    for line in follow_videos(jobs):
        say(line)
    if same_camera:
        settings = with_shared_camera(everything, jobs, settings)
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
                counts["doubted"] += sum(_is_doubted(*each) for each in result.states.items())
                _tell(result)
    except InputError as error:  # The cluster failed, not an input.
        complain(error)
        raise Exit(1) from error
    else:
        kept = load_hints(own, may_be_empty=True) if own.exists() else Hints()
        for warning in stray_keys(kept, out, [job.source for job in everything]):
            warn(warning)
    finally:
        _sum_up(counts, passed_over(inputs, out), out)
    raise Exit(int(counts["failed"] > 0))
