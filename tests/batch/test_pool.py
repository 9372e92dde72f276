import os
import signal
import time

import psutil

from derender.batch.workers import _local_pool


def test_a_worker_that_does_not_hear_its_signal_is_stopped():
    with _local_pool(1) as pool:
        worker = pool.submit(os.getpid).result()
        pool.submit(signal.pthread_sigmask, signal.SIG_BLOCK, [signal.SIGTERM]).result()
        busy = pool.submit(time.sleep, 3600)
        while not busy.running():
            time.sleep(0.01)
    assert not psutil.pid_exists(worker)
