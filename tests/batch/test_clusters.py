import json
import subprocess
import sys
import time


def test_a_cluster_with_no_workers_and_then_no_scheduler_is_reported(sample, tmp_path):
    file = tmp_path / "scheduler.json"
    serve = [sys.executable, "-m", "distributed.cli.dask_scheduler", "--host", "127.0.0.1"]
    serve += ["--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]
    with subprocess.Popen(serve, stderr=subprocess.DEVNULL) as scheduler:
        try:
            while not (file.exists() and file.read_text().endswith("}")):
                assert scheduler.poll() is None
                time.sleep(0.05)
            address = json.loads(file.read_text())["address"]
            line = [sys.executable, "-m", "derender", "video", sample, "--out", tmp_path]
            client = subprocess.Popen(
                [*line, "--scheduler", address], stderr=subprocess.PIPE, text=True
            )
            assert client.stderr.readline() == f"{address}: waiting for workers\n"
        finally:
            scheduler.kill()
    assert client.communicate(timeout=60)[1].splitlines() == [
        f"error: {address}: the Dask scheduler was lost; run the command again to finish",
        "0 done, 0 skipped, 0 failed",
    ]
    assert client.returncode == 1
