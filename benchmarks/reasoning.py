"""The figures of docs/reasoning.md that `derender benchmark` does not print by itself."""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from sets import rendered

from derender import Derenderer, FrameState, VideoState, load_state
from derender.framewise import entities_of, read_frames
from derender.models.head_code import decode_camera
from derender.models.networks import Networks
from derender.reasoning import load_model
from derender.reasoning.inputs import open_state
from derender.resources import CHECKPOINTS
from derender.state import VideoInfo
from derender.state.layout import Clip, Trial, find_trials
from derender.state.padding import PAD
from derender.synth.clips import write_clip
from derender.synth.dataset import DatasetSpec
from derender.synth.renderer import Renderer
from derender.video.reader import Video

_STRIDE = 10


def unrefined(data: Path) -> None:
    """Write states as --no-refine does, but of every tenth frame, to filmed-unrefined/."""
    networks, root = Networks(CHECKPOINTS), data / "filmed"
    for clip in rendered(root, 104, kind="even-trials", size="small"):
        if (path := clip.derendered(root, data / "filmed-unrefined")).exists():
            continue
        video = Video(clip.video_path)
        frames = video.frames(range(video.expected_frames - PAD, 2 * PAD - _STRIDE, -_STRIDE))
        times, readings = zip(*read_frames(networks, frames), strict=True)
        camera = decode_camera(np.concatenate([r.outputs for r in readings]), video.size)
        rows = enumerate(zip(times, entities_of(readings, camera), strict=True))
        VideoState(
            video=VideoInfo(source="video", width=video.size[0], height=video.size[1], fps=3.5),
            camera=camera,
            frames=[FrameState(index=i, time=time, entities=e) for i, (time, e) in rows],
        ).save(path)


def transparency(data: Path) -> None:
    """After `derender video plus --out plus-states`. A barrier that is missed counts as wrong."""
    right, root = [], data / "plus"
    for clip in rendered(root, 24, kind="plus-trials", size="small"):
        state = load_state(clip.derendered(root, data / "plus-states"))
        found = {entity.id: entity.transparent for entity in state.frames[-1].entities}
        true = [e for e in load_state(clip.folder).frames[-1].entities if e.label == 10]
        right += [found.get(entity.id) == entity.transparent for entity in true]
    print(f"`transparent` is right on {sum(right)} of {len(right)} barriers")


def cleared(data: Path) -> None:
    """POPKI's raw margin on type 2, as it is and filmed again with both barriers transparent."""
    model, derenderer, renderer, margins = load_model("popki"), Derenderer.load(), Renderer(), []
    spec, root = DatasetSpec(split="test", kind="plus-trials", size="small"), data / "plus"
    for index in range(1, 24, 3):
        trial, scene = Trial(spec.trial_folder(root, index)), next(iter(spec.trial(index).values()))
        clear = [replace(body, transparent=body.label == 10) for body in scene.bodies]
        scene = replace(scene, bodies=clear)
        clips = trial.familiarization[0], trial.expected, trial.surprising
        with tempfile.TemporaryDirectory() as folder:
            write_clip(again := Clip(Path(folder)), renderer, scene, images=False)
            true = [load_state(clip.folder) for clip in (again, *clips)]
            seen = [derenderer(again.video_path)]
        seen += [load_state(clip.derendered(root, data / "plus-states")) for clip in clips]
        margins.append(
            [model([s[k]], s[3]) - model([s[k]], s[2]) for s in (true, seen) for k in (1, 0)]
        )
    print("Opaque, cleared; the same from pixels:", np.mean(margins, axis=0).round(1))


def times(data: Path) -> None:
    """Seconds to read and rate one test video, with its familiarization."""
    for name, folder in (("bipack", "filmed"), ("tomnet", "filmed"), ("popki", "plus")):
        model, seconds = load_model(name), []
        for trial in find_trials(data / folder, "test")[::4]:
            began = time.perf_counter()
            shown = [open_state(clip.state_path) for clip in trial.familiarization]
            model(shown, open_state(trial.expected.state_path))
            seconds.append(time.perf_counter() - began)
        print(f"{name}: mean {np.mean(seconds):.2f} s, most {max(seconds):.2f} s")


if __name__ == "__main__":
    sections = {f.__name__: f for f in (unrefined, transparency, cleared, times)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("section", choices=sections)
    parser.add_argument("--data", type=Path, default=Path("data/benchmark"))
    arguments = parser.parse_args()
    sections[arguments.section](arguments.data)
