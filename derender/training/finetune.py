"""Fine-tuning both networks on a user's dataset, and scoring them before and after."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from derender.data.frames import Splits, filmed_clips
from derender.errors import InputError
from derender.evaluation.matching import score_video
from derender.evaluation.pairs import aligned, load_truth
from derender.evaluation.summary import summarize
from derender.io.atomic import write_text
from derender.io.files import validate
from derender.io.resources import SEGMENTER_FILE, weight_paths
from derender.io.tables import cell, markdown_table
from derender.models.weight_files import read_header
from derender.pipeline.derenderer import Derenderer
from derender.state import VideoState
from derender.state.layout import Clip
from derender.training.config import Config
from derender.training.head import train_head
from derender.training.maskrcnn import train_maskrcnn
from derender.training.run import Run

#: Reading a real clip's state takes longer than training on it, so frames come from this many.
_TRAINING_CLIPS = 600
_HELD_OUT = 0.1


def _some(clips: Sequence[Clip], most: int, seed: int) -> list[Clip]:
    rows = np.random.default_rng(seed).permutation(len(clips))[:most]
    return [clips[row] for row in sorted(rows)]


def choose_clips(data: Path, videos: int, seed: int) -> Splits:
    """Test sets are never used. With no validation set, a tenth of the trials are held out."""
    clips = filmed_clips(data)
    train = [clip for clip in clips if clip.split in ("train", None)]
    held_out = [clip for clip in clips if clip.split == "validation"]
    if not held_out:
        # The videos of a trial share their scene, so they stay together.
        trials = list(dict.fromkeys(clip.trial_folder for clip in train))
        rows = np.random.default_rng(seed).permutation(len(trials))
        aside = {trials[row] for row in rows[: max(round(_HELD_OUT * len(trials)), 1)]}
        held_out = [clip for clip in train if clip.trial_folder in aside]
        train = [clip for clip in train if clip.trial_folder not in aside]
    if not train:
        cause = "it needs a train_set and a validation_set, or two trials outside any test_set"
        raise InputError(data, cause)
    return Splits(_some(train, _TRAINING_CLIPS, seed), _some(held_out, videos, seed))


def _score(weights: Path, truths: dict[Clip, VideoState], run: Run, news: str) -> dict[str, Any]:
    derenderer, scores = Derenderer.load(weights, device=str(run.device)), []
    run.report(0, f"{news}: derendering {len(truths)} held-out videos")
    for number, (clip, truth) in enumerate(truths.items(), 1):
        assert clip.footage
        scores.append(score_video(aligned(derenderer(clip.footage), truth, clip.footage), truth))
        run.report(number / len(truths), "")
    return summarize(scores)


def _phase(config: Config, kind: str, start: Path, minutes: float | None, run: Run) -> Any:
    """The config's phase, with the shape of the weights in `start` and its share of `minutes`."""
    run.snapshot_path(kind)
    phase, path = getattr(config, kind), weight_paths(start)[kind]
    changes = {"network": validate(type(phase.network), read_header(path, kind).get("spec"), path)}
    if minutes:
        whole = (config.maskrcnn.minutes or 1) + (config.head.minutes or 1)
        changes["minutes"] = minutes * (phase.minutes or 1) / whole
    return phase.model_copy(update=changes)


def finetune(
    config: Config, data: Path, start: Path, videos: int, minutes: float | None, run: Run
) -> dict[str, Any]:
    """Continue from the weights in the folder `start`, whose shapes overrule the config's.

    Returns `evaluate`'s figures as "before" and "after", and writes them beside the weights.
    """
    if start.resolve() == run.out.resolve():
        raise InputError(run.out, "this folder holds the starting weights; choose another --out")
    if run.processes > 1:
        raise InputError("torchrun", "finetune runs as one process")
    segmenter, head = (_phase(config, kind, start, minutes, run) for kind in ("maskrcnn", "head"))
    splits = choose_clips(data, videos, run.seed)
    run.report(0, f"reading the truth of {len(splits.validation)} held-out videos")
    truths = {clip: load_truth(clip.state_path) for clip in splits.validation}
    before = _score(start, truths, run, "before")
    train_maskrcnn(segmenter, splits, replace(run, start=start))
    train_head(head, splits, run.out / SEGMENTER_FILE, replace(run, start=start))
    figures = {"before": before, "after": _score(run.out, truths, run, "after")}
    write_text(run.out / "finetune.json", json.dumps({"version": 1, **figures}, indent=1))
    return figures


def format_comparison(figures: dict[str, Any]) -> str:
    sides = figures["before"], figures["after"]
    rows = [
        [f"On {sides[0]['videos']} held-out videos", "Before", "After"],
        ["Mean 3D IoU", *(cell(side["all"]["iou_mean"]) for side in sides)],
    ]
    for name in sides[0]["by_category"]:
        rows.append([f"  {name}", *(cell(s["by_category"][name]["iou_mean"]) for s in sides)])
    rows.append(["Recall", *(cell(side["all"]["recall"]) for side in sides)])
    rows.append(["Precision", *(cell(side["precision"]) for side in sides)])
    return markdown_table(rows)
