"""One job, as every kind of worker runs it."""

from __future__ import annotations

import gc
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
from derender.io.resources import code_digest, release_memory
from derender.models.sam_files import DEFAULT_SEGMENTER
from derender.pipeline.options import Options
from derender.state import VideoState
from derender.state.acceptance import is_accepted
from derender.state.types import FileFormat
from derender.video.id_images import id_files
from derender.video.sources import frame_files

if TYPE_CHECKING:
    from derender.pipeline.derenderer import Derenderer, SharedCamera

Progress = Callable[[float], None]
Approval = Callable[[VideoState], None]  # It sees a new state first, and may raise `InputError`.

KEPT = "so the video's files are kept; pass --overwrite to replace them"
_MOST_DECISIONS = 10**6
_FLAGS = {"things": "--point", "refine": "--no-refine"}  # Other options are named as their flags.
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
    "inputs",
    "reopens",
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
    inputs: tuple[Path, ...] = ()  # Files of options, which no output may replace.
    reopens: bool = False  # An accepted state may be replaced, as its reviewer is correcting it.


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


def _files_of(source: Path, hints: Hints) -> list[Path]:
    own, files = hints.for_video(source), frame_files(source) if source.is_dir() else [source]
    files += id_files(own.id_images) if own.id_images else []
    return files + [thing.mask for thing in own.things if thing.mask]


def input_digest(source: Path, hints: Hints) -> str:
    """Of a video with its own hints, so that a hint for one video redoes no other."""
    unread: Any = {"id_images": True, "things": {"__all__": {"mask", "note"}}}
    return digest(_files_of(source, hints), hints.for_video(source).model_dump_json(exclude=unread))


def _outputs(job: Job, settings: Settings) -> Callable[[], Outputs]:
    """Each call looks at the folder again."""
    hints = settings.options.hints
    key = {name: value for name, value in vars(settings).items() if name not in _NOT_IN_KEY}
    key["options"] = replace(settings.options, hints=Hints())
    provenance = digest([], repr((code_digest(), input_digest(job.source, hints), key)))
    own = hints.for_video(job.source)
    inputs = filter(None, [*settings.inputs, own.id_images, *(each.mask for each in own.things)])
    return partial(Outputs, job, provenance, settings.extras, settings.split, list(inputs))


def _changed_options(outputs: Outputs, settings: Settings) -> str:
    """In words, how the options differ from those that made the states. Empty if they do not."""

    def by_flag(options: dict[str, Any]) -> dict[str, Any]:
        given = {k: v for k, v in (options | options.get("flags", {})).items() if k != "flags"}
        return {_FLAGS.get(k, "--" + k.replace("_", "-")): v for k, v in given.items()}

    if not (earlier := next(iter(outputs.states.values()), None)):
        return ""
    old, new = by_flag(earlier.video.options or {}), by_flag(settings.recorded)
    return ", ".join(
        f"{flag} {'is new' if flag not in old else 'differs' if flag in new else 'is left out'}"
        for flag in old | new
        if old.get(flag) != new.get(flag)
    )


def _kept(outputs: Outputs, settings: Settings) -> list[str] | None:
    """If the states stay, the warnings that go with that; None if they are to be made anew."""
    if settings.overwrite:
        return None
    outputs.check_video()
    if edited := outputs.edited():
        return [f"{path.name} was edited, {KEPT}" for path in edited]
    if outputs.are_current():
        return []
    if settings.reopens or not (accepted := [*filter(is_accepted, outputs.states)]):
        return None
    cause = _changed_options(outputs, settings) or "the hints or the release have changed"
    return [f"{cause}, but {path.name} was accepted, {KEPT}" for path in accepted]


def is_current(job: Job, settings: Settings) -> bool:
    with suppress(InputError, OSError):  # Its job will say what is wrong.
        return _kept(_outputs(job, settings)(), settings) is not None
    return False


def _make(
    job: Job,
    settings: Settings,
    outputs: Outputs,
    progress: Progress | None,
    approval: Approval | None,
) -> Result:
    outputs.check(settings.overwrite)
    gc.collect(1)  # The previous video's tracks are in reference cycles, which are still young.
    release_memory()
    derenderer, changes = derenderer_of(settings), _changed_options(outputs, settings)
    remarks = [f"the options differ from the last run: {changes}"] if changes else []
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
        if approval:
            approval(state)
        video = state.video.model_copy(update={"options": settings.recorded or None})
        state = state.model_copy(update={"video": video})
        remarks += outputs.replace(pending, state, settings.file_format, settings.overwrite)
    seconds, messages = time.perf_counter() - began, state.warnings + remarks
    return Result(job, "done", messages, len(state.frames), seconds, states=outputs.states)


def _cause(job: Job, error: Exception) -> str:
    if is_out_of_memory(error):
        return f"{job.source}: {OUT_OF_MEMORY}"
    if isinstance(error, OSError):
        return f"{error.filename or job.target}: {error.strerror or error}"
    known = isinstance(error, InputError)
    return str(error) if known else f"{job.source}: internal error: {error!r}"


def _run(
    job: Job, settings: Settings, progress: Progress | None, approval: Approval | None
) -> Result:
    def skipped(outputs: Outputs, warnings: list[str]) -> Result:
        warnings = warnings + outputs.strays(settings.extras)
        return Result(job, "skipped", warnings, states=outputs.states)

    try:
        look = _outputs(job, settings)
        # Skipping writes nothing, so it works on a disk that is full or read-only.
        if not (settings.overwrite or is_claimed(job.target)):
            warnings = _kept(outputs := look(), settings)
            if warnings is not None and not outputs.lack_anything():
                return skipped(outputs, warnings)
        with claimed(job.target):
            if (warnings := _kept(outputs := look(), settings)) is None:
                return _make(job, settings, outputs, progress, approval)
            if outputs.lack_anything():
                with unfinished(job.target, shown=job.target.parent) as pending:
                    outputs.complete(pending)
            return skipped(outputs, warnings)
    except Exception as error:
        return Result(job, "failed", [_cause(job, error)])


def lost_worker(job: Job, cause: object) -> Result:
    return Result(job, "failed", [f"{job.source}: its worker failed: {cause!r}"])


def run_job(
    job: Job, settings: Settings, progress: Progress | None = None, approval: Approval | None = None
) -> Result:
    """Never raises for a fault of one input, so that the others still run."""
    if not settings.verbose:
        return _run(job, settings, progress, approval)
    # The log goes back with the result, since a worker may have no terminal.
    logger, kept = logging.getLogger("derender"), BufferingHandler(_MOST_DECISIONS)
    logger.setLevel(logging.INFO)
    logger.addHandler(kept)
    try:
        result = _run(job, settings, progress, approval)
    finally:
        logger.removeHandler(kept)
    return replace(result, decisions=[record.getMessage() for record in kept.buffer])
