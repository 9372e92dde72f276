"""Trials as tensors for ToMnet-G.

A *view* is a video turned so that one of its goals is ahead. A familiarization video has a view
for each goal's label, so that no colour and no side means anything by itself.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from derender.reasoning.episode import Episode, resample

STEPS = 12  # Evenly along a path, so that neither frame rate nor waiting matters.
_STRETCH, _JITTER = 0.15, 0.015


@dataclass(frozen=True)
class Views:
    """Positions are from the agent's start. Rows are padded with zeros, and a mark of 0."""

    paths: Tensor  # (views, steps + 1, 3)
    boxes: Tensor  # (views, boxes, 3, 3): the least corner, the greatest, and a slope's lean.
    box_marks: Tensor  # (views, boxes): 1.
    goals: Tensor  # (views, goals, 3)
    labels: Tensor  # (views, goals)
    subjects: Tensor  # (views,): the label that is ahead.
    trials: Tensor  # (views,)

    @classmethod
    def of(cls, rows: Sequence[tuple[int, Episode, int]]) -> Views:
        """From each view's trial, episode and subject."""
        paths, boxes, goals, labels = [], [], [], []
        for _, episode, subject in rows:
            start = episode.path[0]
            ahead = next(goal.center for goal in episode.goals if goal.label == subject)
            turn, own = episode.squared(ahead), []
            for box in episode.obstacles:
                corners, thin = (box.corners - start) @ turn, box.size.argmin()
                normal = box.world_from_box[:, thin] @ turn
                own.append([corners.min(0), corners.max(0), 2 * normal * normal[1] * (1, 0, 1)])
            paths.append((resample(episode.path, STEPS + 1) - start) @ turn)
            boxes.append(np.reshape(own or np.zeros(9), (-1, 3, 3)))
            goals.append((np.array([goal.center for goal in episode.goals]) - start) @ turn)
            labels.append([goal.label for goal in episode.goals])
        marks = [np.ones(len(e.obstacles)) if e.obstacles else np.zeros(1) for _, e, _ in rows]
        padded = [
            pad_sequence([torch.tensor(np.asarray(row, np.float32)) for row in part], True)
            for part in (paths, boxes, marks, goals, labels)
        ]
        trials, _, subjects = zip(*rows, strict=True)
        return cls(*padded, *map(torch.tensor, (subjects, trials)))

    def chosen(self, trials: Tensor) -> Views:
        """Those of some trials, which are numbered anew."""
        numbers, rows = (trials[:, None] == self.trials).nonzero().T
        parts = {name: value[rows] for name, value in vars(self).items()}
        return Views(**parts | {"trials": numbers})

    def stretched(self, factors: Tensor) -> Views:
        """Each trial's axes multiplied by its row of `factors` (trials, 3). A negative mirrors."""
        own = factors[self.trials][:, None]
        a, b, lean = (self.boxes * own[:, None]).unbind(2)
        boxes = torch.stack([a.minimum(b), a.maximum(b), lean], 2)
        return replace(self, paths=self.paths * own, boxes=boxes, goals=self.goals * own)

    def jittered(self) -> Views:
        boxes, goals = (v + _JITTER * torch.randn_like(v) for v in (self.boxes, self.goals))
        return replace(self, boxes=boxes, goals=goals)


def encode(examples: Sequence[Sequence[Episode]]) -> tuple[Views, Views]:
    """The views of the familiarization videos, and one of each trial's last video."""
    shown = [
        (number, episode, label)
        for number, example in enumerate(examples)
        for episode in example[:-1]
        for label in sorted({goal.label for goal in episode.goals})
    ]
    tests = Views.of([(n, own[-1], own[-1].goals[0].label) for n, own in enumerate(examples)])
    return Views.of(shown) if shown else tests.chosen(torch.zeros(0)), tests


def varied(shown: Views, tests: Views) -> tuple[Views, Views]:
    """Each trial stretched a little, half of them mirrored, and everything slightly misplaced."""
    factors = 1 + _STRETCH * (2 * torch.rand(len(tests.paths), 3) - 1)
    factors[:, 2] *= torch.randn(len(factors)).sign()
    return shown.stretched(factors).jittered(), tests.stretched(factors).jittered()
