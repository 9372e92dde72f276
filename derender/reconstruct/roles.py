"""Whether a body is an obstacle or a small thing, as a trained classifier judges it.

`agency.py` then tells agents from objects. `derender.classifiers.roles_obstacle` trains this one.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from derender.geometry.rotation import Array
from derender.geometry.shapes import ROUND_SHAPES
from derender.models.classifier import shipped_classifier
from derender.reconstruct.hypothesis import Hypothesis
from derender.track.color import SAME_COLOR, unlikeness
from derender.track.outlines import are_whole

_LEAST_VOTE = 0.01  # A network's probability is kept this far from 0 and from 1.
_SAME_SIZE = 0.25  # The log of the ratio of two lengths that still look alike.


@dataclass(frozen=True, eq=False)
class Course:
    """All that the role classifiers read of one box through one scene."""

    boxes: Array  # (frames, 3, 4): the `Box.frame` of each pose. A still body has one.
    shown: Array  # For each pose: 1 if the body is seen whole, 0.5 if in part, and else 0.
    shape: str
    color: Array
    agent_vote: float
    structure_vote: float
    is_flat: bool

    @classmethod
    def of(cls, hypothesis: Hypothesis, piece: int = 0) -> Course:
        """A body that is out of view keeps the nearest pose that it has."""
        track, body = hypothesis.track, hypothesis.bodies[piece]
        boxes, shown = body.rest.frame[None], np.ones(1)
        if hypothesis.motion != "still":
            boxes = np.array([(pose or body.rest).frame for pose in body.poses])
            boxes = boxes[(np.arange(len(track.rows)) - body.start).clip(0, len(boxes) - 1)]
            shown = track.seen * (1 + are_whole(track.outlines)[track.rows]) / 2
        votes = track.agent_vote, track.structure_vote
        return cls(boxes, shown, body.shape, track.color, *votes, bool(track.cutout))

    @cached_property
    def size(self) -> Array:
        return np.median(np.linalg.norm(self.boxes[..., :3], axis=1), axis=0).clip(1e-3)

    @cached_property
    def width(self) -> float:
        return float(self.size.prod() ** (1 / 3))

    @property
    def place(self) -> Array:
        return np.median(self.boxes[..., 3], axis=0)


def vote_log_odds(vote: float) -> float:
    return float(scipy.special.logit(np.clip(vote, _LEAST_VOTE, 1 - _LEAST_VOTE)))


def likeness(color: Array, other_color: Array, size_ratio: float) -> float:
    """1 for two things of the same colour and size, falling to 0 as they differ."""
    distance = np.hypot(
        unlikeness(color, other_color) / SAME_COLOR, np.log(size_ratio) / _SAME_SIZE
    )
    return float(np.exp(-(distance**2)))


def obstacle_features(course: Course, others: Sequence[Course]) -> dict[str, float]:
    """Lengths are in the fit's metres, in which small things are about 0.2 wide."""
    thickness, middle, length = np.sort(course.size)
    centers, axes = course.boxes[..., 3], course.boxes[..., :3] / course.size
    drop = np.log1p((centers[0, 1] - centers[-1, 1]).clip(0) / middle)
    tilt = np.ptp(np.abs(axes[:, 1]), axis=0).max()
    # A maze's blocks may be as small as its objects, but have its walls' paint and height.
    kinship = [
        other.structure_vote * likeness(course.color, other.color, course.size[1] / other.size[1])
        for other in others
        if other.size.max() > np.exp(_SAME_SIZE) * length
    ]
    return {
        "structure vote": vote_log_odds(course.structure_vote),
        "length": np.log(length),
        "middle side": np.log(middle),
        "thinness": np.log(middle / thickness),
        "round": course.shape in ROUND_SHAPES,
        "box": course.shape == "cube",
        "flat": course.is_flat,
        "travel": np.log1p(np.ptp(centers[:, ::2], axis=0).max() / middle),
        "drop": drop,
        "tilt": tilt,
        # A fit in 3D may wrongly tumble a wall, but a flat picture shows what topples.
        "flat drop": drop * course.is_flat,
        "flat tilt": tilt * course.is_flat,
        "kinship": max(kinship, default=0),
    }


def obstacle_odds(hypothesis: Hypothesis, others: Sequence[Course] = ()) -> float:
    """The log odds of its being an obstacle or a screen, rather than an agent or an object."""
    role, has_pieces = hypothesis.track.role, len(hypothesis.bodies) > 1
    if role or has_pieces:
        return -np.inf if role in ("agent", "object") and not has_pieces else np.inf
    features = obstacle_features(Course.of(hypothesis), others)
    return shipped_classifier("roles_obstacle").log_odds(features)


def courses_of(hypotheses: Iterable[Hypothesis]) -> list[Course]:
    """One for each of their boxes."""
    return [Course.of(each, piece) for each in hypotheses for piece in range(len(each.bodies))]


def obstacle_odds_in(scene: Iterable[Hypothesis]) -> dict[Hypothesis, float]:
    """Each one's `obstacle_odds`, with the rest of its scene as evidence."""
    hypotheses = [each for each in scene if each.bodies]
    courses = courses_of(hypotheses)
    return {each: obstacle_odds(each, courses) for each in hypotheses}
