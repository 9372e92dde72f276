"""COCO mask average precision, overall and for the pieces that are hardest to find."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from faster_coco_eval import COCO, COCOeval_faster

from derender.data.coco import CATEGORIES, annotation
from derender.data.frames import LabelledFrame
from derender.models.detections import Segmenter
from derender.state.labels import OBSTACLE

#: A piece's figure, and what its names contain.
PIECES = {"ramp_slabs": "ramp_slope", "door_pieces": "with_door", "pit_pieces": "pit_"}


def _precisions(images: list[Any], truths: list[Any], found: list[Any]) -> tuple[float, float]:
    """AP at IoU 0.5, and averaged over 0.5 to 0.95."""
    if not found or all(truth["iscrowd"] for truth in truths):
        return 0.0, 0.0
    sets = [
        COCO(
            {
                "images": images,
                "categories": CATEGORIES,
                "annotations": [row | {"id": i} for i, row in enumerate(rows, 1)],
            }
        )
        for rows in (truths, found)
    ]
    evaluation = COCOeval_faster(*sets, "segm", print_function=lambda *_: None)
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    return float(evaluation.stats[1]), float(evaluation.stats[0])


def mask_ap(segmenter: Segmenter, frames: Iterable[LabelledFrame]) -> dict[str, float]:
    """Means over the classes present; AP50 whatever the class; and AP50 for each of `PIECES`.

    For a piece, other obstacles are ignored regions, and a false obstacle counts against it in
    the frames that show such a piece.
    """
    images, truths, found = [], [], []
    for number, frame in enumerate(frames):
        image = frame.image()
        images.append({"id": number, "height": image.shape[0], "width": image.shape[1]})
        for entity, mask in zip(*frame.instances(), strict=True):
            truths.append(annotation(number, entity.label, mask, name=entity.id))
        seen = segmenter.detect([image], 0.05)[0]
        for label, odds, mask in zip(seen.labels, seen.probabilities, seen.masks(), strict=True):
            scores = {"score": float(odds.max()), "any": float(odds.sum())}
            found.append(annotation(number, label, mask, **scores))
    figures = dict(zip(("ap50", "ap"), _precisions(images, truths, found), strict=True))
    unlabelled = (
        [row | {"category_id": 1, "score": row.get("any")} for row in rows]
        for rows in (truths, found)
    )
    figures["ap50_any_class"] = _precisions(images, *unlabelled)[0]
    for piece, word in PIECES.items():
        if showing := {truth["image_id"] for truth in truths if word in truth["name"]}:
            wanted, guessed = (
                [
                    row
                    for row in rows
                    if row["image_id"] in showing and row["category_id"] == OBSTACLE
                ]
                for rows in (truths, found)
            )
            wanted = [row | {"iscrowd": int(word not in row["name"])} for row in wanted]
            figures[f"ap50_{piece}"] = _precisions(images, wanted, guessed)[0]
    return figures
