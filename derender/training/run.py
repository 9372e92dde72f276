"""Where and how a phase of training runs: its folder, its device and its processes."""

from __future__ import annotations

import multiprocessing
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
import torch
from torch import distributed

from derender.data.frames import LabelledFrame, choose_frames, read_frames, sample_frames
from derender.errors import InputError
from derender.models.weights import choose_device
from derender.state.layout import Clip

# The others wait while the first process validates, which has no limit of its own. By default
# torch gives up after 10 minutes on GPUs, and 30 on CPUs. torchrun stops them all if one dies.
_PATIENCE = timedelta(days=7)
_REPORTED_CLIPS = 2000  # Progress is reported after each so many.

Example = TypeVar("Example")
Preparer = Callable[[LabelledFrame, np.random.Generator], Example]


def _one_thread() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    cv2.setNumThreads(1)


def _examples_of(
    prepare: Preparer[Example], cache: Path, seed: int, job: tuple[int, tuple[Clip, list[int]]]
) -> list[Example]:
    number, (clip, frames) = job
    rng = np.random.default_rng([seed, number])
    return [prepare(frame, rng) for frame in read_frames(clip, frames, cache)]


@dataclass(frozen=True)
class Run:
    """Where and how a phase runs. `report` hears its progress, 0 to 1, and any news."""

    out: Path
    seed: int
    resume: bool
    device: torch.device
    report: Callable[[float, str], None]
    rank: int = 0
    processes: int = 1
    start: Path | None = None  # A folder of weights to continue from, in place of ImageNet's.

    def frames(self, clips: list[Clip], count: int) -> list[LabelledFrame]:
        return list(sample_frames(clips, count, self.out / "frames", self.seed))

    def examples(
        self, prepare: Preparer[Example], clips: list[Clip], count: int, workers: int
    ) -> list[Example]:
        """`prepare` up to `count` frames of the clips, in `workers` other processes if any."""
        jobs = list(enumerate(choose_frames(clips, count, self.seed)))
        work, examples = partial(_examples_of, prepare, self.out / "frames", self.seed), []
        with ExitStack() as stack:
            results: Iterator[list[Example]] = map(work, jobs)
            if workers:
                pool = ProcessPoolExecutor(
                    workers, multiprocessing.get_context("spawn"), _one_thread
                )
                stack.callback(pool.shutdown, cancel_futures=True)
                results = pool.map(work, jobs, chunksize=16)
            for number, made in enumerate(results):
                if number % _REPORTED_CLIPS == 0:
                    self.report(0, f"preparing frames: {number} of {len(jobs)} videos")
                examples += made
        return examples

    def snapshot_path(self, name: str) -> Path:
        path = self.out / f"{name}.snapshot.safetensors"
        if path.exists() and not self.resume:
            raise InputError(path, "a run is already here: pass --resume, or another --out")
        return path


@contextmanager
def open_run(
    out: Path, seed: int, resume: bool, device_name: str, report: Callable[[float, str], None]
) -> Iterator[Run]:
    """Under torchrun, join the other processes; only the first reports."""
    device = choose_device(device_name)
    torch.manual_seed(seed)
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield Run(out, seed, resume, device, report)
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=_PATIENCE)
    rank, processes = distributed.get_rank(), distributed.get_world_size()
    try:
        yield Run(out, seed, resume, device, (lambda *_: None) if rank else report, rank, processes)
        # Torch 2.5 can deadlock if the group ends while one of its threads still holds a tensor.
        distributed.barrier()
    finally:
        distributed.destroy_process_group()
