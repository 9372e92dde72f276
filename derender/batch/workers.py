"""Running jobs here, in local processes, or on a Dask cluster."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait

from derender.batch.clusters import run_on_cluster
from derender.batch.plan import Job
from derender.batch.warming import tune_process, warm_context
from derender.batch.work import Result, Settings, lost_worker, run_job
from derender.io.atomic import discard_unfinished
from derender.io.resources import thread_count
from derender.models.networks import has_cuda, is_cpu
from derender.models.sam_files import DEFAULT_SEGMENTER

_MOST_BY_DEFAULT = 8  # Workers. Each may take 500 MB.
_TIDYING_SECONDS = 3


def default_workers(jobs: int, settings: Settings) -> int:
    """One for each core; or one for each job, if the last ones would leave cores idle."""
    cores = thread_count()
    # SAM takes three times the memory, and can keep every core busy itself.
    if cores == 1 or jobs < 2 or settings.segmenter != DEFAULT_SEGMENTER:
        return 1
    if not is_cpu(settings.device) or (
        settings.device == "auto" and not settings.refine and has_cuda()
    ):
        return 1
    return min(jobs if jobs < 2 * cores else cores, _MOST_BY_DEFAULT)


def _start_worker(threads: int) -> None:
    """Take a share of the cores, and tidy up rather than outlive the parent."""
    tune_process()
    os.environ["OMP_NUM_THREADS"] = str(threads)  # Read as the networks are loaded.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: _leave())

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        _leave()

    threading.Thread(target=watch, daemon=True).start()


def _leave() -> None:
    discard_unfinished()
    os._exit(1)


@contextmanager
def _local_pool(workers: int) -> Iterator[Executor]:
    threads = max(thread_count() // workers, 1)
    before = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, warm_context(), _start_worker, (threads,))
    try:
        yield pool
    finally:
        children = set(multiprocessing.active_children()) - before
        for child in children:
            child.terminate()
        for child in children:  # One that waits for a lock that another died with may not hear.
            wait([child.sentinel], _TIDYING_SECONDS)
            child.kill()
        pool.shutdown(cancel_futures=True)


def _file_size(job: Job) -> int:
    with suppress(OSError):  # Its job will say what is wrong.
        return job.source.stat().st_size
    return 0


def _run_in_pool(workers: int, jobs: Sequence[Job], settings: Settings) -> Iterator[Result]:
    """Large files go first, so that no worker is left with one at the end.

    A pool that loses a worker is rebuilt, for as long as it makes progress.
    """
    left, stalls = sorted(jobs, key=_file_size, reverse=True), 0
    while left and stalls < 2:
        lost = []
        with _local_pool(workers) as executor:
            futures = {executor.submit(run_job, job, settings): job for job in left}
            for future in as_completed(futures):
                job = futures[future]
                try:
                    yield future.result()
                except BrokenProcessPool:
                    lost.append(job)
                except Exception as error:
                    yield lost_worker(job, error)
        stalls, left = (stalls + 1 if len(lost) == len(left) else 0), lost
    for job in left:
        yield Result(
            job,
            "failed",
            [f"{job.source}: worker processes keep dying, perhaps because memory is short"],
        )


def run_jobs(
    jobs: Sequence[Job],
    settings: Settings,
    workers: int | None = 1,
    scheduler: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Iterator[Result]:
    """Results as they come. `progress` hears of the current video when it runs in this process."""
    if scheduler:
        return run_on_cluster(scheduler, jobs, settings)
    workers = workers or default_workers(len(jobs), settings)
    if workers > 1 and len(jobs) > 1:
        return _run_in_pool(min(workers, len(jobs)), jobs, settings)
    return (run_job(job, settings, progress) for job in jobs)
