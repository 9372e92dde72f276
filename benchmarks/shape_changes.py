"""The physics model on generated videos in which a toy or a solid changes shape behind a screen.

Each has a possible twin, in which the thing has its later shape throughout. Colour and volume never
change. The videos are derendered with no options.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from derender import Box, Derenderer, load_state
from derender.io.tables import markdown_table
from derender.reasoning import load_model
from derender.state.layout import Clip
from derender.synth.clips import write_scene
from derender.synth.dataset import DatasetSpec
from derender.synth.lab.cast import any_toy

_CHANGES = ("solid", "solid"), ("solid", "toy"), ("toy", "solid"), ("toy", "toy")
_SHAPE_TRIAL, _TRIALS_APART = 19, 28  # Where `physics-trials` has a change of shape.
_TOY_SIZE = 0.26  # Metres: the side of a cube of its box's volume.


def _as_toy(body, toy):
    rest = toy.poses[0]
    size = rest.size * _TOY_SIZE / rest.volume ** (1 / 3)
    poses = [
        pose and Box(pose.center * (1, 0, 1) + (0, size[1] / 2, 0), size, rest.world_from_box)
        for pose in body.poses
    ]
    parts = tuple(replace(part, color=body.color) for part in toy.parts)
    return replace(body, shape="cube", parts=parts, poses=poses)


def pair(seed: int, number: int) -> dict:
    """The possible scene and the impossible one."""
    spec = DatasetSpec(kind="physics-trials", split="test", size="small", seed=seed)
    scene = spec.trial(_SHAPE_TRIAL + _TRIALS_APART * number)["surprising"]
    rng = np.random.default_rng([seed, number])
    things = [body for body in scene.bodies if body.name == "object_1"]
    others = [body for body in scene.bodies if body.name != "object_1"]
    toys = [any_toy(rng, "toy", 1) if kind == "toy" else None for kind in _CHANGES[number % 4]]
    before, after, unchanged = (
        _as_toy(body, toy) if toy else body
        for body, toy in (
            *zip(things, toys, strict=True),
            (replace(things[0], shape=things[1].shape), toys[1]),
        )
    )
    return {
        "possible": replace(scene, bodies=[*others, unchanged, after]),
        "impossible": replace(scene, bodies=[*others, before, after]),
    }


def rating(folder: Path, scene, derenderer, model) -> float:
    """The video and its state are made on first use."""
    if not (path := folder / "derendered.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_scene(Clip(folder), scene, False)
        derenderer(Clip(folder).video_path).save(path)
    return model([], load_state(path))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data/benchmark"))
    parser.add_argument("--seed", type=int, default=0, help="1 was used for development")
    parser.add_argument("--count", type=int, default=16)
    arguments = parser.parse_args()
    derenderer, model = Derenderer.load(), load_model("physics")
    rows, right = [["Change", "Possible", "Impossible"]], 0
    for number in range(arguments.count):
        root = arguments.data / "shape-changes" / f"{arguments.seed}_{number}"
        scenes = pair(arguments.seed, number)
        ratings = [rating(root / name, own, derenderer, model) for name, own in scenes.items()]
        rows.append([" to ".join(_CHANGES[number % 4]), *(f"{own:.1f}" for own in ratings)])
        right += ratings[1] > ratings[0]
    print(markdown_table(rows), f"\n{right} of {arguments.count} pairs are ordered rightly")
