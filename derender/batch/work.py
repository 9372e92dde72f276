"""One job, as every kind of worker runs it."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from derender.batch.extras import extra_paths
from derender.batch.outputs import Outputs
from derender.batch.plan import Job
from derender.errors import OUT_OF_MEMORY, InputError, is_out_of_memory
from derender.io.atomic import claimed, is_claimed, unfinished
from derender.io.files import digest
from derender.io.hints import Hints
from derender.io.resources import code_digest
from derender.models.sam_files import DEFAULT_SEGMENTER
from derender.pipeline.options import Options
from derender.state import VideoState
from derender.state.types import FileFormat
from derender.video.id_images import id_files
from derender.video.sources import frame_files

if TYPE_CHECKING:
    from derender.pipeline.derenderer import Derenderer, SharedCamera

_MOST_DECISIONS = 10**6
#: The settings that do not change a state. A change in any other makes the outputs stale.
_NOT_IN_KEY = {
    "weights",
    "segmenter",
    "extras",
    "overwrite",
    "device",
    "verbose",
    "split",
    "shared",
    "recorded",
}


@dataclass(frozen=True)
class Settings:
    weights: Path
    weights_digest: str  # Of the content of `weights`, and of any model that `segmenter` names.
    options: Options = field(default_factory=Options.checked)
    refine: bool = True
    file_format: FileFormat = "state"
    extras: frozenset[str] = frozenset()  # Keys of `extra_paths`.
    overwrite: bool = False
    device: str = "auto"
    verbose: bool = False
    split: bool = False
    sample: tuple[str, ...] = ()  # Digests of the inputs to which a shared camera is fitted.
    shared: SharedCamera | None = None
    segmenter: str = DEFAULT_SEGMENTER
    recorded: dict[str, Any] = field(default_factory=dict)  # For the state's `video.options`.


@dataclass(frozen=True)
class Result:
    job: Job
    status: Literal["done", "skipped", "failed"]
    messages: list[str] = field(default_factory=list)  # Warnings, or the error.
    frames: int = 0
    seconds: float = 0.0
    decisions: list[str] = field(default_factory=list)  # What was logged, if that was asked for.
    states: dict[Path, VideoState] = field(default_factory=dict)  # By file, without their frames.


@lru_cache(maxsize=1)
def _derenderer(weights: Path, weights_digest: str, device: str, segmenter: str) -> Derenderer:
    """Once a process; again only if a long-lived worker is sent other weights."""
    from derender.models.networks import Networks
    from derender.pipeline.derenderer import Derenderer

    return Derenderer(Networks(weights, device, segmenter), weights_digest)


def derenderer_of(settings: Settings) -> Derenderer:
    return _derenderer(
        settings.weights, settings.weights_digest, settings.device, settings.segmenter
    )


def input_digest(source: Path, hints: Hints) -> str:
    """Of a video with its own hints, so that a hint for one video redoes no other."""
    own, files = hints.for_video(source), frame_files(source) if source.is_dir() else [source]
    files += id_files(own.id_images) if own.id_images else []
    files += [thing.mask for thing in own.things if thing.mask]
    places: Any = {"id_images": True, "things": {"__all__": {"mask"}}}
    return digest(files, own.model_dump_json(exclude=places))


def _outputs(job: Job, settings: Settings) -> Callable[[], Outputs]:
    """Each call looks at the folder again."""
    key = {name: value for name, value in vars(settings).items() if name not in _NOT_IN_KEY}
    key["options"] = replace(settings.options, hints=Hints())
    made_of = code_digest(), input_digest(job.source, settings.options.hints), key
    return partial(Outputs, job.target, digest([], repr(made_of)), settings.extras, settings.split)


def is_current(job: Job, settings: Settings) -> bool:
    with suppress(InputError, OSError):  # Its job will say what is wrong.
        return not settings.overwrite and bool(_outputs(job, settings)().kept())
    return False


def _make(
    job: Job, settings: Settings, outputs: Outputs, progress: Callable[[float], None] | None
) -> Result:
    outputs.check(settings.overwrite)
    derenderer = derenderer_of(settings)
    began = time.perf_counter()
    with unfinished(job.target, shown=job.target.parent) as pending:
        overlay = outputs.carried(pending, extra_paths(job.target)["overlay"])
        state = derenderer.run(
            job.source,
            settings.options,
            settings.refine,
            overlay if "overlay" in settings.extras else None,
            progress,
            settings.shared,
        )
        video = state.video.model_copy(update={"options": settings.recorded or None})
        state = state.model_copy(update={"video": video})
        states, remarks = outputs.replace(
            pending, job.source, state, settings.file_format, settings.overwrite
        )
    seconds = time.perf_counter() - began
    return Result(job, "done", state.warnings + remarks, len(state.frames), seconds, states=states)


def _cause(job: Job, error: Exception) -> str:
    if is_out_of_memory(error):
        return f"{job.source}: {OUT_OF_MEMORY}"
    if isinstance(error, OSError):
        return f"{error.filename or job.target}: {error.strerror or error}"
    known = isinstance(error, InputError)
    return str(error) if known else f"{job.source}: internal error: {error!r}"


def _run(job: Job, settings: Settings, progress: Callable[[float], None] | None = None) -> Result:
    try:
        look = _outputs(job, settings)
        # Skipping writes nothing, so it works on a disk that is full or read-only.
        if not (settings.overwrite or is_claimed(job.target)) and (kept := look().kept()):
            return Result(job, "skipped", kept[1], states=kept[0])
        with claimed(job.target):
            outputs = look()
            if not settings.overwrite and (kept := outputs.kept()):
                return Result(job, "skipped", kept[1], states=kept[0])
            return _make(job, settings, outputs, progress)
    except Exception as error:
        return Result(job, "failed", [_cause(job, error)])


def lost_worker(job: Job, cause: object) -> Result:
    return Result(job, "failed", [f"{job.source}: its worker failed: {cause!r}"])


def run_job(
    job: Job, settings: Settings, progress: Callable[[float], None] | None = None
) -> Result:
    """Never raises for a fault of one input, so that the others still run."""
    if not settings.verbose:
        return _run(job, settings, progress)
    # The log goes back with the result, since a worker may have no terminal.
    logger, kept = logging.getLogger("derender"), BufferingHandler(_MOST_DECISIONS)
    logger.setLevel(logging.INFO)
    logger.addHandler(kept)
    try:
        result = _run(job, settings, progress)
    finally:
        logger.removeHandler(kept)
    return replace(result, decisions=[record.getMessage() for record in kept.buffer])
