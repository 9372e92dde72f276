"""What the tracker and the fit would make of a story: its courses, with errors like theirs.

The votes' distributions were measured on rendered scenes, and then widened, since the networks err
more on other labs' footage.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation
from scipy.special import expit

from derender.classifiers.roles_stories import Actor, Story, log_uniform
from derender.geometry.rotation import Array
from derender.geometry.shapes import ROUND_SHAPES
from derender.reconstruct.roles import Course
from derender.state.labels import AGENT
from derender.state.layout import FPS

_FRAME_RATES = (2, 5, 10, 15, 25, 25, 30, 30, 30, 60)
#: Mixtures of Gaussians over a vote's log odds. Each row has a share, a mean and a deviation.
_FACE = (0.62, 3.8, 1.3), (0.23, 1.8, 0.8), (0.15, -0.6, 0.9)
_NO_FACE = (0.85, -2.2, 0.75), (0.15, -0.3, 0.75)
_VIDEO_BIAS = 0.6  # The deviation of the log odds that a video adds to all its faceless things.
_STRUCTURE = (0.55, 4.0, 1.5), (0.35, 1.6, 1.0), (0.1, -1.5, 1.8)
_BLOCK = (0.8, -5.0, 1.5), (0.15, -2.0, 1.2), (0.05, 1.2, 1.2)  # A box that is no obstacle.
_THING = (0.94, -6.0, 1.5), (0.05, -2.0, 1.2), (0.01, 1.0, 1.2)


def _vote(
    rng: Generator, mixture: tuple[tuple[float, float, float], ...], bias: float = 0
) -> float:
    _, mean, deviation = mixture[rng.choice(len(mixture), p=[row[0] for row in mixture])]
    return float(expit(rng.normal(mean + bias, deviation)))


def _drift(rng: Generator, count: int, columns: int) -> Array:
    """Smooth noise with a deviation of about 1."""
    frames = log_uniform(rng, 0.8, 8)
    noise = gaussian_filter1d(rng.normal(size=(count, columns)), frames, axis=0)
    return noise * (2 * frames * np.pi**0.5) ** 0.5


def _timing(rng: Generator, story: Story) -> tuple[Array, Array]:
    """The times of a video's frames, and the story's fractional frame that each one shows.

    The video has another frame rate and speed, and may be a part of the story. It may hold its
    first and last frames, or show each picture several times.
    """
    rate, speed = rng.choice(_FRAME_RATES), log_uniform(rng, 0.5, 2)
    changes = np.any([np.diff(each.boxes, axis=0).any(axis=(1, 2)) for each in story.actors], 0)
    first, last = 0.0, float(len(changes))
    if changes.sum() > 8 and rng.random() < 0.35:  # It is trimmed to the action.
        first, last = (np.flatnonzero(changes)[[0, -1]] + rng.uniform((-3, 1), (0, 5))).clip(
            0, last
        )
    first, last = (first, last) + (last - first) * rng.uniform(0, 0.3, 2) * (1, -1) * (
        rng.random(2) < 0.15
    )
    stride = min(speed * FPS / rate, (last - first) / 8, 6)
    rows = np.arange(first, last, stride)
    if rate >= 25 and rng.random() < 0.12:
        repeats = rng.uniform(1.2, 3.5)
        rows = rows[(np.arange(len(rows)) // repeats * repeats).astype(int)]
    rows = np.pad(
        rows, (rate * rng.uniform(0.1, 1.5, 2) * (rng.random(2) < 0.25)).astype(int), "edge"
    )
    return np.arange(len(rows)) / rate, rows


def _votes(rng: Generator, story: Story, actor: Actor, bias: float) -> tuple[float, float]:
    """Those for an agent and for a structure. The flat tracker takes any long bar for a wall."""
    size = np.linalg.norm(actor.boxes[0, :, :3], axis=0)
    is_bar = story.is_flat and actor.shape == "cube" and size.max() > 4 * size.min()
    mixture = _THING if story.is_flat or actor.shape in ROUND_SHAPES else _BLOCK
    structure = _vote(rng, _STRUCTURE if actor.label > AGENT else mixture)
    if story.is_flat and (is_bar or actor.label > AGENT) and rng.random() < 0.7:
        structure = 1.0
    return _vote(rng, _FACE) if actor.has_face else _vote(rng, _NO_FACE, bias), structure


def _misshape(rng: Generator, story: Story, actor: Actor, boxes: Array) -> None:
    """The fit errs in sizes, finds only a part of a wall, or takes a body to tumble."""
    if actor.shape == "sphere":  # Its turning does not show.
        boxes[..., :3] = np.diag(np.linalg.norm(boxes[0, :, :3], axis=0))
    boxes[..., :3] *= np.exp(rng.normal(0, 0.04 if story.is_flat else 0.13, 3))
    if actor.label > AGENT:
        boxes[..., :3] *= np.where(rng.random(3) < 0.12, rng.uniform(0.2, 1, 3), 1)
    is_still = not np.ptp(boxes, axis=0).any()
    if (
        not story.is_flat
        and actor.shape != "sphere"
        and rng.random() < (0.05 if is_still else 0.25)
    ):
        turn = Rotation.from_rotvec(rng.normal(0, 0.7, 3)).as_matrix()
        boxes[rng.integers(len(boxes)) :, :, :3] = turn @ boxes[-1, :, :3]


def _misplace(rng: Generator, story: Story, course: Course, rows: Array) -> None:
    """Add errors across the picture, which are greater where it is hidden, and then in depth."""
    camera, centers, shown, count = story.camera, course.boxes[..., 3], course.shown, len(rows)
    is_level = np.ptp(centers[:, 1]) < 0.1 * course.width
    if not shown[0] and rng.random() < 0.4:  # While it comes into view, it seems to stand still.
        entered = min(int(shown.argmax() + rng.integers(1, 8)), count - 1)
        centers[:entered], shown[:entered] = centers[entered], shown[:entered] / 2
    noise = _drift(rng, count, 2) * log_uniform(rng, 0.002, 0.025 if story.is_flat else 0.04)
    for _ in range(rng.poisson(0.9)):
        start = rng.integers(count)
        gap = np.s_[start : start + 1 + int(count * log_uniform(rng, 0.03, 0.6))]
        shown[gap] = np.minimum(shown[gap], rng.choice([0, 0.5, 0.5, 1]))
        noise[gap] += log_uniform(rng, 0.01, 0.12) * _drift(rng, count, 2)[gap]
    # A picture that repeats is measured alike.
    centers += course.width * noise[np.searchsorted(rows, rows)] @ camera.world_from_camera.T[:2]
    if not story.is_flat:
        rays = (centers - camera.position) / camera.to_camera(centers)[:, 2:].clip(0.1)
        depths = _drift(rng, count, 1) * course.width * log_uniform(rng, 0.03, 0.8)
        if rng.random() < (0.85 if is_level else 0.06):  # It is put on the floor throughout.
            depths = (centers[:, 1].min() - centers[:, 1:2]) / rays[:, 1:2].clip(max=-0.15)
        centers += depths * rays


def _course(rng: Generator, story: Story, actor: Actor, rows: Array, bias: float) -> Course:
    low = rows.astype(int)
    boxes = actor.boxes[low]
    boxes[..., 3] += (rows % 1)[:, None] * (actor.boxes[low + 1, :, 3] - boxes[..., 3])
    _misshape(rng, story, actor, boxes)
    shape = "other" if rng.random() < 0.1 else actor.shape
    color = (actor.color * rng.uniform(0.9, 1.1) + rng.normal(0, 3, 3)).clip(0, 255)
    pixels = story.camera.project(boxes[..., 3])
    is_inside = ((pixels > 0) & (pixels < story.size)).all(axis=1)
    shown = (is_inside | (actor.label > AGENT)).astype(float)
    course = Course(boxes, shown, shape, color, *_votes(rng, story, actor, bias), story.is_flat)
    # What is still is sometimes taken to move, when something passes in front of it.
    if np.ptp(boxes, axis=0).max() < 0.1 * course.width and rng.random() < 0.9:
        return replace(course, boxes=boxes[:1], shown=shown.max(keepdims=True))
    _misplace(rng, story, course, rows)
    return course


def observed(rng: Generator, story: Story) -> tuple[list[tuple[Course, int]], Array]:
    """The course and the true label of each body that is found; and the times of the frames."""
    times, rows = _timing(rng, story)
    bias = rng.normal(0, _VIDEO_BIAS)
    missed_walls = rng.choice(
        [0, 0.3, 1], p=(0.4, 0.2, 0.4) if story.is_flat else (0.85, 0.13, 0.02)
    )
    found = [
        (_course(rng, story, actor, rows, bias), actor.label)
        for actor in story.actors
        if rng.random() > (missed_walls if actor.label > AGENT else 0.03)
    ]
    return [(course, label) for course, label in found if course.shown.any()], times
