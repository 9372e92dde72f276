"""Generated flat scenes as a tracker would report them, for the classifiers of walls and views."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from derender.geometry.flat import turned
from derender.geometry.rotation import Array
from derender.state.labels import AGENT, OCCLUDER
from derender.state.layout import SPLITS
from derender.synth.flat import layouts
from derender.synth.flat.painter import Painter
from derender.synth.flat.sampler import LAYOUT_STORIES, sample_flat_scene, sample_story
from derender.synth.flat.scene import Drawn, FlatScene
from derender.track.flat.courses import Course
from derender.track.outlines import POINT, around

_RARE_STORIES = layouts.counters, layouts.puzzle, layouts.keyframed_bounce
_STREAM = 7  # Keeps these seeds apart from those of the datasets.


@dataclass(frozen=True, eq=False)
class Sample:
    scene: FlatScene
    courses: dict[Drawn, Course]  # Of the agents and objects.
    fixtures: list[Drawn]  # The walls and screens that never move.
    rng: Generator

    def paint(self, actors: list[Drawn]) -> tuple[Array, Array]:
        """The first frame with only these actors, and its id image."""
        shot = Painter(replace(self.scene, actors=actors)).shoot(0)
        return shot.color, shot.ids


def _poses(actor: Drawn, frames: range) -> Array:
    return np.array([actor.rectangle(frame) for frame in frames])


def _course(actor: Drawn, scene: FlatScene, frames: range, rng: Generator) -> Course | None:
    """With a tracker's jitter. Screens and the picture's edge hide it."""
    poses, alpha = _poses(actor, frames), actor.sprite.pixels[..., 3]
    texels = cv2.convexHull(np.argwhere(alpha >= alpha.max() / 2)[:, ::-1].astype(np.int32))[:, 0]
    outline = ((around(texels)[:, POINT] + 0.5) / alpha.shape[::-1] - 0.5) * actor.sprite.size
    moves = bool(np.ptp(poses[:, :2], axis=0).max() > 0.3 * max(actor.sprite.size))
    centers = poses[:, :2] + rng.normal(0, rng.uniform(0.03, 0.4) * moves, (len(poses), 2))
    hulls = np.array([outline @ turned(turn).T for turn in poses[:, 4]]) + centers[:, None]
    shows: Array = np.all((hulls > -1) & (hulls < np.add(scene.size, 1)), axis=2)
    for screen in (each for each in scene.actors if each.label == OCCLUDER):
        for row, frame in enumerate(frames):
            if rectangle := screen.rectangle(frame):
                shows[row] &= ~rectangle.holds(hulls[row])
    if not len(seen := np.flatnonzero(shows.any(axis=1))):
        return None
    span, sides = slice(seen[0], seen[-1] + 1), np.array(actor.sprite.size)
    return Course(centers[span], hulls[span], shows.mean(axis=1)[span], sides, moves)


def _sample(split: str, number: int, is_rare: bool) -> Sample:
    index, family = divmod(number, 3)
    rng = np.random.default_rng([_STREAM, SPLITS.index(split), number])
    large = bool(rng.random() < 0.35)
    if is_rare:
        scene = sample_story(rng, large, _RARE_STORIES[family])
    elif family < 2:
        scene = sample_flat_scene(rng, large, index, family == 1)
    else:
        scene = sample_story(rng, large, LAYOUT_STORIES[index % len(LAYOUT_STORIES)])
    length = round(scene.frame_count * rng.choice((1, 1, 1, 0.6, 0.35)))
    frames = range(0, length, int(rng.choice((1, 1, 1, 2, 3, 5))))
    things = [actor for actor in scene.actors if actor.label <= AGENT]
    courses = {each: own for each in things if (own := _course(each, scene, frames, rng))}
    fixtures = [
        each
        for each in scene.actors
        if each.label > AGENT and not np.ptp(_poses(each, frames), axis=0).any()
    ]
    return Sample(scene, courses, fixtures, rng)


def samples(split: str, count: int, rare_count: int = 0) -> Iterator[Sample]:
    """Simple, rich and layout scenes in turn, `count` of each, at various lengths and rates; and
    then `rare_count` more of the stories that are like no others."""
    for number in range(3 * count + rare_count):
        yield _sample(split, number, number >= 3 * count)
