"""What `derender finetune` gains on a look that no training set has: python benchmarks/finetune.py

The look is the playroom's, with light and dark swapped. Edges and hues stay as they are.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from sets import AGENT_VIDEOS, rendered

from derender.state.images import read_image, write_image
from derender.video.reader import Video
from derender.video.writer import write_video

_TRAINING_SCENES = 400


def negative(image: np.ndarray) -> np.ndarray:
    brightest, darkest = image.max(axis=2, keepdims=True), image.min(axis=2, keepdims=True)
    return (image - darkest) + (255 - brightest)


def _write(data: Path) -> None:
    look = {"style": "playroom", "size": "small"}
    for clip in rendered(data, _TRAINING_SCENES, "train", frames=2, images=True, **look):
        for path in (clip.image_path("img", number) for number in range(2)):
            write_image(path, negative(read_image(path)))
    for clip in rendered(data, AGENT_VIDEOS["validation"], "validation", **look):
        video = Video(clip.video_path)
        with write_video(clip.video_path, video.size, video.fps) as append:
            for frame in video.frames():
                append(negative(frame.image))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data/benchmark"))
    parser.add_argument("--out", type=Path, default=Path("runs/negative"))
    given = parser.parse_args()
    if not (data := given.data / "negative").exists():
        shutil.rmtree(unfinished := data.with_suffix(".unfinished"), ignore_errors=True)
        _write(unfinished)
        unfinished.rename(data)
    command = ["finetune", "--data", data, "--out", given.out, "--minutes", "6"]
    subprocess.run([sys.executable, "-m", "derender", *command], check=True)
