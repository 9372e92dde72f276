"""Choosing the frames that scored worst, and drawing predicted and true boxes on them."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from derender.evaluation.matching import Outcome, VideoScore
from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.state import Entity, VideoState
from derender.viz import draw
from derender.viz.footage import backgrounds
from derender.viz.plan_view import PlanView

PREDICTED = (255, 90, 220)
SHOWN = 12
_HEIGHT = 400
_APART_SECONDS = 1.0


@dataclass(frozen=True)
class Suspect:
    """One frame, with all that is needed to draw it once its states are gone."""

    name: str
    row: int
    rank: int  # Among the frames of its video; 0 is the worst.
    iou: float
    outcomes: dict[str, Outcome]
    predicted: list[Entity]
    true: list[Entity]
    camera: Camera  # The true one.
    size: tuple[int, int]
    footage: Path | None
    frame_count: int
    start: int | None  # In the footage.
    estimated: bool  # Whether the state's camera was, which makes its origin a convention.


def suspects(
    name: str, score: VideoScore, state: VideoState, truth: VideoState, footage: Path | None
) -> list[Suspect]:
    """A video's worst frames, which are apart in time."""
    ious = {
        row: float(np.mean([outcome.iou for outcome in outcomes.values()]))
        for row, outcomes in enumerate(score.frames)
        if outcomes
    }
    rows: list[int] = []
    for row in sorted(ious, key=ious.__getitem__):
        apart = all(abs(row - other) >= _APART_SECONDS * truth.video.fps for other in rows)
        rows += [row] if apart and len(rows) < SHOWN else []
    return [
        Suspect(
            name,
            row,
            rank,
            ious[row],
            score.frames[row],
            state.frames[row].entities,
            truth.frames[row].entities,
            truth.camera,
            truth.video.size,
            footage,
            len(truth.frames),
            state.video.start,
            state.camera.source == "estimate",
        )
        for rank, row in enumerate(rows)
    ]


def worst_of(frames: list[Suspect]) -> list[Suspect]:
    """No video gives a second frame until each has given one."""
    chosen = sorted(frames, key=lambda frame: (frame.rank, frame.iou))[:SHOWN]
    return sorted(chosen, key=lambda frame: frame.iou)


def picture_of(frame: Suspect) -> tuple[Array, str]:
    """Both sets of boxes through the true camera, and from above; and any remark to show."""
    scale = _HEIGHT / frame.size[1]
    size = int(np.clip(frame.size[0] * scale, 1, 4096)), _HEIGHT
    images, remark = backgrounds(frame.footage, frame.frame_count, size, [frame.row], frame.start)
    image = images[frame.row]
    camera = frame.camera.window(0, 0, scale)
    view = PlanView(frame.true + frame.predicted, _HEIGHT)
    plan = view.blank()
    for entities, color in ((frame.true, draw.TRUE), (frame.predicted, PREDICTED)):
        for entity in entities:
            draw.draw_box(image, camera, entity.box, color)
            view.outline(plan, entity, color)
    return np.hstack([image, plan]), remark
