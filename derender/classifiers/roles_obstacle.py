"""Examples for the classifier that tells obstacles and screens from agents and objects."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from derender.classifiers.fitting import Example
from derender.classifiers.roles_noise import observed
from derender.classifiers.roles_stories import OBJECT, Actor, Split, Story, stories
from derender.geometry import Box
from derender.geometry.rotation import matrix_from_euler
from derender.reconstruct.roles import obstacle_features
from derender.state.labels import AGENT, OBSTACLE
from derender.synth.textures import any_color
from derender.worlds.priors import USUAL_WIDTH

_VIDEOS = 2  # Of each story, with different errors.
SIGNS = {
    **dict.fromkeys(("structure vote", "length", "middle side", "thinness", "box", "kinship"), 1),
    **dict.fromkeys(("round", "flat drop", "flat tilt"), -1),
}


def _rod(rng: Generator, frames: int) -> Actor:
    """Seen from the side: a stick that falls or topples, or a gate that slides up or down."""
    thickness, length = USUAL_WIDTH * rng.uniform((0.1, 1.2), (0.4, 5))
    is_gate, progress = rng.random() < 0.3, np.linspace(0, 3, frames).clip(0, 1) ** 2
    drop = rng.uniform(-1, 1) * length if is_gate else max(rng.uniform(-0.5, 2), 0)
    first = 0 if is_gate else rng.choice([0, rng.uniform(0, 60)])
    turn = 0 if is_gate else rng.uniform(20, 150)
    boxes = []
    for share in progress:
        axes = matrix_from_euler(z=first + min(turn, 90 - first) * share)
        center = axes[:, 1] * length / 2 + (0, abs(drop) - drop * share, 0)
        boxes.append(Box(center, np.array([thickness, length, thickness]), axes).frame)
    return Actor(OBSTACLE if is_gate else OBJECT, np.array(boxes), "cube", np.array(any_color(rng)))


def _as_fitted(actor: Actor, story: Story) -> Actor:
    """Until its role is known, a flat body's unseen extent is the shorter of the two that show."""
    if not story.is_flat:
        return actor
    boxes, axes = actor.boxes.copy(), actor.boxes[0, :, :3]
    size = np.linalg.norm(axes, axis=0)
    unseen = np.abs(story.camera.world_from_camera[:, 2] @ axes / size).argmax()
    boxes[..., unseen] *= np.delete(size, unseen).min() / size[unseen]
    return replace(actor, boxes=boxes)


def _dropped_in(rng: Generator, actor: Actor) -> Actor:
    boxes = actor.boxes.copy()
    boxes[:, 1, 3] += rng.uniform(0.3, 2) * np.linspace(1, -rng.uniform(1, 4), len(boxes)).clip(0)
    return replace(actor, boxes=boxes)


def examples(split: Split, count: int, data: Path) -> Iterator[Example]:
    for story, rng in stories(split, count):
        actors = [_as_fitted(actor, story) for actor in story.actors]
        if not story.is_flat and rng.random() < 0.15:
            actors = [_dropped_in(rng, each) if each.label == OBSTACLE else each for each in actors]
        if rng.random() < 0.2:  # A thing has the paint of another body, which may be a wall.
            row = rng.integers(len(actors))
            actors[row] = replace(actors[row], color=actors[-1].color)
        if story.is_flat and story.camera.euler[0] < 45 and rng.random() < 0.4:
            actors.append(_rod(rng, len(actors[0].boxes)))
        widths = [np.linalg.norm(a.boxes[0, :, :3], axis=0)[0] for a in actors if a.label <= AGENT]
        for _ in range(_VIDEOS if widths else 0):
            found = observed(rng, replace(story, actors=actors))[0]
            scale = USUAL_WIDTH / np.median(widths) * np.exp(0.2 * rng.standard_t(5))
            courses = [replace(course, boxes=course.boxes * scale) for course, _ in found]
            for course, (_, label) in zip(courses, found, strict=True):
                # The fit also asks about a body before it knows the others.
                features = obstacle_features(course, courses if rng.random() < 0.85 else ())
                yield Example(features, label > AGENT, len(found) ** -0.5)
