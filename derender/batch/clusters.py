"""Running jobs on a Dask cluster."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from typing import TYPE_CHECKING

from derender.batch.plan import Job
from derender.batch.work import Result, Settings, lost_worker, run_job
from derender.errors import InputError, needs_extra

if TYPE_CHECKING:
    from distributed import Client

_CONNECT_SECONDS = 15
_ANSWER_SECONDS = 30  # A scheduler that is silent for so long is lost.
_QUIET_SECONDS = 2  # With no result for so long, it is asked whether it has workers.


def _connect(address: str) -> Client:
    with needs_extra("cluster", "--scheduler"):
        from distributed import Client
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(address, f"cannot reach a Dask scheduler: {error}") from error


def _worker_count(client: Client) -> int | None:
    """None if the scheduler is lost."""
    try:
        running = client.status == "running"
        return len(client.nthreads(callback_timeout=_ANSWER_SECONDS)) if running else None
    except Exception:  # Of many kinds, by how far the client has got in closing.
        return None


def run_on_cluster(address: str, jobs: Sequence[Job], settings: Settings) -> Iterator[Result]:
    """Dask moves a dead worker's jobs itself. Raises `InputError` if the scheduler is lost."""
    client, idle = _connect(address), False
    lost = InputError(address, "the Dask scheduler was lost; run the command again to finish")
    # Dask logs a traceback for each thing that a lost scheduler breaks.
    logs = [logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado")]
    levels = [log.level for log in logs]
    try:
        for log in logs:
            log.setLevel(logging.CRITICAL)
        executor = client.get_executor(pure=False)
        futures = {executor.submit(run_job, job, settings): job for job in jobs}
        while futures:
            done, _ = wait(futures, _QUIET_SECONDS, FIRST_COMPLETED)
            for future in (f for f in done if not f.cancelled() and not f.exception()):
                del futures[future]
                yield future.result()
            if not (broken := done & futures.keys()) and done:
                continue
            if (workers := _worker_count(client)) is None:
                raise lost
            for future in broken:
                cause = "it was cancelled" if future.cancelled() else future.exception()
                yield lost_worker(futures.pop(future), cause)
            if not (workers or idle):
                logging.getLogger(__name__).warning("%s: waiting for workers", address)
            idle = not workers
    except Exception as error:
        if error is lost or _worker_count(client) is not None:
            raise
        raise lost from error
    finally:
        try:
            client.close(timeout=_QUIET_SECONDS)
        except OSError:  # The time ran out, since the scheduler is gone.
            pass
        else:
            for log, level in zip(logs, levels, strict=True):
                log.setLevel(level)
