"""Scores a change to the fit in minutes: python benchmarks/fit.py [SET...]

Each video is tracked once, and its observations are kept under --data. Later runs only fit them,
and say which videos have changed since the run that was saved with --save.
"""

import argparse
import json
import os
import pickle
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from footage import sources
from sets import AGENT_VIDEOS, PLAIN_LABS, THING_LABS, rendered
from verdicts import grade, verdict_table

from derender import Derenderer, VideoState, load_state
from derender.evaluation.alignment import FIGURES, AlignedScore, aligned_figures, score_aligned
from derender.evaluation.matching import score_video
from derender.evaluation.pairs import aligned
from derender.io.atomic import atomic_path, write_text
from derender.io.tables import cell, markdown_table
from derender.pipeline.options import Options
from derender.video.reader import Video

SETS = ("agent", "lab", "things", "real")
_NOTICED = 0.02  # A change of IoU.


@dataclass(frozen=True)
class Case:
    name: str
    video: Path
    truth: Path


def cases(name: str, data: Path, split: str) -> list[Case]:
    if name == "real":
        found = sources(Path(os.environ.get("DERENDER_REAL_DATA", "unset")))
        videos = [video for own in found.values() for video, _ in own]
        return [Case(f"{v.parent.name}-{v.stem}", v, v.with_suffix(".truth.json")) for v in videos]
    if name == "agent":
        clips = rendered(data / name, range(AGENT_VIDEOS[split]), split)
    else:
        clips = rendered(
            data / "lab", PLAIN_LABS if name == "lab" else THING_LABS, split, kind="lab"
        )
    return [
        Case(f"{name}-{clip.trial_folder.name.split('_')[1]}", clip.video_path, clip.folder)
        for clip in clips
    ]


def fitted(derenderer: Derenderer, case: Case, kept: Path, options: Options) -> VideoState:
    if not kept.exists():
        watched = derenderer.watch(Video(case.video), Options.checked(), None)
        with atomic_path(kept) as pending:
            pending.write_bytes(pickle.dumps(watched))
    return derenderer.states([pickle.loads(kept.read_bytes())], options, False)[0]


def _by_entity(score: AlignedScore) -> str:
    ious = defaultdict(list)
    for (true, guess), iou in zip(score.ids, score.ious, strict=True):
        ious[f"{true}={guess}"].append(iou)
    return " ".join(f"{pair}:{np.mean(own):.2f}x{len(own)}" for pair, own in ious.items())


def _run(name: str, derenderer: Derenderer, given: argparse.Namespace, saved: dict) -> list[str]:
    """The set's row of the table. AGENT's IoU is in its own frame, and the others' are aligned."""
    scores, ious, judged, began = [], [], [], time.process_time()
    for case in cases(name, given.data, given.split):
        if given.only and case.name not in given.only:
            continue
        truth, kept = load_state(case.truth), given.data / "observations" / given.split / case.name
        if given.track:
            kept.unlink(missing_ok=True)
        options = Options.checked(truth.camera if given.true_camera else "auto")
        state = aligned(fitted(derenderer, case, kept, options), truth, case.video)
        scores.append(score := score_aligned(state, truth))
        figures = aligned_figures([score])
        judged.append((grade(figures), state.quality.verdict == "check"))
        own = score.ious + [0] * (score.count - len(score.ious))
        ious += (
            own := [o.iou for o in score_video(state, truth).outcomes] if name == "agent" else own
        )
        key, iou = f"{given.split} {given.true_camera} {case.name}", float(np.mean(own))
        before, saved[key] = saved.get(key, iou), iou
        if given.each or abs(iou - before) > _NOTICED:
            told = " ".join(f"{k} {figures[k]:.2f}" for k in ("found", "role", "extra", "same"))
            print(f"{case.name}: {before:.2f} -> {iou:.2f}, {told}", flush=True)
        if given.each > 1:
            print("   ", _by_entity(score), [(f.code, f.entity) for f in state.quality.findings])
    if not scores:
        return []
    print(verdict_table({name: judged}).splitlines()[-1])
    figures = aligned_figures(scores) | {"iou": np.mean(ious)}
    return [name, *(cell(figures[key]) for key in FIGURES), f"{time.process_time() - began:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS, help=f"of {', '.join(SETS)}")
    parser.add_argument("--data", type=Path, default=Path("data/benchmark"))
    parser.add_argument("--split", choices=("validation", "test"), default="validation")
    parser.add_argument("--only", nargs="+", help="videos, such as lab-3")
    parser.add_argument("--track", action="store_true", help="track again: after a change to that")
    parser.add_argument("--weights", type=Path, help="for tracking")
    parser.add_argument("--segmenter", default="maskrcnn", help="for tracking")
    parser.add_argument("--true-camera", action="store_true", help="give it, which is quicker")
    parser.add_argument("--each", action="count", default=0, help="list videos; twice, entities")
    parser.add_argument("--save", action="store_true", help="compare later runs with this one")
    given = parser.parse_args()
    path = given.data / "observations" / "saved.json"
    saved = json.loads(path.read_text()) if path.exists() else {}
    derenderer = Derenderer.load(given.weights, segmenter=given.segmenter)
    rows = [_run(name, derenderer, given, saved) for name in given.sets]
    print(markdown_table([["Set", *FIGURES, "CPU seconds"], *filter(None, rows)]))
    if given.save:
        write_text(path, json.dumps(saved))


if __name__ == "__main__":
    main()
