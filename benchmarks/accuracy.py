"""The figures of docs/accuracy.md: python benchmarks/accuracy.py [SECTION...]"""

import argparse
import json
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from degrade import DEGRADED, WINDOW_CORNER
from footage import detection_table
from recode import FORMS, encode, offsets
from sets import AGENT_VIDEOS, rendered
from verdicts import judge, verdict_table

from derender import Derenderer, Entity, VideoState, box_iou, load_camera, load_state
from derender.data.frames import sample_frames
from derender.evaluation.alignment import aligned_figures, score_aligned
from derender.evaluation.mask_ap import mask_ap
from derender.evaluation.matching import score_video
from derender.evaluation.pairs import aligned
from derender.evaluation.summary import summarize
from derender.io.atomic import atomic_path
from derender.io.resources import CHECKPOINTS
from derender.io.tables import cell, markdown_table
from derender.models.networks import Networks
from derender.state.layout import Clip
from derender.state.padding import PAD
from derender.state.scenes import split_scenes
from derender.video.reader import Video

DERENDERER, NETWORKS = Derenderer.load(), Networks(CHECKPOINTS)
_SPOILED = 6  # Of so many videos, one is spoiled; half as many are written in every form.


_state_of = cache(DERENDERER)


def _agent_clips(data: Path) -> list[Clip]:
    return rendered(data / "agent", AGENT_VIDEOS["test"])


def derendered(clip: Clip) -> tuple[VideoState, VideoState]:
    truth = load_state(clip.folder)
    return aligned(_state_of(clip.video_path), truth, clip.folder), truth


def _brief(summaries: dict[str, dict], key: str = "iou_mean") -> str:
    kinds = ["agent", "goal", "obstacle", "occluder"]
    rows = [
        [name, cell(s["all"][key]), *(cell(s["by_category"].get(k, {}).get(key)) for k in kinds)]
        for name, s in summaries.items()
    ]
    return markdown_table([["Mean 3D IoU", "all", *kinds], *rows])


def cameras(data: Path) -> None:
    pairs = [derendered(clip) for clip in rendered(data / "free", 12, camera="free")]
    summary = summarize([score_video(*pair) for pair in pairs])
    print(_brief({"Free cameras, camera frame": summary}, "camera_frame_iou"), summary["camera"])
    print("Free cameras taken for a rig:", sum(s.camera.source.startswith("rig") for s, _ in pairs))
    off = rendered(data / "off", 46, camera="off", frames=1)
    taken = sum(DERENDERER(c.image_path("img", 0)).camera.source.startswith("rig") for c in off)
    print(f"Cameras 2 degrees or 20 cm off a rig taken for one: {taken} of {len(off)}")


def near(data: Path) -> None:
    pairs = [derendered(clip) for clip in rendered(data / "near", 12, camera="near")]
    print(aligned_figures([score_aligned(*pair) for pair in pairs]))
    print("Taken for a rig:", sum(state.camera.source.startswith("rig") for state, _ in pairs))


def forms(data: Path) -> None:
    """Each form of a video against the clean file, over the centres that both call visible."""
    gaps: dict[str, list] = {name: [] for name in FORMS}
    for clip in _agent_clips(data)[:: 2 * _SPOILED]:
        clean, images = (
            _state_of(clip.video_path),
            [f.image for f in Video(clip.video_path).frames()],
        )
        with tempfile.TemporaryDirectory() as folder:
            for name, write in FORMS.items():
                if (
                    own := offsets(DERENDERER(write(Path(folder) / name, images)), clean)
                ) is not None:
                    gaps[name].append(own[np.isfinite(own)])
    rows = [["Form", "Same entities", "All centres within", "Share within", "Median cm"]]
    for name, own in gaps.items():
        limit, pooled = 0.06 if name == "half-size.mp4" else 0.03, np.concatenate(own)
        counts = len(own), sum(video.max() <= limit for video in own)
        shares = cell(np.mean(pooled <= limit)), cell(np.median(pooled), 100, 2)
        rows.append([name, *map(str, counts), *shares])
    print(markdown_table(rows))


def _within(own: list[np.ndarray]) -> str:
    return cell(np.mean(np.concatenate(own) <= 0.03)) if own else "-"


def _spoiled(clip: Clip, folder: Path) -> dict[str, Path]:
    """Each form is encoded on first use."""
    paths = {name: folder / f"{name}.mp4" for name in (*DEGRADED, "twice")}
    missing = [name for name, path in paths.items() if not path.exists()]
    images = [frame.image for frame in Video(clip.video_path).frames()] if missing else []
    for name in missing:
        with atomic_path(paths[name]) as pending:
            encode(
                pending,
                images + images[PAD:] if name == "twice" else list(DEGRADED[name](images)),
            )
    return paths


def degraded(data: Path) -> None:
    """Each spoiled form against the clean file, and its verdicts against the truth."""
    gaps: dict[str, list] = {name: [] for name in (*DEGRADED, "twice")}
    unlike, judged = dict.fromkeys(gaps, 0), []
    for number, clip in enumerate(_agent_clips(data)[::_SPOILED]):
        clean, truth = _state_of(clip.video_path), load_state(clip.folder)
        for name, path in _spoiled(clip, data / "spoiled" / str(number)).items():
            state = DERENDERER(path)
            if name == "window":  # Entities are paired with true ones in the clean file's pixels.
                inside = {"camera": state.camera.window(*WINDOW_CORNER), "video": clean.video}
                state = state.model_copy(update=inside)
            if name == "twice":
                own = offsets(split_scenes(state)[-1], split_scenes(clean)[-1])
            else:
                own = offsets(state, clean, name != "grey")
                judged.append(judge(aligned(state, truth, clip.folder), truth))
            if own is not None:
                gaps[name].append(own := own[np.isfinite(own)])
            unlike[name] += own is None and state.quality.verdict == "good"
            if own is None or np.mean(own <= 0.03) < 0.9:
                fault = "other entities" if own is None else f"{_within([own])} within 3 cm"
                print(f"{path}: {fault}; {state.quality.verdict}", file=sys.stderr)
    rows = [["Form", "Same entities", "Others that pass as good", "Centres within 3 cm"]]
    rows += [[k, str(len(own)), str(unlike[k]), _within(own)] for k, own in gaps.items()]
    print(markdown_table(rows), verdict_table({"Spoiled forms": judged}), sep="\n\n")


def masks(data: Path) -> None:
    for name, kind in (("frames", "scenes"), ("lab-frames", "lab")):
        clips = rendered(data / name, 230, kind=kind, frames=1, size="small")
        figures = mask_ap(NETWORKS.segmenter, sample_frames(clips, None, data / name))
        print(kind, {key: round(value, 3) for key, value in figures.items()})


def _real_data() -> Path | None:
    if (root := Path(os.environ.get("DERENDER_REAL_DATA", "unset"))).is_dir():
        return root
    print("DERENDER_REAL_DATA does not name a folder")
    return None


def footage(_: Path) -> None:
    if root := _real_data():
        print(detection_table(NETWORKS.segmenter, root))


def real(_: Path) -> None:
    if not (root := _real_data()):
        return
    truth = json.loads((root / "ramp/truth.json").read_text())
    state = DERENDERER(root / "ramp/ramp.gif", camera=load_camera(root / "ramp/camera.json"))
    for true in (Entity(**record) for record in truth["static"]):
        ious = [box_iou(e.box, true.box) for e in state.frames[0].entities if e.label == true.label]
        print(f"{true.id}: IoU {max(ious, default=0):.3f}")
    path = [frame.entities[0].center for frame in state.frames]
    errors = np.linalg.norm(np.subtract(path, truth["agent_centers"]), axis=1)
    print(f"agent: median centre error {100 * np.median(errors):.1f} cm")
    still, agent = [Entity(**record) for record in truth["static"]], truth["agent_first_frame"]
    true_state = state.with_entities(
        [*still, Entity(**agent | {"center": center})] for center in truth["agent_centers"]
    )
    alone = score_aligned(DERENDERER(root / "ramp/ramp.gif"), true_state)
    print("With no camera:", aligned_figures([alone]))
    for clip in [root / "ramp/ramp.gif", *sorted(root.glob("navigation/*.gif"))]:
        wanted = [5, 9, 10, 10] if clip.stem == "ramp" else [0, 0, 9]
        for refine in (True, False):
            state = DERENDERER(clip, refine=refine)
            frames = state.frames[0 if clip.stem == "ramp" else 10 :]
            labels = [
                sorted(e.label * (e.label > 8 or 5 in wanted) for e in f.entities) for f in frames
            ]
            start = next(e.center for e in frames[0].entities if e.label == 9)
            right = np.mean([own == wanted for own in labels])
            print(clip.name, f"{refine=}", state.camera.source, f"{right:.0%} right, from {start}")


if __name__ == "__main__":
    generated = (cameras, near, forms, degraded, masks)
    sections = {f.__name__: f for f in (*generated, real, footage)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(sections)}; by default all")
    parser.add_argument("--data", type=Path, default=Path("data/benchmark"))
    arguments = parser.parse_args()
    for name in arguments.sections or sections:
        print(f"\n## {name}\n", flush=True)
        sections[name](arguments.data)
