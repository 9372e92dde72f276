"""Things that change in plain view."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.state.labels import to_lab
from derender.synth.lab.cast import painted
from derender.synth.scene import Body
from derender.synth.textures import any_color


def resized(rng: Generator, body: Body, frames: int) -> Body:
    """An upright body shrinks, or grows to its own size, while its base keeps its course."""
    began = frames * rng.uniform(0.2, 0.5)
    ends = rng.permutation((1, rng.uniform(0.4, 0.7)))
    scales = np.interp(np.arange(frames), (began, began + frames * rng.uniform(0.1, 0.35)), ends)
    keys = [(body.pose(frame) or body.last, scale) for frame, scale in enumerate(scales)]
    poses = {
        (box, k): Box(box.place(np.array((0, (k - 1) / 2, 0))), box.size * k, box.world_from_box)
        for box, k in set(keys)
    }
    return replace(body, poses=[poses[key] for key in keys])


def recolored(rng: Generator, body: Body, frames: int) -> list[Body]:
    """A solid before and after it takes a very different colour."""
    frame, colors = int(frames * rng.uniform(0.3, 0.7)), [any_color(rng) for _ in range(4)]
    color = colors[np.linalg.norm(to_lab(colors) - to_lab(body.color or 0), axis=1).argmax()]
    poses = [body.pose(index) for index in range(frames)]
    after = replace(painted(body, color), poses=poses[frame:], start=frame)
    return [replace(body, poses=[*poses[:frame], None]), after]
