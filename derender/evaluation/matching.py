"""Matching predicted entities to true ones, frame by frame."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from scipy.optimize import linear_sum_assignment

from derender.geometry import Box, Camera, box_iou
from derender.geometry.box import SYMMETRIES
from derender.geometry.rotation import Array, angle_between
from derender.geometry.structures import surface_below
from derender.state import Entity, VideoState
from derender.state.labels import AGENT, OBSTACLE

#: A prediction that overlaps nothing still counts as a detection this near to the truth's centre.
MATCH_DISTANCE = 0.5
_KEPT_PAIRS = 1024  # Of boxes, most of which stay as they are from frame to frame.
_AIRBORNE = 0.05


@dataclass(frozen=True)
class Outcome:
    """How one visible true entity fared in one frame. Errors are None for a miss."""

    label: int
    kind: str | None  # For an obstacle.
    airborne: bool  # For the agent.
    iou: float = 0.0
    camera_iou: float = 0.0
    center_error: float | None = None
    size_error: float | None = None
    rotation_error: float | None = None
    z_scores: Array | None = None  # The centre's error in the state's own sigmas.
    predicted_id: str | None = None


@dataclass
class VideoScore:
    frames: list[dict[str, Outcome]] = field(default_factory=list)  # By true id.
    predicted: int = 0  # Entities said to be visible...
    confirmed: int = 0  # ...and those of them that match a true entity.
    id_switches: int = 0
    camera_errors: tuple[float, float, float] | None = None  # Metres, degrees, share of focal.

    @property
    def outcomes(self) -> list[Outcome]:
        return [outcome for frame in self.frames for outcome in frame.values()]


def _obstacle_kind(entity: Entity, others: list[Box]) -> str:
    words = {
        "door": "door",
        "slope": "slope",
        "platform": "platform",
        "bridge": "bridge",
        "pit": "pit",
    }
    kind = next((kind for word, kind in words.items() if word in entity.id), "wall")
    return "floating wall" if kind == "wall" and _in_air(entity, others) else kind


def _in_air(entity: Entity, obstacles: list[Box]) -> bool:
    box = entity.box
    return bool(box.corners[:, 1].min() - surface_below(obstacles, box.center) > _AIRBORNE)


def _seen_from(camera: Camera, box: Box) -> Box:
    axes = camera.world_from_camera.T @ box.world_from_box
    return Box(camera.to_camera(box.center), box.size, axes)


def _errors(guess: Entity, true: Entity) -> dict[str, object]:
    """Size and rotation are compared under the naming of axes that turns the box least."""
    a, b = guess.box, true.box
    angles = angle_between(a.world_from_box @ SYMMETRIES, b.world_from_box)
    size = a.size @ np.abs(SYMMETRIES[angles.argmin()])
    offset = a.center - b.center
    return {
        "center_error": float(np.linalg.norm(offset)),
        "size_error": float(np.abs(size - b.size).mean()),
        "rotation_error": float(angles.min()),
        "z_scores": None if guess.sigma is None else offset / np.maximum(guess.sigma, 1e-9),
        "predicted_id": guess.id,
    }


@lru_cache(_KEPT_PAIRS)
def _iou_of(*packed: bytes) -> float:
    rows = (np.frombuffer(each).reshape(5, 3) for each in packed)
    return box_iou(*(Box(own[0], own[1], own[2:]) for own in rows))


def _packed(box: Box) -> bytes:
    return box.center.tobytes() + box.size.tobytes() + box.world_from_box.tobytes()


def _assign(guesses: list[Box], truths: list[Box]) -> dict[int, tuple[int, float]]:
    """Truth -> (guess, IoU), one to one, for the greatest total IoU and then the least distance."""
    if not guesses:
        return {}
    ious = np.array(
        [[_iou_of(_packed(guess), _packed(true)) for guess in guesses] for true in truths]
    )
    gaps = np.array([[np.linalg.norm(g.center - t.center) for g in guesses] for t in truths])
    pairs = zip(*linear_sum_assignment(1e-6 * gaps - ious), strict=True)
    return {t: (g, ious[t, g]) for t, g in pairs if ious[t, g] or gaps[t, g] < MATCH_DISTANCE}


def _score_frame(
    guesses: list[Entity], truths: list[Entity], cameras: tuple[Camera, Camera]
) -> tuple[dict[str, Outcome], int]:
    """Outcomes by true id, and the number of visible guesses that match anything."""
    outcomes, confirmed = {}, 0
    obstacles = [entity.box for entity in truths if entity.label == OBSTACLE]
    for label in {entity.label for entity in truths}:
        own, real = ([e for e in group if e.label == label] for group in (guesses, truths))
        boxes = [[entity.box for entity in group] for group in (own, real)]
        local = [
            [_seen_from(c, box) for box in group] for c, group in zip(cameras, boxes, strict=True)
        ]
        matches, local_matches = _assign(*boxes), _assign(*local)
        confirmed += sum(own[guess].visible for guess, _ in matches.values())
        for row, true in enumerate(real):
            if true.visible:
                guess, iou = matches.get(row, (None, 0.0))
                outcomes[true.id] = Outcome(
                    label,
                    _obstacle_kind(true, obstacles) if label == OBSTACLE else None,
                    label == AGENT and _in_air(true, obstacles),
                    iou,
                    local_matches.get(row, (None, 0.0))[1],
                    **({} if guess is None else _errors(own[guess], true)),  # type: ignore[arg-type]
                )
    return outcomes, confirmed


def score_video(state: VideoState | None, truth: VideoState) -> VideoScore:
    """`state` has the truth's frames. With no state, every visible entity is a miss."""
    score, camera, real = VideoScore(), (state or truth).camera, truth.camera
    if state is not None:
        score.camera_errors = (
            float(np.linalg.norm(np.subtract(camera.position, real.position))),
            float(angle_between(camera.world_from_camera, real.world_from_camera)),
            abs(camera.fx / state.video.width / (real.fx / truth.video.width) - 1),
        )
    ids: dict[str, str] = {}
    before = None
    for index, frame in enumerate(truth.frames):
        guesses = state.frames[index].entities if state else []
        if before != (guesses, frame.entities):
            before = guesses, frame.entities
            outcomes, confirmed = _score_frame(guesses, frame.entities, (camera, real))
        score.frames.append(outcomes)
        score.predicted += sum(entity.visible for entity in guesses)
        score.confirmed += confirmed
        for name, outcome in outcomes.items():
            if outcome.predicted_id is not None:
                score.id_switches += ids.get(name, outcome.predicted_id) != outcome.predicted_id
                ids[name] = outcome.predicted_id
    return score
