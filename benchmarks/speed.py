"""Time `derender video`: python benchmarks/speed.py, with nothing else running.

With `--against CHECKOUT`, runs of that checkout alternate with this one's.
"""

import argparse
import compileall
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import av
import psutil
from cases import real_data

import derender
from derender.io.tables import markdown_table
from derender.video.sources import VIDEO_SUFFIXES

_INPUTS = (
    *("three", "twenty", "stimuli", "lab", "noisy"),
    *(f"frames-{length}.mp4" for length in (196, 2000)),
    *(f"movers-{count}.mp4" for count in (4, 16)),
    "scenes-301.mp4",
)
_UNTIL_OPENED = """
import av, os, runpy
av.open = lambda *_, **__: os._exit(0)
runpy.run_module("derender", run_name="__main__")
"""
_TIMING_NETWORKS = """
import atexit, runpy, time
from derender.models.graphs import onnxruntime  # With its telemetry off.
run, spent = onnxruntime.InferenceSession.run, []
def timed(*arguments):
    began, outputs = time.perf_counter(), run(*arguments)
    spent.append(time.perf_counter() - began)
    return outputs
onnxruntime.InferenceSession.run = timed
atexit.register(lambda: print(sum(spent)))
runpy.run_module("derender", run_name="__main__")
"""
_CHECKOUT = Path(__file__).parents[1]
_CORES = 2
_LONG = 2000  # Frames. Inputs with more are timed once.


def whole_process(source: Path, checkout: Path) -> tuple[float, float]:
    """Seconds from start-up to exit, and the peak memory of its largest process in MB."""
    with tempfile.TemporaryDirectory() as out:
        line = [sys.executable, "-m", "derender", "video", source.absolute(), "--out", out]
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(line, stderr=subprocess.DEVNULL, cwd=checkout)
        while process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, *(own.memory_info().rss for own in family))
                process.wait(0.1)
        assert process.wait() == 0, line
        return time.perf_counter() - began, peak / 1e6


def decoding(paths: list[Path]) -> tuple[float, int]:
    """The seconds that PyAV takes to decode videos to RGB, and their frames."""
    began, count = time.perf_counter(), 0
    for path in paths:
        with av.open(path) as video:
            count += sum(f.to_ndarray(format="rgb24").size > 0 for f in video.decode(video=0))
    return time.perf_counter() - began, count


def networks(source: Path) -> float:
    """The seconds that the networks take on one core."""
    with tempfile.TemporaryDirectory() as out:
        line = [sys.executable, "-c", _TIMING_NETWORKS, "video", source, "--out", out]
        alone = os.environ | {"OMP_NUM_THREADS": "1"}
        return float(subprocess.check_output(line, env=alone, stderr=subprocess.DEVNULL))


def row(source: Path, other: Path | None) -> list[str]:
    paths = sorted(p for p in source.glob("[!.]*") if p.suffix in VIDEO_SUFFIXES) or [source]
    frames, runs = decoding(paths)[1], []
    for _ in range(1 if frames > _LONG else 3):
        theirs = whole_process(source, other)[0] if other else 0
        runs.append((decoding(paths)[0], *whole_process(source, _CHECKOUT), theirs))
    decoded, seconds, memory, theirs = map(statistics.median, zip(*runs, strict=True))
    floor = (decoded + networks(source)) / _CORES
    ratios = (f"{each / decoded:.1f}" if each else "" for each in (seconds, theirs, floor))
    speeds = f"{seconds:.1f}", f"{frames / seconds:.0f}", *ratios
    return [source.name, str(len(paths)), str(frames), *speeds, f"{memory:.0f}"]


def start_up(video: Path) -> float:
    with tempfile.TemporaryDirectory() as out:
        line = [sys.executable, "-c", _UNTIL_OPENED, "video", video, "--out", out]
        return statistics.median(timeit.repeat(lambda: subprocess.run(line, check=True), number=1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", help=f"of {', '.join(_INPUTS)}; by default all")
    parser.add_argument("--data", type=Path, default=Path("data/benchmark"))
    parser.add_argument("--against", type=Path, help="a checkout of another release")
    arguments = parser.parse_args()
    script = Path(__file__).with_name("speed_videos.py")
    subprocess.run([sys.executable, script, arguments.data], check=True)
    compileall.compile_dir(Path(derender.__file__).parent, quiet=1)  # As installing does.
    names, folder = arguments.inputs or _INPUTS, arguments.data / "speed"
    sources = [real_data() / name if name == "stimuli" else folder / name for name in names]
    rows = (row(source, arguments.against) for source in sources if source.exists())
    heads = ["Input", "Videos", "Frames", "Seconds", "Frames/s", "x decoding", "The other's"]
    print(markdown_table([[*heads, "Floor", "Peak MB"], *rows]), flush=True)
    print(f"Start-up, until the video is opened: {start_up(folder / 'frames-196.mp4'):.2f} s")
