"""The videos of the core benchmark, and their states from observations that are kept on disk."""

import os
import pickle
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from sets import AGENT_VIDEOS, lab_numbers, rendered

from derender import Derenderer
from derender.io.atomic import atomic_path
from derender.pipeline.derenderer import Watched
from derender.pipeline.options import Options
from derender.synth.dataset import DatasetSpec
from derender.synth.filming import shared_renderer
from derender.video.reader import Video


@dataclass(frozen=True)
class Case:
    name: str
    video: Path
    truth: Path
    id_images: Path | None = None  # The true masks, if they are given.


def real_data() -> Path:
    return Path(os.environ.get("DERENDER_REAL_DATA", "unset"))


def real_cases(pattern: str) -> list[Case]:
    """A case for each truth file, such as `NAME.boxes.json`, with the clip `NAME` beside it."""
    cases = []
    for truth in sorted(real_data().glob(pattern)):
        stem = truth.name.split(".")[0]
        video = next(path for path in truth.parent.glob(f"{stem}.*") if path.suffix != ".json")
        cases.append(Case(f"{truth.parent.name}-{stem}", video, truth))
    return cases


def agent_cases(data: Path, split: str) -> list[Case]:
    clips = rendered(data / "agent", AGENT_VIDEOS[split], split)
    return [Case(f"agent-{n}", clip.video_path, clip.folder) for n, clip in enumerate(clips)]


def _write_id_images(folder: Path, split: str, number: int) -> None:
    scene, before = DatasetSpec(split=split, kind="lab").scene(number)[0], None
    with atomic_path(folder) as pending:
        pending.mkdir()
        for frame in range(scene.frame_count):
            path, poses = pending / f"id_{frame}.png", scene.posed(frame)
            if poses == before:
                shutil.copy(pending / f"id_{frame - 1}.png", path)
                continue
            ids = shared_renderer().ids_and_depth(scene, frame, (0, 0, *scene.size))[0]
            Image.fromarray(np.ascontiguousarray(ids)).save(path, compress_level=1)
            before = poses


def lab_cases(data: Path, split: str, family: str, count: int, masks: bool) -> Iterator[Case]:
    """With `masks`, each has id images, which are rendered on first use."""
    for number in lab_numbers(family, count):
        (clip,) = rendered(data / "lab", [number], split, kind="lab")
        folder = clip.folder / "ids" if masks else None
        if folder and not folder.exists():
            _write_id_images(folder, split, number)
        yield Case(f"lab-{number}", clip.video_path, clip.folder, folder)


def observed(derenderer: Derenderer, case: Case, kept: Path, again: bool) -> Watched:
    """Track a video, unless its observations are in the folder `kept` already."""
    path = kept / (case.name + "-masks" * bool(case.id_images))
    if again or not path.exists():
        hints = {"version": 1, "id_images": str(case.id_images)} if case.id_images else None
        watched = derenderer.watch(Video(case.video), Options.checked(hints=hints), None)
        with atomic_path(path) as pending:
            pending.write_bytes(pickle.dumps(watched))
    return pickle.loads(path.read_bytes())
