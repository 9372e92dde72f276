"""The figures for flat animations, in the picture: python benchmarks/flat.py [--split test]"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from sets import FLAT_VIDEOS, rendered

from derender import Derenderer, VideoState
from derender.evaluation.alignment import AlignedScore
from derender.geometry.visibility import extent_iou
from derender.io.tables import cell, markdown_table
from derender.models.detections import mask_box
from derender.state.labels import AGENT, OBSTACLE
from derender.state.padding import PAD
from derender.state.passes import VISIBLE_SHARE
from derender.synth.dataset import DatasetSpec
from derender.synth.flat.painter import Painter
from derender.synth.flat.scene import FlatScene
from derender.track.color import grow

_EVERY, _PAIRED, _WALL_PIXELS = 6, 0.4, 3
_PER_THING = ("found", "role", "overlap", "same", "extra")


def _wall_score(true: list, found: list, size: tuple[int, int]) -> float:
    """The F-score of the pixels in two lists of boxes."""
    masks = np.zeros((2, *size[::-1]), bool)
    for mask, boxes in zip(masks, (true, found), strict=True):
        for left, top, right, bottom in np.reshape(boxes, (-1, 4)).round().clip(0).astype(int):
            mask[top:bottom, left:right] = True
    near = [(a & grow(b, _WALL_PIXELS)).sum() / max(a.sum(), 1) for a, b in (masks, masks[::-1])]
    return 2 * near[0] * near[1] / (sum(near) or 1)


def counts_of(state: VideoState, scene: FlatScene) -> Counter[str]:
    """Against the boxes of what shows of each body in the generator's id images."""
    counts, ids, painter = Counter[str](), [], Painter(scene)
    for frame in range(0, scene.frame_count, _EVERY):
        image = painter.shoot(frame).ids
        masks = {body: image == scene.numbers[body.name] for body in scene.bodies}
        boxes = {body: mask_box(m) for body, m in masks.items() if m.mean() >= VISIBLE_SHARE}
        things = [body for body in boxes if body.label <= AGENT]
        spare = {e.id: e for e in state.frames[frame + 2 * PAD].entities if e.visible}
        seen = list(spare.values())
        ious = extent_iou(
            np.reshape([boxes[body] for body in things], (-1, 4)),
            np.reshape([entity.box2d for entity in seen], (-1, 4)),
        )
        for row, column in zip(*linear_sum_assignment(ious, maximize=True), strict=True):
            if ious[row, column] >= _PAIRED:
                body, entity = things[row], spare.pop(seen[column].id)
                is_right = entity.label <= AGENT and (entity.label == AGENT) == (
                    body.label == AGENT
                )
                counts.update(found=1, role=is_right, overlap=ious[row, column])
                ids.append((body.name, entity.id))
        counts.update(things=len(things), extra=sum(e.label <= AGENT for e in spare.values()))
        if walls := [box for body, box in boxes.items() if body.label >= OBSTACLE]:
            found = [entity.box2d for entity in spare.values() if entity.label >= OBSTACLE]
            counts.update(walled=1, walls=_wall_score(walls, found, scene.size))
    counts.update(
        same=AlignedScore(ids=ids).same_id, videos=1, good=state.quality.verdict == "good"
    )
    return counts + Counter(world=state.world == scene.tags["view"], whole=len(state.scenes) == 1)


def row_of(name: str, counts: Counter[str]) -> list[str]:
    walls = counts["walls"] / counts["walled"] if counts["walled"] else None
    shares = [counts[key] / counts["things"] for key in _PER_THING]
    shares += [walls, *(counts[key] / counts["videos"] for key in ("world", "whole", "good"))]
    return [name, *map(cell, shares)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data/benchmark"))
    parser.add_argument("--split", choices=("validation", "test"), default="validation")
    parser.add_argument("--only", type=int, nargs="+", help="the numbers of some videos")
    parser.add_argument("--each", action="store_true", help="a row for each video")
    given = parser.parse_args()
    derenderer, total, rows = Derenderer.load(), Counter[str](), []
    clips = rendered(given.data / "flat", FLAT_VIDEOS[given.split], given.split, kind="flat")
    for number in given.only or range(len(clips)):
        scene = DatasetSpec(split=given.split, kind="flat").scene(number)[0]
        total += (counts := counts_of(derenderer(clips[number].video_path), scene))
        rows += [row_of(f"{number} {scene.tags['story']}", counts)] * given.each
    header = ["", *_PER_THING, "walls", "world", "one scene", "good"]
    print(markdown_table([header, *rows, row_of(f"{total['videos']} videos", total)]))


if __name__ == "__main__":
    main()
