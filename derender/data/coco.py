"""Datasets as COCO instance JSON, and their registration with detectron2."""

from __future__ import annotations

import importlib.util
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from derender.data.frames import LabelledFrame
from derender.errors import DETECTRON2_HINT, InputError
from derender.geometry.rotation import Array
from derender.io.atomic import atomic_path
from derender.models.detections import mask_box
from derender.state.labels import CLASS_COUNT, category_of, class_name

CATEGORIES = [
    {"id": label, "name": class_name(label), "supercategory": category_of(label)}
    for label in range(1, CLASS_COUNT + 1)
]


def annotation(image: int, label: int, mask: Array, **rest: Any) -> dict[str, Any]:
    from faster_coco_eval.core.mask import encode  # Registering does not need it.

    left, top, right, bottom = mask_box(mask).tolist()
    runs = encode(np.asfortranarray(mask, np.uint8))
    return {
        "image_id": image,
        "category_id": int(label),
        "segmentation": {"size": list(mask.shape), "counts": runs["counts"].decode()},
        "bbox": [left, top, right - left, bottom - top],
        "area": int(np.count_nonzero(mask)),
        "iscrowd": 0,
        **rest,
    }


def write_coco(path: Path, frames: Iterable[LabelledFrame]) -> tuple[int, int]:
    """Returns the numbers of images and annotations. Images are named from the file's folder."""
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    for number, frame in enumerate(frames, 1):
        name = Path(os.path.relpath(frame.path.resolve(), path.parent.resolve())).as_posix()
        width, height = frame.size
        images.append({"id": number, "file_name": name, "width": width, "height": height})
        for entity, mask in zip(*frame.instances(), strict=True):
            box = entity.model_dump(include={"center", "size", "rotation"})
            extras = {"id": len(annotations) + 1, "name": entity.id, "box3d": box}
            annotations.append(annotation(number, entity.label, mask, **extras))
    content = {
        "info": {"description": "Exported by derender", "version": "1"},
        "licenses": [],
        "categories": CATEGORIES,
        "images": images,
        "annotations": annotations,
    }
    with atomic_path(path) as pending, pending.open("w") as stream:
        json.dump(content, stream)
    return len(images), len(annotations)


def register_detectron2(name: str, path: str | Path) -> None:
    """Add a file made by `derender export-coco` to detectron2's catalogues, as `name`.

    Masks are run-length encoded, so train with `cfg.INPUT.MASK_FORMAT = "bitmask"`.
    """
    if not (path := Path(path).resolve()).is_file():
        raise InputError(path, "no such file")
    if importlib.util.find_spec("detectron2") is None:
        raise InputError("register_detectron2", DETECTRON2_HINT)
    from detectron2.data.datasets import register_coco_instances

    classes = {"thing_classes": [category["name"] for category in CATEGORIES]}
    register_coco_instances(name, classes, str(path), str(path.parent))
