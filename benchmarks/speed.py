"""The figures of docs/speed.md: python benchmarks/speed.py, with nothing else running."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from derender.models.networks import load_segmenter
from derender.resources import CHECKPOINTS, SEGMENTER_FILE
from derender.state.layout import Clip
from derender.state.padding import PAD
from derender.tables import markdown_table
from derender.video.reader import Video

_VIDEOS = {196: 1, 400: 0, 882: 7, 4000: 0}  # Frames, AGENT's least to its most and beyond: scene.
_STAGES = ("find_distortion", "observe", "infer")


def render(folder: Path, length: int) -> None:
    """The agent goes to and fro for the whole video, which is the costliest thing it can do."""
    from derender.synth.clips import write_clip
    from derender.synth.renderer import Renderer
    from derender.synth.sampler import CYCLE, Recipe, sample_scene

    scene = sample_scene(np.random.default_rng(0), Recipe(*CYCLE[_VIDEOS[length]], large=True))
    agent, *others = scene.bodies
    agent = replace(agent, poses=((agent.poses + agent.poses[::-1]) * length)[:length])
    scene = replace(scene, bodies=[agent, *others], frame_count=length)
    folder.mkdir(parents=True, exist_ok=True)
    write_clip(Clip(folder), Renderer(), scene, images=False)


def whole_process(*arguments: object) -> tuple[float, float]:
    """Seconds from start-up to exit, and peak memory in MB."""
    began = time.perf_counter()
    line = [sys.executable, "-m", "derender", *map(str, arguments)]
    process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, line
    return time.perf_counter() - began, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 1024
    )


def timed(work) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def stock_rate(path: Path) -> float:
    """Frames a second of torchvision's Mask R-CNN R50-FPN, with untrained weights.

    It is made to find five instances, as many as there are entities.
    """
    import torch
    from torchvision.models.detection import maskrcnn_resnet50_fpn

    options = {"weights": None, "weights_backbone": None, "box_detections_per_img": 5}
    model = maskrcnn_resnet50_fpn(num_classes=12, **options).eval()
    images = [
        torch.from_numpy(f.image).permute(2, 0, 1) / 255 for f in Video(path).frames({99, 150, 200})
    ]
    with torch.inference_mode():
        return 1 / min(timed(lambda image=image: model([image])) for image in images)


def backends(path: Path) -> dict[str, float]:
    """Seconds to import and load our segmenter, and to run it on a frame, with each library."""
    image, seconds = next(Video(path).frames({99})).image, {}
    for library, device in (("ONNX Runtime", "cpu"), ("torch", "cpu:0")):
        began = time.perf_counter()
        segmenter, _ = load_segmenter(CHECKPOINTS / SEGMENTER_FILE, device)
        seconds[f"{library}, loading"] = round(time.perf_counter() - began, 2)
        runs = [timed(lambda own=segmenter: own.detect([image])) for _ in range(9)]
        seconds[f"{library}, a frame"] = round(float(np.median(runs)), 3)
    return seconds


def stage_times(path: Path) -> Counter:
    from derender import Derenderer, refined
    from derender.models.onnx_segmenter import OnnxSegmenter

    seconds = Counter()

    def watch(owner: object, name: str) -> None:
        function = getattr(owner, name)

        def watched(*arguments, **options):
            began, result = time.perf_counter(), function(*arguments, **options)
            seconds[name] += time.perf_counter() - began
            return result

        setattr(owner, name, watched)

    for name in _STAGES:
        watch(refined, name)
    watch(OnnxSegmenter, "detect")
    derenderer = Derenderer.load(device="cpu")
    seconds["the rest"] = timed(lambda: derenderer(path).model_dump_json()) - sum(
        seconds[n] for n in _STAGES
    )
    seconds["observe"] -= seconds["detect"]
    return seconds


def main(data: Path) -> None:
    paths = {length: Clip(data / "speed" / str(length)) for length in _VIDEOS}
    runs = {}
    with tempfile.TemporaryDirectory() as out:
        for length, clip in paths.items():
            if not clip.state_path.exists():  # Apart, or its memory would count as the child's.
                subprocess.run(
                    [sys.executable, __file__, "--render", str(length), "--data", data], check=True
                )
            command = "video", clip.video_path, "--out", out, "--overwrite", "--device", "cpu"
            runs[length] = sorted(whole_process(*command) for _ in range(3 if length < 1000 else 1))
        _, estimating = whole_process(
            *command[:1], paths[400].video_path, *command[2:], "--camera", "estimate"
        )
    helping = min(whole_process("--help")[0] for _ in range(3))
    print(backends(paths[400].video_path))
    stages, stock = stage_times(paths[400].video_path), stock_rate(paths[400].video_path)
    rows = [["Frames", "Seconds", "Frames/s", "x stock model", "x decoding's time", "Peak MB"]]
    for length, own in runs.items():
        seconds, memory = own[len(own) // 2]
        video = Video(paths[length].video_path)
        assert video.expected_frames == length + 3 * PAD
        decoding = timed(lambda video=video: sum(1 for _ in video.frames()))
        figures = seconds, length / seconds, length / seconds / stock, seconds / decoding, memory
        rows.append(
            [str(length), *(f"{v:.{d}f}" for v, d in zip(figures, (1, 0, 0, 1, 0), strict=True))]
        )
    print(markdown_table(rows))
    print(f"Stock model: {stock:.3f} frames/s. --help: {helping:.2f} s.")
    print(f"Peak with --camera estimate: {estimating:.0f} MB.")
    print("Seconds a stage, 400 frames:", {name: round(value, 2) for name, value in stages.items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data/benchmark"))
    parser.add_argument("--render", type=int, choices=_VIDEOS, help="only render this video")
    arguments = parser.parse_args()
    if arguments.render:
        render(arguments.data / "speed" / str(arguments.render), arguments.render)
    else:
        main(arguments.data)
