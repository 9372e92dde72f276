"""The videos that speed.py times: python benchmarks/speed_videos.py DATA

All are 1080x720 but the lab's and that of many scenes. The agent goes to and fro throughout,
which is the costliest thing that it can do.
"""

import itertools
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from degrade import noisy
from recode import encode
from sets import rendered

from derender import Box, load_state
from derender.io.atomic import atomic_path
from derender.models.detections import resize
from derender.state.labels import GOAL_COLORS
from derender.state.padding import PAD
from derender.synth.filming import film, shared_renderer
from derender.synth.sampler import CYCLE, Recipe, sample_scene
from derender.synth.scene import Body, Scene
from derender.video.reader import Video
from derender.video.writer import write_video


def _scene(kind: int, length: int) -> Scene:
    scene = sample_scene(np.random.default_rng(0), Recipe(*CYCLE[kind], large=True))
    agent, *others = scene.bodies
    agent = replace(agent, poses=((agent.poses + agent.poses[::-1]) * length)[:length])
    return replace(scene, bodies=[agent, *others], frame_count=length)


def _crowd(count: int, length: int = 150) -> Scene:
    """Balls that each go round a place of their own."""
    turns = np.linspace(0, 4 * np.pi, length)
    ring = 0.12 * np.column_stack([np.cos(turns), 0 * turns, np.sin(turns)])
    bodies = [
        Body(f"ball_{n}", n % 8 + 1, "sphere", tuple(GOAL_COLORS[n % 8]), poses)
        for n in range(count)
        for middle in [(0.5 - 0.6 * (n % 4), 0.1, -1.9 - 0.75 * (n // 4))]
        for poses in [[Box(center, np.full(3, 0.2)) for center in ring + middle]]
    ]
    return replace(_scene(10, length), bodies=bodies)


def _write(path: Path, scene: Scene) -> Path:
    """With AGENT's padding."""
    if not path.exists():
        with write_video(path, scene.size, 35) as append:
            for shot in film(shared_renderer(), scene):
                still = PAD * ((shot.frame == 0) + (shot.frame == scene.frame_count - 1))
                for image in [shot.color * 0] * PAD * (shot.frame == 0) + [shot.color] * (
                    1 + still
                ):
                    append(image)
    return path


def _write_scenes(path: Path, sources: list[Path], count: int) -> None:
    """Each is a few frames from one of the videos, at half size, and a black one follows it."""
    wanted, size = range(2 * PAD, 2 * PAD + 8), (540, 360)
    scenes = [[resize(f.image, size) for f in Video(each).frames(wanted)] for each in sources]
    with write_video(path, size, 35) as append:
        for images in itertools.islice(itertools.cycle(scenes), count):
            for image in (*images, 0 * images[0]):
                append(image)


def _movers(folder: Path) -> int:
    centers = np.ma.masked_invalid(load_state(folder).to_arrays()["center"])
    return int((np.ma.ptp(centers, axis=0).max(axis=1) > 0.1).sum())


def main(data: Path) -> None:
    root = data / "speed"
    for kind in (1, 12, 16):
        clean = _write(root / "three" / f"{kind}.mp4", _scene(kind, 384 - 3 * PAD))
        if not (path := root / "noisy" / clean.name).exists():
            with atomic_path(path) as pending:
                encode(pending, list(noisy([frame.image for frame in Video(clean).frames()])))
    for number, length in enumerate(np.linspace(196, 882, 10).astype(int).tolist()):
        path = _write(root / "twenty" / f"{number}.mp4", _scene(7 * number % 23, length))
        shutil.copy(path, path.with_stem(f"{number}-again"))
    for length in (196, 2000):
        _write(root / f"frames-{length}.mp4", _scene(1, length))
    if not (path := root / "scenes-301.mp4").exists():
        _write_scenes(path, sorted((root / "twenty").glob("?.mp4")), 301)
    for count in (4, 16):
        _write(root / f"movers-{count}.mp4", _crowd(count))
    (root / "lab").mkdir(exist_ok=True)
    for number, clip in enumerate(rendered(data / "lab", 24, kind="lab")):
        if _movers(clip.folder) == 3:
            shutil.copy(clip.video_path, root / "lab" / f"{number}.mp4")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
