"""Scoring a state whose frame and scale are arbitrary. docs/evaluation.md defines the figures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.optimize import least_squares, linear_sum_assignment
from scipy.stats.contingency import crosstab

from derender.geometry import Box, Camera, box_iou
from derender.geometry.rotation import Array, matrix_from_euler
from derender.geometry.shapes import ROUND_SHAPES
from derender.geometry.similarity import Similarity
from derender.geometry.visibility import extent_iou
from derender.io.tables import cell, markdown_table
from derender.state import Entity, VideoState
from derender.state.labels import AGENT, OBSTACLE

_STRIDE = 4  # Frames.
_LEAST_OVERLAP = 0.3  # The 2D IoU of a pair.
_NEAREST = 0.01  # Metres: corners behind this depth are held at it.
_INLIER = 0.03  # Box diagonals: the fit counts larger errors linearly.
FIGURES = ("found", "role", "iou", "error", "extra", "same")


@dataclass
class AlignedScore:
    """`ious`, `errors` and `ids` have a value for each true entity that has a partner."""

    count: int = 0
    same_role: int = 0
    extra: int = 0
    ious: list[float] = field(default_factory=list)
    errors: list[float] = field(default_factory=list)
    ids: list[tuple[str, str]] = field(default_factory=list)  # The true one, and its partner's.
    similarity: Similarity | None = None
    #: For each true entity that counts, in each frame: it, its partner's id or None, and its IoU.
    outcomes: list[tuple[Entity, str | None, float]] = field(default_factory=list)

    @property
    def same_id(self) -> int:
        """The most partners that are right under one pairing of ids for the whole video."""
        if not self.ids:
            return 0
        counts = crosstab(*zip(*self.ids, strict=True)).count
        return int(counts[linear_sum_assignment(counts, maximize=True)].sum())


def _role(entity: Entity) -> int:
    return int(np.clip(entity.label, AGENT - 1, OBSTACLE))


def _extents(entities: Sequence[Entity], camera: Camera) -> Array:
    """(n, 4): the rectangle around each box, whether or not it is in the picture."""
    local = camera.to_camera(np.reshape([entity.box.corners for entity in entities], (-1, 8, 3)))
    flat = local[..., :2] / np.maximum(local[..., 2:], _NEAREST)
    pixels = flat * (camera.fx, -camera.fy) + (camera.cx, camera.cy)
    return np.hstack([pixels.min(axis=1), pixels.max(axis=1)])


def fit_similarity(guesses: Sequence[Box], truths: Sequence[Box]) -> Similarity:
    """The one that best carries centres and diagonals onto the true ones, from four headings."""
    own, wanted = (np.array([box.center for box in boxes]) for boxes in (guesses, truths))
    span, true_span = (
        np.array([np.linalg.norm(box.size) for box in boxes]).clip(1e-6)
        for boxes in (guesses, truths)
    )

    def turned(radians: float, log_scale: float) -> Array:
        return np.exp(log_scale) * own @ matrix_from_euler(0, np.degrees(radians)).T

    def residuals(x: Array) -> Array:
        misses = np.column_stack([turned(*x[:2]) + x[2:] - wanted, np.exp(x[1]) * span - true_span])
        return (misses / true_span[:, None]).ravel()

    log_scale, fits = np.median(np.log(true_span / span)), []
    for radians in np.radians([0, 90, 180, 270]):
        start = radians, log_scale, *np.median(wanted - turned(radians, log_scale), axis=0)
        fits.append(least_squares(residuals, start, loss="soft_l1", f_scale=_INLIER))
    best = min(fits, key=lambda fit: fit.cost).x
    return Similarity(
        float(np.degrees(best[0]) + 180) % 360 - 180, float(np.exp(best[1])), best[2:]
    )


def _pair_up(
    state: VideoState, truth: VideoState, score: AlignedScore
) -> list[tuple[Entity, Entity]]:
    """(guess, truth), matched in the picture whatever their labels. Counts the rest in `score`."""
    pairs, partial = [], getattr(truth, "partial", False)
    camera = state.camera.window(0, 0, truth.video.width / state.video.width)
    for ours, theirs in zip(state.frames[::_STRIDE], truth.frames[::_STRIDE], strict=True):
        guesses, truths = ours.entities, theirs.entities
        overlap = extent_iou(_extents(truths, truth.camera), _extents(guesses, camera))
        best = zip(*linear_sum_assignment(overlap, maximize=True), strict=True)
        partners = {t: g for t, g in best if overlap[t, g] >= _LEAST_OVERLAP}
        pairs += [(guesses[g], truths[t]) for t, g in partners.items() if truths[t].visible]
        score.count += sum(entity.visible for entity in truths)
        score.outcomes += [
            (e, None, 0) for t, e in enumerate(truths) if e.visible and t not in partners
        ]
        spare = [e for g, e in enumerate(guesses) if e.visible and g not in partners.values()]
        spare = [entity for entity in spare if not (partial and _role(entity) == OBSTACLE)]
        hidden = sum(not e.visible and t not in partners for t, e in enumerate(truths))
        score.extra += max(len(spare) - hidden, 0)
    return pairs


def score_aligned(state: VideoState | None, truth: VideoState) -> AlignedScore:
    """`state` has the truth's frames. With no state, every visible entity is a miss."""
    score = AlignedScore()
    pairs = _pair_up(state or truth.with_entities([] for _ in truth.frames), truth, score)
    if not pairs:
        return score
    guesses, truths = ([entity.box for entity in side] for side in zip(*pairs, strict=True))
    score.similarity = fit_similarity(guesses, truths)
    for (guess, true), box, wanted in zip(pairs, guesses, truths, strict=True):
        box = score.similarity.carry(box)
        if true.shape in ROUND_SHAPES:
            wanted = Box(wanted.center, wanted.size, box.world_from_box)
        diagonal = max(float(np.linalg.norm(wanted.size)), 1e-6)
        score.same_role += _role(guess) == _role(true)
        score.ids.append((true.id, guess.id))
        score.ious.append(box_iou(box, wanted))
        score.outcomes.append((true, guess.id, score.ious[-1]))
        score.errors.append(float(np.linalg.norm(box.center - wanted.center)) / diagonal)
    return score


def aligned_figures(scores: Sequence[AlignedScore]) -> dict[str, Any]:
    """Pooled over the videos. None means no data; for `error`, that half or more were missed."""
    count, errors = sum(s.count for s in scores), [e for s in scores for e in s.errors]
    if not count:
        return {"count": 0, **dict.fromkeys(FIGURES)}
    error = np.median(errors + [np.inf] * (count - len(errors)))
    values = (
        len(errors) / count,
        sum(s.same_role for s in scores) / count,
        sum(sum(s.ious) for s in scores) / count,
        error,
        sum(s.extra for s in scores) / count,
        sum(s.same_id for s in scores) / count,
    )
    rounded = (round(float(value), 4) if np.isfinite(value) else None for value in values)
    return {"count": count, **dict(zip(FIGURES, rounded, strict=True))}


def summarize_aligned(scores: Mapping[str, AlignedScore]) -> dict[str, Any]:
    def carried(own: Similarity | None) -> dict[str, Any] | None:
        if own is None:
            return None
        shift = own.shift.round(4).tolist()
        return {"turn": round(own.degrees, 3), "scale": round(own.scale, 5), "shift": shift}

    videos = {
        name: aligned_figures([score]) | {"alignment": carried(score.similarity)}
        for name, score in scores.items()
    }
    return {**aligned_figures([*scores.values()]), "videos": videos}


def format_aligned(summary: dict[str, Any]) -> str:
    rows = [*summary["videos"].items()] + [("all", summary)] * (len(summary["videos"]) != 1)
    body = [[name, str(own["count"]), *(cell(own[key]) for key in FIGURES)] for name, own in rows]
    header = ["Video", "Count", "Found", "Role", "IoU", "Error", "Extra", "Same id"]
    return markdown_table([header, *body])
