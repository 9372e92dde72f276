"""The figures of docs/analysis.md: python benchmarks/measures.py [SET...] [--split test]"""

import argparse
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment
from sets import THING_LABS, rendered
from true_events import Actor, TrueEvent, true_events

from derender import Derenderer, Entity, VideoState, load_state
from derender.evaluation.alignment import score_aligned
from derender.evaluation.pairs import aligned
from derender.io.tables import cell, markdown_table
from derender.measures.areas import Display, aoi_rows
from derender.measures.events import TYPES, Event, events_of
from derender.measures.summary import METRES, summary_rows
from derender.measures.thresholds import Thresholds
from derender.state.labels import AGENT
from derender.state.layout import Clip
from derender.state.passes import VISIBLE_SHARE
from derender.synth.dataset import DatasetSpec
from derender.synth.filming import shared_renderer
from derender.synth.flat.painter import Painter

KINDS = {"agent": "scenes", "lab": "lab", "things": "lab", "flat": "flat"}
VIDEOS = {"agent": (8, 12), "lab": (4, 6), "things": (4, 6), "flat": (13, 13)}  # Validation, test.
_STRIDE = 20  # Frames between id images.
_ONSET = 2  # Frames.
_LENGTH = 0.03
derenderer = cache(Derenderer.load)


def clips_of(name: str, data: Path, split: str) -> dict[int, Clip]:
    first = THING_LABS[0] * (name == "things")
    numbers, kind = range(first, first + VIDEOS[name][split == "test"]), KINDS[name]
    clips = rendered(data / ("lab" if kind == "lab" else name), numbers, split, kind=kind)
    return dict(zip(numbers, clips, strict=True))


def id_images(scene) -> dict[int, np.ndarray]:
    if scene.tags.get("kind") == "flat":
        return {shot.frame: shot.ids for shot in Painter(scene).film()}
    frames, whole = range(_STRIDE // 2, scene.frame_count, _STRIDE), (0, 0, *scene.size)
    return {n: shared_renderer().ids_and_depth(scene, n, whole)[0] for n in frames}


def area_ious(state: VideoState, scene, ids: dict) -> tuple[list[float], dict[str, str]]:
    """For each true mask, the IoU of the polygon that is written for its entity; 0 for none.

    Also our ids' true names: one pairing for the whole video, with the greatest sum of IoUs.
    """
    frames = [n for n in ids if n % _STRIDE == _STRIDE // 2]
    some = state.model_copy(update={"frames": [state.frames[n] for n in frames], "scenes": None})
    names, ours = list(scene.numbers), state.ids
    areas = [np.bincount(ids[n].ravel(), minlength=len(names) + 1)[1:] for n in frames]
    ious = np.zeros((len(frames), len(names), len(ours)))
    for row in aoi_rows(some, Display()):
        at = row["frame"] - (state.video.start or 0)
        window = np.s_[
            int(row["top"]) : int(row["bottom"]) + 1, int(row["left"]) : int(row["right"]) + 1
        ]
        image = ids[frames[at]][window]
        y, x = np.indices(image.shape) + np.reshape([w.start + 0.5 for w in window], (2, 1, 1))
        rings = [shapely.Polygon(ring) for ring in row["polygon"]]
        inside = sum(shapely.contains_xy(ring, x, y) for ring in rings) % 2 == 1
        shared = np.bincount(image[inside], minlength=len(names) + 1)[1:]
        ious[at, :, ours.index(row["entity"])] = shared / (areas[at] + inside.sum() - shared).clip(
            1
        )
    best = zip(*linear_sum_assignment(total := ious.sum(axis=0), maximize=True), strict=True)
    partners = {t: g for t, g in best if total[t, g]}
    shown = np.argwhere(np.array(areas) >= VISIBLE_SHARE * np.prod(scene.size))
    scores = [ious[at, t, partners[t]] if t in partners else 0.0 for at, t in shown]
    return scores, {ours[g]: names[t] for t, g in partners.items()}


def match_events(
    found: list[Event], truths: list[TrueEvent], names: dict
) -> list[tuple[str, str, str]]:
    """(type, outcome, which): `found`, `late` or `missed` for each true one, and `false`.

    A late one overlaps its true one, but begins more than `_ONSET` frames before or after it.
    """

    def cost(event: Event, true: TrueEvent) -> float:
        own = {names.get(name) for name in (event.entity, event.other) if name}
        error = abs(event.start - true.start)
        overlaps = event.start < true.stop and true.start < event.stop
        is_near = error <= _ONSET or overlaps or (event.start == event.stop and error < 18)
        is_same = event.type == true.type and own == set(true.names) and is_near
        return error + 1e3 * (error > _ONSET) + true.optional if is_same else 1e6

    costs = np.reshape([cost(e, t) for t in truths for e in found], (len(truths), len(found)))
    pairs = {t: f for t, f in zip(*linear_sum_assignment(costs), strict=True) if costs[t, f] < 1e6}
    outcomes = [
        (e.type, "false", str(e[1:3] + e[4:6]))
        for f, e in enumerate(found)
        if f not in pairs.values()
    ]
    for t, true in enumerate(truths):
        if not true.optional:
            outcome = (
                "missed" if t not in pairs else "late" if costs[t, pairs[t]] >= 1e3 else "found"
            )
            ours = f" at {found[pairs[t]].start}" if t in pairs else ""
            outcomes.append((true.type, outcome, f"{true.names} {true.start}-{true.stop}{ours}"))
        else:
            outcomes.append((true.type, "optional found" if t in pairs else "optional", ""))
    return outcomes


def length_errors(state, truth, actors: list[Actor], truths: list[TrueEvent], names: dict) -> dict:
    """Shares, for the agents and objects that go a size or more; 1 for one that was not found.

    A video's truth runs from where each is first seen to where it is last seen.
    """
    rows = {names.get(row["entity"]): row for row in summary_rows(state, Thresholds())}
    is_estimate = any(e.sigma for frame in state.frames for e in frame.entities)
    similarity, errors = score_aligned(state, truth).similarity, {"path": {}, "jump": {}}
    for actor in (actor for actor in actors if actor.body.label <= AGENT):
        heights = actor.centers[:, 1]
        flights = [e for e in truths if e.type == "air" and e.names == (actor.name,) and e.start]
        rises = [
            heights[e.start : e.stop].max() - heights[e.start - 1]
            for e in flights
            if not e.optional
        ]
        known = actor.seen if is_estimate else actor.there
        first, last = np.flatnonzero(known)[[0, -1]] if known.any() else (0, 0)
        path, jump = actor.steps[first + 1 : last + 1].sum(), np.nanmax([0, *rises])
        row = rows.get(actor.name, {"path_length": 0, "jump_height": 0, "scale": METRES})
        scale = similarity.scale if similarity and row["scale"] != METRES else 1
        if path >= actor.size:
            errors["path"][actor.name] = scale * row["path_length"] / path - 1
        if jump >= actor.size / 2:
            errors["jump"][actor.name] = scale * row["jump_height"] / jump - 1
    return errors


def true_state(truth: VideoState, actors: dict[str, Actor], scene, ids: dict) -> VideoState:
    """As a perfect derenderer would write it. Flat things have outlines, from their id images."""

    def written(entity: Entity, frame: int) -> Entity:
        if scene.tags.get("kind") != "flat":
            return entity
        mask = (ids[frame] == scene.numbers[entity.id]).repeat(2, 0).repeat(2, 1).astype(np.uint8)
        rings = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        return entity.model_copy(update={"outline": [((r[:, 0] + 1) // 2).tolist() for r in rings]})

    return truth.with_entities(
        [written(e, frame.index) for e in frame.entities if actors[e.id].there[frame.index]]
        for frame in truth.frames
    )


def _state(name: str, number: int, clip: Clip, given: argparse.Namespace) -> VideoState:
    kept = given.states and given.states / given.split / f"{name}-{number}.json"
    state = load_state(kept) if kept and kept.exists() else derenderer()(clip.video_path)
    if kept and not kept.exists():
        state.save(kept)
    return state


def _run(name: str, given: argparse.Namespace) -> tuple[list[str], list[list[str]]]:
    """The set's row of the table, and those of its types of event."""
    counts, ious, errors = Counter(), [], defaultdict(list)
    for number, clip in clips_of(name, given.data, given.split).items():
        scene = DatasetSpec(split=given.split, kind=KINDS[name]).scene(number)[0]
        truth, ids = load_state(clip.folder), id_images(scene)
        actors = {own: Actor(scene, own, truth) for own in scene.numbers}
        if given.true_states:
            state = true_state(truth, actors, scene, ids)
        else:
            state = aligned(_state(name, number, clip, given), truth, clip.folder)
        truths = true_events(scene, [*actors.values()], ids)
        own, names = area_ious(state, scene, ids)
        outcomes = match_events(events_of(state), truths, names)
        lengths = length_errors(state, truth, [*actors.values()], truths, names)
        ious += own
        counts.update(outcome[:2] for outcome in outcomes)
        for key, values in lengths.items():
            errors[key] += map(abs, values.values())
        if given.each:
            told = {k: {n: round(float(v), 3) for n, v in e.items()} for k, e in lengths.items()}
            print(f"{name}-{number}: IoU {np.mean(own):.2f}, {told}", flush=True)
            for outcome in (o for o in outcomes if o[1] in ("late", "missed", "false")):
                print("   ", *outcome)

    def shares(*kinds: str) -> list[str]:
        found, late, missed, false, optional = (
            sum(counts[kind, outcome] for kind in kinds)
            for outcome in ("found", "late", "missed", "false", "optional found")
        )
        true, told = found + late + missed, found + late + false + optional
        ratios = (found, true), (found + late, true), (false, told)
        return [str(true), *(cell(a / b if b else None, digits=2) for a, b in ratios)]

    def within(own: list[float]) -> str:
        count = sum(error <= _LENGTH for error in own)
        return f"{count} of {len(own)}; {np.median(own):.1%}" if own else "-"

    row = [
        name,
        *shares(*TYPES),
        cell(np.mean(ious)),
        within(errors["path"]),
        within(errors["jump"]),
    ]
    return row, [[f"{name}: {kind}", *shares(kind)] for kind in TYPES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(KINDS), help=f"of {', '.join(KINDS)}")
    parser.add_argument("--data", type=Path, default=Path("data/benchmark"))
    parser.add_argument("--split", choices=("validation", "test"), default="validation")
    parser.add_argument(
        "--states", type=Path, help="keep derendered states here, and use them again"
    )
    parser.add_argument("--true-states", action="store_true", help="measure those, not the videos")
    parser.add_argument("--each", action="store_true", help="list videos, and their wrong events")
    given = parser.parse_args()
    rows, kinds = zip(*(_run(name, given) for name in given.sets), strict=True)
    header = ["Set", "Events", f"Within {_ONSET} frames", "Found", "False"]
    print(markdown_table([header, *(row for own in kinds for row in own)]), end="\n\n")
    lengths = [f"{what} within {_LENGTH:.0%}; median" for what in ("Paths", "Jumps")]
    print(markdown_table([[*header, "Mask IoU", *lengths], *rows]))


if __name__ == "__main__":
    main()
