"""Other labs' footage: NAME.mp4 beside NAME.truth.json, in a folder for each source."""

from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from derender import VideoState, load_state
from derender.geometry.visibility import extent_iou
from derender.io.tables import cell, markdown_table
from derender.models.detections import Segmenter, mask_box
from derender.state.labels import OBSTACLE
from derender.state.masks import MaskPainter
from derender.video.reader import Video

_STRIDE = 8
_SAME = 0.5  # 2D IoU.


def sources(root: Path) -> dict[str, list[tuple[Path, VideoState]]]:
    found: dict[str, list] = {}
    for truth in sorted(root.glob("*/*.truth.json")):
        video = truth.with_name(truth.name.replace(".truth.json", ".mp4"))
        found.setdefault(truth.parent.name, []).append((video, load_state(truth)))
    return found


def _boxes(masks) -> np.ndarray:
    return np.reshape([mask_box(mask) for mask in masks], (-1, 4))


def _count(segmenter: Segmenter, video: Path, truth: VideoState) -> Counter:
    """True boxes are those of what shows of each true shape.

    As in `evaluate --align`, an entity that the truth calls hidden excuses one detection, and a
    partial truth excuses obstacles.
    """
    counts, painter = Counter(), MaskPainter(truth.camera, truth.video.size)
    for frame in Video(video).frames(range(0, len(truth.frames), _STRIDE)):
        entities = truth.frames[frame.index].entities
        rows = painter.paint(entities)
        true = _boxes(rows == row for row, entity in enumerate(entities) if entity.visible)
        found = segmenter.detect([frame.image])[0]
        overlap = extent_iou(true, _boxes(found.masks()))
        pairs = zip(*linear_sum_assignment(overlap >= _SAME, maximize=True), strict=True)
        matched = [guess for own, guess in pairs if overlap[own, guess] >= _SAME]
        spare = np.delete(found.labels, matched)
        if getattr(truth, "partial", False):
            spare = spare[spare < OBSTACLE]
        false = max(len(spare) - (len(entities) - len(true)), 0)
        counts.update(true=len(true), found=len(matched), false=false)
    return counts


def detection_table(segmenter: Segmenter, root: Path) -> str:
    rows = [["The segmenter alone", "Entities", "Recall", "False detections for each"]]
    for name, clips in sources(root).items():
        counts = sum((_count(segmenter, *clip) for clip in clips), Counter())
        shares = (cell(counts[key] / counts["true"]) for key in ("found", "false"))
        rows.append([name, str(counts["true"]), *shares])
    return markdown_table(rows)
