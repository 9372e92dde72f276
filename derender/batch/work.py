"""One job, as every kind of worker runs it."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import derender
from derender.batch.plan import Job
from derender.errors import InputError
from derender.files import digest, discard_old_drafts, read_json, write_text
from derender.geometry import Camera
from derender.state import VideoState
from derender.state.agent_writer import agent_records
from derender.state.layout import has_padding, strip_padding
from derender.video.sources import OVERLAY_SUFFIX, frame_files

if TYPE_CHECKING:
    from derender.pipeline import Derenderer


@dataclass(frozen=True)
class Settings:
    weights: Path
    weights_digest: str
    camera: str | Camera = "auto"
    refine: bool = True
    every_frame: bool = False
    agent_format: bool = False
    overlay: bool = False
    overwrite: bool = False
    device: str = "auto"


@dataclass(frozen=True)
class Result:
    job: Job
    status: Literal["done", "skipped", "failed"]
    messages: list[str] = field(default_factory=list)  # Warnings, or the error.
    frames: int = 0
    seconds: float = 0.0


@lru_cache(maxsize=1)
def _derenderer(weights: Path, weights_digest: str, device: str) -> Derenderer:
    """Once a process; again only if a long-lived worker is sent other weights."""
    from derender.pipeline import Derenderer

    return Derenderer.load(weights, device=device)


def _provenance(job: Job, s: Settings) -> str:
    options = (s.weights_digest, s.camera, s.refine, s.every_frame, s.agent_format)
    files = frame_files(job.source) if job.source.is_dir() else [job.source]
    return digest(files, repr((derender.__version__, *options)))


def _made_from(path: Path) -> str | None:
    """The provenance in a whole output file."""
    try:
        data = read_json(path)
        return (data[0]["camera"] if isinstance(data, list) else data)["provenance"]
    except (InputError, LookupError, TypeError):
        return None


def _save(state: VideoState, path: Path, agent_format: bool) -> None:
    if not agent_format:
        state.save(path)
        return
    records = agent_records(strip_padding(state) if has_padding(state) else state)
    records[0]["camera"] = records[0]["camera"] | {"provenance": state.provenance}
    write_text(path, json.dumps(records))


def run_job(
    job: Job, settings: Settings, progress: Callable[[float], None] | None = None
) -> Result:
    """Never raises for a fault of one input, so that the others still run."""
    overlay = job.target.with_suffix(OVERLAY_SUFFIX) if settings.overlay else None
    try:
        for path in (job.target, job.target.with_suffix(OVERLAY_SUFFIX)):
            discard_old_drafts(path)
        provenance = _provenance(job, settings)
        current = not settings.overwrite and _made_from(job.target) == provenance
        if current and (overlay is None or _is_newer(overlay, job.target)):
            return Result(job, "skipped")
        derenderer = _derenderer(settings.weights, settings.weights_digest, settings.device)
        began = time.perf_counter()
        state = derenderer(
            job.source,
            camera=settings.camera,
            refine=settings.refine,
            every_frame=settings.every_frame,
            overlay=overlay,
            progress=progress,
        )
        _save(
            state.model_copy(update={"provenance": provenance}), job.target, settings.agent_format
        )
        if overlay:
            overlay.touch()
    except InputError as error:
        return Result(job, "failed", [str(error)])
    except OSError as error:
        return Result(job, "failed", [f"{job.target}: {error.strerror or error}"])
    except Exception as error:
        return Result(job, "failed", [f"{job.source}: internal error: {error!r}"])
    return Result(job, "done", state.warnings, len(state.frames), time.perf_counter() - began)


def _is_newer(overlay: Path, state: Path) -> bool:
    """An overlay older than the state was drawn from another one."""
    return overlay.exists() and overlay.stat().st_mtime_ns >= state.stat().st_mtime_ns
