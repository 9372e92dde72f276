"""Time every feature that reads states: python benchmarks/features.py, with nothing else running.

Each command is timed as a whole process, each Python function once its imports are loaded, and each
action of the review page as a request to its server. The first row of each table is its floor.
"""

import argparse
import logging
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import numpy as np
from cases import real_data
from speed import decoding

import derender
from derender.io.tables import markdown_table
from derender.reasoning import load_model

_KINDS = "commands", "functions", "actions"
_GAZE_RATE = 300  # Samples a second.
_COMMAND = sys.executable, "-m", "derender"
_READING = "import derender, sys; derender.load_state(sys.argv[1])"

Timings = Iterator[tuple[str, float | None]]  # None if the feature does not apply to the input.


def seconds(action: Callable[[], object]) -> float | None:
    began = time.perf_counter()
    try:
        action()
    except (derender.InputError, subprocess.CalledProcessError, httpx2.HTTPStatusError):
        return None
    return time.perf_counter() - began


def _run(*words: object) -> None:
    subprocess.run([*map(str, words)], check=True, capture_output=True)


class Study:
    """One video and its state, with a recording of gaze that wanders over it."""

    def __init__(self, video: Path, folder: Path) -> None:
        self.video, self.folder, self.out = video, folder, folder / "states"
        _run(*_COMMAND, "video", video, "--out", self.out)
        self.path, self.gaze = self.out / f"{video.stem}.json", folder / "samples.csv"
        self.state = derender.load_state(self.path)
        times = np.arange(0, self.state.frames[-1].time, 1 / _GAZE_RATE)
        places = (0.5 + 0.4 * np.sin(times[:, None] * (1, 1.7))) * self.state.video.size
        samples = np.column_stack([times, places])
        np.savetxt(self.gaze, samples, "%.4f", ",", header="time,x,y", comments="")

    def commands(self) -> Timings:
        path, new = self.path, self.folder.joinpath
        video = "video", self.video, "--out", shutil.copytree(self.out, new("copy"))
        yield "Reading the state", seconds(partial(_run, sys.executable, "-c", _READING, path))
        yield "Decoding the video", decoding([self.video])[0]
        for name, words in {
            "check --report": ("check", path, "--report", new("check.html")),
            "table": ("table", path, "--out", new("table.csv")),
            "events": ("events", path, "--out", new("events.tsv")),
            "aoi": ("aoi", path, "--out", new("aoi.csv")),
            "gaze": ("gaze", path, self.gaze, "--out", new("gaze.csv"), "--unit", "s"),
            "summary": ("summary", path, "--out", new("summary.csv")),
            "plot": ("plot", path, "--out", new("plot.png")),
            "evaluate": ("evaluate", path, path),
            "infer": ("infer", path, "--out", new("inferences.csv")),
            "surprise": ("surprise", "--familiarization", path, "--test", path),
            "surprise --model physics": ("surprise", "--test", path, "--model", "physics"),
            "view --save": ("view", path, "--save", new("view.rrd")),
            "render": ("render", path, "--out", new("render.mp4")),
            "video, when it is current": video,
            "video, adding --masks": (*video, "--masks"),
            "video, adding --overlay": (*video, "--masks", "--overlay"),
        }.items():
            yield f"`{name}`", seconds(partial(_run, *_COMMAND, *words))

    def functions(self) -> Timings:
        path, state, bipack = self.path, self.state, load_model("bipack")
        for name, call in {
            "load_state": partial(derender.load_state, path),
            "load_table": partial(derender.load_table, path),
            "to_arrays": state.to_arrays,
            "find_events": partial(derender.find_events, path),
            "areas_of_interest": partial(derender.areas_of_interest, path),
            "map_gaze": partial(derender.map_gaze, path, self.gaze, unit="s"),
            "summarize": partial(derender.summarize, path),
            "infer": partial(derender.infer, path),
            'load_model("bipack")(...)': partial(bipack, [state], state),
        }.items():
            seconds(call)
            yield f"`{name}`", seconds(call)

    def actions(self) -> Timings:
        line = [*_COMMAND, "review", self.out, "--no-open"]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield from self._requests(server.stdout.readline().strip())
            finally:
                server.terminate()

    def _requests(self, address: str) -> Timings:
        page = httpx2.Client(base_url=f"http://{urlsplit(address).netloc}", timeout=600)
        page.get(address)
        state = f"/api/states/{page.get('/api/study').json()['states'][0]['id']}"

        def get(route: str) -> httpx2.Response:
            return page.get(route).raise_for_status()

        def post(route: str, body: object = None) -> float | None:
            revision = {"revision": get(state).json()["revision"]}
            send = partial(page.post, f"{state}/{route}", params=revision, json=body)
            return seconds(lambda: send().raise_for_status())

        middle = len(self.state.frames) // 2
        for name, route in {
            "Listing the study": "/api/study",
            "Opening a state": state,
            "Its thumbnail": f"{state}/thumbnail",
            "Its middle frame": f"{state}/frames/{middle}",
            "The next frame": f"{state}/frames/{middle + 1}",
            "The lane of surprise": f"{state}/surprise",
            "The lane of goals": f"{state}/goals",
        }.items():
            yield name, seconds(partial(get, route))
        thing = {"entity": self.state.frames[middle].entities[0].id, "frame": middle}
        for label, name in (("The first correction", "first"), ("The next", "second")):
            yield label, post("edit", thing | {"action": "set", "values": {"name": name}})
            thing["entity"] = name
        yield "Undo", post("undo")
        yield "Accepting", post("accept", True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="*", type=Path, help="by default, three made and two real")
    parser.add_argument("--data", type=Path, default=Path("data/benchmark"), help="of speed.py")
    parser.add_argument("--kinds", nargs="+", choices=_KINDS, default=_KINDS)
    given = parser.parse_args()
    logging.disable(logging.WARNING)
    made = (given.data / "speed" / f"{n}.mp4" for n in ("frames-196", "frames-2000", "movers-16"))
    real = (path for name in ("maze/*.mp4", "flat/*.gif") for path in real_data().glob(name))
    with tempfile.TemporaryDirectory() as root:
        videos = given.videos or [*made, *{path.parent: path for path in sorted(real)}.values()]
        studies = [Study(video, Path(root, str(n))) for n, video in enumerate(videos)]
        heads = [f"{s.video.name}, {len(s.state.frames)} frames" for s in studies]
        for kind in given.kinds:
            columns = [dict(getattr(study, kind)()) for study in studies]
            rows = [
                [name, *("" if c[name] is None else f"{c[name]:.2f}" for c in columns)]
                for name in columns[0]
            ]
            print(markdown_table([[f"Seconds for {kind}", *heads], *rows]), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
