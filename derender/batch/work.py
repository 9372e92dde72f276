"""One job, as every kind of worker runs it."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import derender
from derender.batch.extras import check_replaceable, extra_paths, write_masks
from derender.batch.plan import Job
from derender.errors import InputError
from derender.files import digest, discard_old_drafts, read_json
from derender.geometry import Camera
from derender.geometry.camera import PartialCamera
from derender.state import VideoState
from derender.state.agent_writer import like_the_dataset, with_id_colors
from derender.state.types import FileFormat
from derender.video.sources import frame_files

if TYPE_CHECKING:
    from derender.pipeline import Derenderer

_MOST_DECISIONS = 10**6


@dataclass(frozen=True)
class Settings:
    weights: Path
    weights_digest: str
    camera: str | Camera | PartialCamera = "auto"
    refine: bool = True
    every_frame: bool = False
    file_format: FileFormat = "state"
    extras: frozenset[str] = frozenset()  # Keys of `extra_paths`.
    overwrite: bool = False
    device: str = "auto"
    world: Literal["auto", "agent", "generic"] = "auto"
    verbose: bool = False


@dataclass(frozen=True)
class Result:
    job: Job
    status: Literal["done", "skipped", "failed"]
    messages: list[str] = field(default_factory=list)  # Warnings, or the error.
    frames: int = 0
    seconds: float = 0.0
    decisions: list[str] = field(default_factory=list)  # What was logged, if that was asked for.


@lru_cache(maxsize=1)
def _derenderer(weights: Path, weights_digest: str, device: str) -> Derenderer:
    """Once a process; again only if a long-lived worker is sent other weights."""
    from derender.models.networks import Networks
    from derender.pipeline import Derenderer

    return Derenderer(Networks(weights, device), weights_digest)


def _provenance(job: Job, s: Settings) -> str:
    options = (s.weights_digest, s.camera, s.refine, s.every_frame, s.file_format, s.world)
    files = frame_files(job.source) if job.source.is_dir() else [job.source]
    return digest(files, repr((derender.__version__, *options)))


def _made_from(path: Path) -> str | None:
    """The provenance in a whole output file. Refuses a dataset's own file, which has none."""
    try:
        data = read_json(path)
        record = data[0]["camera"] if isinstance(data, list) else data
        provenance = record.get("provenance")
    except (InputError, LookupError, TypeError, AttributeError):
        return None
    if provenance is None and isinstance(data, list):
        raise InputError(path, "it is a dataset's own state; choose another --out")
    return provenance


def _save(
    state: VideoState, target: Path, file_format: FileFormat, extras: dict[str, Path]
) -> None:
    """The table and the masks have the frames of the state file."""
    if file_format != "state":
        state = like_the_dataset(state)
    if "masks" in extras:
        state = with_id_colors(state)
        write_masks(extras["masks"], state)
    if "csv" in extras:
        state.save_csv(extras["csv"])
    state.save(target, file_format)
    for path in extras.values():
        os.utime(path)


def _is_newer(extra: Path, state: Path) -> bool:
    """An extra file older than the state was made from another one."""
    return extra.exists() and extra.stat().st_mtime_ns >= state.stat().st_mtime_ns


def _run(job: Job, settings: Settings, progress: Callable[[float], None] | None = None) -> Result:
    possible = extra_paths(job.target)
    extras = {flag: path for flag, path in possible.items() if flag in settings.extras}
    try:
        for path in (job.target, *possible.values()):
            discard_old_drafts(path)
        provenance = _provenance(job, settings)
        current = _made_from(job.target) == provenance and not settings.overwrite
        if current and all(_is_newer(path, job.target) for path in extras.values()):
            return Result(job, "skipped")
        if "masks" in extras:
            check_replaceable(extras["masks"])
        derenderer = _derenderer(settings.weights, settings.weights_digest, settings.device)
        began = time.perf_counter()
        state = derenderer(
            job.source,
            camera=settings.camera,
            world=settings.world,
            refine=settings.refine,
            every_frame=settings.every_frame,
            overlay=extras.get("overlay"),
            progress=progress,
        ).model_copy(update={"provenance": provenance})
        _save(state, job.target, settings.file_format, extras)
    except InputError as error:
        return Result(job, "failed", [str(error)])
    except OSError as error:
        return Result(job, "failed", [f"{job.target}: {error.strerror or error}"])
    except Exception as error:
        return Result(job, "failed", [f"{job.source}: internal error: {error!r}"])
    return Result(job, "done", state.warnings, len(state.frames), time.perf_counter() - began)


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
