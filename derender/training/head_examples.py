"""The head's training examples: the masks of a labelled frame, with what it should say of each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from derender.data.frames import LabelledFrame
from derender.geometry import Box
from derender.geometry.rigs import RIGS
from derender.geometry.rotation import Array, matrix_from_euler
from derender.geometry.shapes import ROUND_SHAPES, shape_points
from derender.models import description, head_code
from derender.models.description import KINDS, SHAPE_NAMES, SUPPORTS, VIEWS
from derender.models.detections import Detections, Segmenter, mask_box, mask_iou, resize
from derender.models.framing import mask_windows
from derender.models.head_inputs import HeadInput, head_input
from derender.models.specs import MASK_SIDE, HeadSpec
from derender.state import Entity
from derender.state.labels import AGENT, CLASS_COUNT, OBSTACLE
from derender.state.passes import CLUTTER

#: The columns of `Example.classes`. UNKNOWN stands for a label that a mask does not have.
KIND, SHAPE, SUPPORT, UPRIGHT, FACE, VIEW, TURNS = range(7)
UNKNOWN = -100

_DETECTION_SCORE, _MATCH_IOU = 0.3, 0.4
_MOST_FALSE = 2  # False detections that are kept of one frame.
_TOUCHING = 0.04  # The gap, as a share of a thing's diagonal, under which it is supported.
_UPRIGHT_COSINE = 0.985  # About 10 degrees.
_MOSTLY = 0.5  # A share of a mask.


@dataclass(frozen=True)
class Example:
    """One frame's n masks. The first `len(boxes)` are of true entities, and the rest are false."""

    seen: HeadInput
    boxes: list[Box]
    targets: Array  # (n, 24, 18): as `head_code.encode` gives them.
    measures: Array  # (n, 12): as `description.measures_of` gives them, then the turn.
    classes: Array  # (n, 7)
    size: tuple[int, int]
    missed: int

    @property
    def are_hard(self) -> Array:
        """Which masks are of toys, or of things off the floor: the rare cases that matter most."""
        is_toy = self.classes[:, SHAPE] == SHAPE_NAMES.index("other")
        return is_toy | (self.classes[:, SUPPORT] > SUPPORTS.index("floor"))

    @property
    def is_flat(self) -> bool:
        return bool((self.classes[:, SUPPORT] == UNKNOWN).all())

    @property
    def is_on_rig(self) -> bool:
        return bool(self.targets[0, 0, -1] < len(RIGS))


def _jittered(rng: np.random.Generator, entities: list[Entity], masks: Array) -> Detections:
    """True masks as the segmenter would give them: on its grid, and about half a pixel off."""
    size = masks.shape[2], masks.shape[1]
    windows = np.hstack(mask_windows(np.reshape([mask_box(mask) for mask in masks], (-1, 4))))
    grids = np.zeros((len(masks), MASK_SIDE, MASK_SIDE), np.float32)
    for grid, mask, (left, top, right, bottom) in zip(grids, masks, windows, strict=True):
        cell = np.array([right - left, bottom - top]) / (2 * MASK_SIDE)
        matrix = np.column_stack([np.diag(cell), (left, top) + cell / 2 - 0.5])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        fine = cv2.warpAffine(mask.astype(np.float32), matrix, (2 * MASK_SIDE,) * 2, flags=flags)
        grid[:] = resize(fine, grid.shape)
    extents = np.tile(windows[:, 2:] - windows[:, :2], 2)
    windows += rng.normal(size=windows.shape) * (0.2 * size[0] / 420 + 0.004 * extents)
    odds = np.eye(CLASS_COUNT)[np.array([entity.label - 1 for entity in entities], int)]
    return Detections(size, windows, odds, grids)


def support_of(entity: Entity, others: Sequence[Box], ground: float) -> tuple[str, float]:
    """Which of `SUPPORTS` carries an entity, and the height of its lowest point above the floor."""
    box, shape = entity.box, entity.shape or "cube"
    points = box.place(shape_points(shape, 12))
    height, gap = points[:, 1].min() - ground, _TOUCHING * float(np.linalg.norm(box.size))
    if height < gap:
        return "floor", height
    low = points[points[:, 1] <= box.center[1]]
    feet = np.vstack([low, (low + low.mean(axis=0)) / 2, low.mean(axis=0)]) - (0, gap, 0)
    for other in (other for other in others if other.center[1] < box.center[1] + other.size.max()):
        inside = np.abs((feet - other.center) @ other.world_from_box) < other.size / 2
        if inside.all(axis=1).any():
            return "thing", height
    return "air", height


def _has_face(frame: LabelledFrame, entity: Entity) -> bool:
    return entity.label == AGENT and entity.id not in frame.faceless


def _labels(frame: LabelledFrame, entity: Entity, extent: Array) -> tuple[Array, list[int]]:
    """The measures and the classes of a true entity whose mask has this bounding rectangle."""
    box, camera = entity.box, frame.camera
    others = [other.box for other in frame.entities if other is not entity]
    support, height = support_of(entity, others, frame.ground)
    # AGENT's own files name no shapes, but its obstacles are boxes.
    is_box = entity.label >= OBSTACLE and not frame.has_shapes
    shape = entity.shape or ("cube" if is_box else "other")
    heading = description.view_heading(camera, description.anchor_of(extent)[0])
    axes = matrix_from_euler(0, -heading) @ box.world_from_box
    vertical = int(np.abs(axes[1]).argmax()) if shape in ("cube", "other") else 1
    is_upright = shape == "sphere" or abs(axes[1, vertical]) > _UPRIGHT_COSINE
    x, _, z = axes[:, vertical - 1]
    turn = 4 * np.arctan2(x, z)
    classes = [
        KINDS.index("thing"),
        SHAPE_NAMES.index(shape) if frame.has_shapes or is_box else UNKNOWN,
        SUPPORTS.index(support),
        is_upright,
        _has_face(frame, entity),
        VIEWS.index("3d"),
        is_upright and shape not in ROUND_SHAPES,
    ]
    measures = description.measures_of(box, extent, camera, height)
    return np.array([*measures, np.cos(turn), np.sin(turn)]), classes


def false_kind(mask: Array, true_masks: Array, clutter: Array | None) -> int:
    """The index in `KINDS` of a mask that matches no entity; UNKNOWN without a clutter image."""
    shared = (true_masks & mask).sum(axis=(1, 2))
    if np.count_nonzero(shared > _MOSTLY * true_masks.sum(axis=(1, 2))) > 1:
        return KINDS.index("several")
    if shared.sum() > _MOSTLY * mask.sum():
        return KINDS.index("part")
    if clutter is None or not mask.any():
        return UNKNOWN
    return KINDS.index(CLUTTER[np.bincount(clutter[mask]).argmax()])


def example_of(
    source: Segmenter | np.random.Generator, frame: LabelledFrame, spec: HeadSpec
) -> Example:
    """With the masks that a segmenter predicts, or else with true ones."""
    image, (entities, masks) = frame.image(), frame.instances()
    kinds: dict[int, int] = {}
    if isinstance(source, np.random.Generator):
        found, matches = _jittered(source, entities, masks), {n: n for n in range(len(entities))}
    else:
        found = source.detect([image], _DETECTION_SCORE)[0]
        overlap = mask_iou(masks, predicted := found.masks())
        matched = np.flatnonzero(overlap.max(axis=1, initial=0) > _MATCH_IOU)
        matches = {n: int(overlap[n].argmax()) for n in matched.tolist()}
        false = np.flatnonzero(overlap.max(axis=0, initial=0) <= _MATCH_IOU)[:_MOST_FALSE]
        if spec.describes and len(false):
            clutter = frame.clutter()
            kinds = {row: false_kind(predicted[row], masks, clutter) for row in false}
            kinds = {row: kind for row, kind in kinds.items() if kind != UNKNOWN}
    seen = head_input(image, found, spec, [*matches.values(), *kinds])
    count = len(seen.boxes)
    targets, measures = np.zeros((count, 24, 18), np.float32), np.zeros((count, 12), np.float32)
    classes = np.full((count, 7), UNKNOWN)
    for row, (number, extent) in enumerate(zip(matches, seen.boxes, strict=False)):
        if frame.flat_view and spec.describes:  # Its camera and its depths are only conventions.
            targets[row, :, -1] = len(RIGS)
            classes[row, [KIND, FACE]] = KINDS.index("thing"), _has_face(frame, entities[number])
            continue
        box = entities[number].box
        targets[row] = head_code.encode(box, extent, frame.camera, found.size, frame.ground)
        measures[row], classes[row] = _labels(frame, entities[number], extent)
    classes[len(matches) :, KIND] = list(kinds.values())
    classes[:, VIEW] = VIEWS.index(frame.flat_view or "3d")
    boxes = [entities[number].box for number in matches]
    missed = 0 if frame.flat_view else len(entities) - len(boxes)
    return Example(seen, boxes, targets, measures, classes, found.size, missed)
