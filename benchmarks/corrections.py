"""How far hints mend a result: python benchmarks/corrections.py [--count N]

A simulated user sees the truth of each generated lab scene. Up to three times, they take the entity
that loses the most IoU and say what it is: a box round it, its name, role, shape and support, and
its size. With the first size they also give that of the best entity, as the scene's known size.
They never take a hint back, unless it is refused. The camera is never given.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import numpy as np
from sets import PLAIN_LABS, THING_LABS, rendered

from derender import Derenderer, InputError, VideoState, load_state
from derender.evaluation.alignment import score_aligned
from derender.evaluation.pairs import aligned
from derender.geometry.shapes import SHAPES, shape_points
from derender.io.tables import cell, markdown_table
from derender.models.detections import mask_box
from derender.pipeline.hinting import deepest_pixel
from derender.state import Entity
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER

ROUNDS = 3
_ROLES = {AGENT: "agent", OBSTACLE: "obstacle", OCCLUDER: "screen"}
_STRIDE = 4  # Frames, as in the score.
_TOUCHING = 0.01  # Metres.
_GOOD, _NOTICED = 0.9, 0.005  # An entity's IoU that needs no hint; a change of a video's.


def _heights(entity: Entity) -> tuple[float, float]:
    points = shape_points(entity.shape if entity.shape in SHAPES else "cube")
    heights = entity.box.place(points)[:, 1]
    return heights.min(), heights.max()


def _structure(name: str) -> tuple[str, str] | None:
    """Its shape, and what the ids of its boxes share."""
    if "_with_door" in name:
        return "doorway", name.rsplit("_", 1)[0]
    return ("ramp", name.rsplit("_", 1)[1]) if name.startswith("ramp_") else None


class User:
    def __init__(self, truth: VideoState, offset: int) -> None:
        """The truth's frame 0 is the video's frame `offset`."""
        self._truth, self._offset, self._done = truth, offset, set[str]()
        self._masks = {n: truth.masks(n) for n in range(0, len(truth.frames), _STRIDE)}
        frames = truth.frames[::_STRIDE]
        self._counts = Counter(e.id for frame in frames for e in frame.entities if e.visible)

    def _entity(self, name: str, frame: int) -> Entity:
        return next(each for each in self._truth.frames[frame].entities if each.id == name)

    def _clearest(self, name: str) -> int:
        areas = {n: masks[name].sum() for n, masks in self._masks.items() if name in masks}
        return max(areas, key=areas.get)

    def _pointing(self, name: str, frame: int) -> dict:
        at = deepest_pixel(self._masks[frame][name]).tolist()
        return {"at": at, "frame": frame + self._offset, "name": name}

    def _support(self, entity: Entity, frame: int) -> str | None:
        if (foot := _heights(entity)[0]) < _TOUCHING:
            return "floor"
        for other in self._truth.frames[frame].entities:
            below = np.array([entity.center[0], foot - 2 * _TOUCHING, entity.center[2]])
            if other is not entity and other.box.holds(below):
                return other.id if self._masks[frame][other.id].any() else None
        return "air"

    def _hints_for(self, name: str) -> list[dict]:
        masks, entity = self._masks[frame := self._clearest(name)], self._entity(name, frame)
        hint = {"frame": frame + self._offset, "role": _ROLES.get(entity.label, "object")}
        family = [n for n in masks if _structure(name) and _structure(n) == _structure(name)]
        if len(family) > 1:
            box = mask_box(np.any([masks[each] for each in family], axis=0)).tolist()
            whole = hint | {"box": box, "shape": _structure(name)[0]}
            return [whole, self._pointing(name, frame) | {"size": entity.size}]
        hint |= {"box": mask_box(masks[name]).tolist(), "name": name, "size": entity.size}
        hint |= {"shape": entity.shape if entity.shape in SHAPES else "other"}
        support = self._support(entity, frame)
        bases = [self._pointing(support, frame)] if support in masks else []
        return [*bases, hint | {"support": support}]

    def corrected(self, hints: dict, state: VideoState) -> dict | None:
        """With those for one more entity."""
        score, sums = score_aligned(state, self._truth), Counter[str]()
        for (name, _), iou in zip(score.ids, score.ious, strict=True):
            sums[name] += iou
        shown = {n for masks in self._masks.values() for n in masks if masks[n].any()}
        ious = {n: sums[n] / count for n, count in self._counts.items() if n in shown}
        wrong = [name for name in ious if ious[name] < _GOOD and name not in self._done]
        if not wrong:
            return None
        self._done.add(worst := max(wrong, key=lambda name: self._counts[name] - sums[name]))
        things = self._hints_for(worst)
        if "size" not in hints and (best := max(ious, key=ious.get)) != worst:
            entity = self._entity(best, frame := self._clearest(best))
            length = {"width": max(entity.size[::2])}
            length = {"height": entity.size[1]} if entity.size[1] > length["width"] else length
            hints = hints | {"size": {"of": best, **length}}
            things.insert(0, self._pointing(best, frame))
        return hints | {"things": [*hints.get("things", ()), *things]}


def _iou(state: VideoState, truth: VideoState) -> tuple[float, int]:
    score = score_aligned(state, truth)
    return sum(score.ious) / score.count, score.count


def review(derenderer: Derenderer, video: Path, truth: VideoState, say=lambda _: None) -> dict:
    """The IoU before any hint and after each, and what was refused."""
    whole = derenderer(video)
    state, hints, refused, seconds = aligned(whole, truth, video), {}, 0, []
    user = User(truth, (len(whole.frames) - len(truth.frames)) * 2 // 3)
    ious = [_iou(state, truth)[0]]
    for _ in range(ROUNDS):
        if more := user.corrected(hints, state):
            began = time.process_time()
            try:
                state, hints = aligned(derenderer(video, hints=more), truth, video), more
                seconds.append(time.process_time() - began)
            except InputError as error:
                refused += 1
                say(f"  refused: {error.cause}")
            say(f"  {more['things'][-1]}: {_iou(state, truth)[0]:.3f}")
        ious.append(_iou(state, truth)[0])
    return {"ious": ious, "count": _iou(state, truth)[1], "refused": refused, "seconds": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data/benchmark"))
    parser.add_argument("--split", choices=("validation", "test"), default="test")
    parser.add_argument("--things", action="store_true", help="toys and stacks, not plain solids")
    parser.add_argument("--count", type=int, default=len(PLAIN_LABS), help="of videos")
    parser.add_argument("--each", action="store_true", help="list the hints")
    given = parser.parse_args()
    numbers = (THING_LABS if given.things else PLAIN_LABS)[: given.count]
    derenderer, results = Derenderer.load(), []
    derenderer.memory.most = 1
    for clip in rendered(given.data / "lab", numbers, given.split, kind="lab"):
        say = print if given.each else lambda _: None
        results.append(review(derenderer, clip.video_path, load_state(clip.folder), say))
        print(clip.trial_folder.name, *(f"{iou:.3f}" for iou in results[-1]["ious"]), flush=True)
    ious, counts = (np.array([each[key] for each in results]) for key in ("ious", "count"))
    rows = [
        ["IoU, over entities", *map(cell, counts @ ious / counts.sum())],
        ["IoU, over videos", *map(cell, ious.mean(axis=0))],
        ["Videos lower than at first", *map(str, (ious < ious[:, :1] - _NOTICED).sum(axis=0))],
    ]
    print(markdown_table([["Corrections", *map(str, range(ROUNDS + 1))], *rows]))
    seconds = [one for each in results for one in each["seconds"]]
    print(f"{sum(each['refused'] for each in results)} refused, {len(seconds)} honoured")
    print("CPU seconds a refit: median {:.1f}, most {:.1f}".format(*np.quantile(seconds, (0.5, 1))))


if __name__ == "__main__":
    main()
