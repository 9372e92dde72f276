"""The benchmark of the perception core: python benchmarks/core.py [SET...]

Each video is rendered and tracked once, and its observations are kept under --data. Later runs only
fit them. Each figure comes with its standard error over videos, and the videos that have changed
since the last run with --save are listed.
"""

import argparse
import json
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from cases import Case, agent_cases, lab_cases, observed, real_cases, real_data
from diagnosis import WRONG, causes
from verdicts import grade, verdict_table

from derender import Derenderer, VideoState, load_state
from derender.evaluation.alignment import AlignedScore, aligned_figures, score_aligned
from derender.evaluation.matching import score_video
from derender.evaluation.pairs import aligned
from derender.evaluation.summary import format_summary, summarize
from derender.io.atomic import write_text
from derender.io.resources import CHECKPOINTS
from derender.io.tables import markdown_table
from derender.models.head_code import decode_camera
from derender.models.networks import Networks
from derender.pipeline.framewise import entities_of, read_images
from derender.pipeline.options import Options
from derender.state import Entity
from derender.state.labels import AGENT, category_of
from derender.state.padding import PAD
from derender.synth.lab.sampler import FAMILIES
from derender.training.head_examples import support_of
from derender.video.reader import Video
from derender.video.writer import write_video

SETS = ("stimuli", "copies", "footage", "agent", "networks", *FAMILIES)
#: What each rung of the lab scenes' ladder is given.
RUNGS = {"none": "no options", "masks": "true masks", "camera": "true masks and camera"}
_NETWORK_FRAMES = 4  # Of each video, that the networks alone are scored on.
_NOTICED = 0.02  # A change of IoU.

Shares = dict[str, tuple[float, float]]  # For each figure, one video's numerator and denominator.


def with_error(videos: Sequence[Shares], figure: str) -> str:
    """A pooled ratio, and its standard error with each video as one sample."""
    parts, wholes = np.array([video.get(figure, (0, 0)) for video in videos], float).T
    if (count := int(np.count_nonzero(wholes))) == 0:
        return "-"
    ratio = parts.sum() / wholes.sum()
    variance = ((parts - ratio * wholes) ** 2).sum() * count / max(count - 1, 1)
    return f"{ratio:.3f}" + f" ±{variance**0.5 / wholes.sum():.3f}" * (count > 1)


def table(rows: Mapping[str, Sequence[Shares]], figures: Iterable[str]) -> str:
    figures = list(figures)
    body = [[k, str(len(v)), *(with_error(v, each) for each in figures)] for k, v in rows.items()]
    return markdown_table([["", "Videos", *figures], *body])


def _kind(entity: Entity) -> str:
    """The kinds by which IoU is split. Furniture counts among the toys."""
    if entity.label > AGENT and (entity.shape or "slope" in entity.id):
        return "obstacles"
    on_floor = support_of(entity, [], 0)[0] == "floor"
    return f"{'' if on_floor else 'raised '}{'solids' if entity.shape else 'toys'}"


_KINDS = ("solids", "raised solids", "toys", "raised toys", "obstacles")
_FIGURES = ("iou", "found", "role", "extra", "same")


def _shares(score: AlignedScore) -> Shares:
    figures = aligned_figures([score])
    shares = {name: ((figures[name] or 0) * score.count, score.count) for name in _FIGURES}
    by_kind = defaultdict(list)
    for entity, _, iou in score.outcomes:
        by_kind[_kind(entity)].append(iou)
    return shares | {kind: (sum(ious), len(ious)) for kind, ious in by_kind.items()}


def _by_entity(score: AlignedScore) -> dict[str, tuple[str | None, float]]:
    """Each true entity's most frequent partner, and its mean IoU."""
    outcomes = defaultdict(list)
    for entity, partner, iou in score.outcomes:
        outcomes[entity.id].append((partner, iou))
    return {
        name: (Counter(p for p, _ in own).most_common(1)[0][0], np.mean([iou for _, iou in own]))
        for name, own in outcomes.items()
    }


class Benchmark:
    def __init__(self, given: argparse.Namespace) -> None:
        self.given, self.derenderer = (
            given,
            Derenderer.load(given.weights, segmenter=given.segmenter),
        )
        self.kept = given.data / "observations" / given.split
        self.saved_path = self.kept / "saved.json"
        self.saved = json.loads(self.saved_path.read_text()) if self.saved_path.exists() else {}
        self.verdicts: dict[str, list] = defaultdict(list)

    def _chosen(self, cases: Iterable[Case]) -> Iterable[Case]:
        return (case for case in cases if not self.given.only or case.name in self.given.only)

    def _fitted(self, case: Case, options: Options):
        watched = observed(self.derenderer, case, self.kept, self.given.track)
        return watched, self.derenderer.states([watched], options, False)[0]

    def _note(self, key: str, value: float | str, details: str = "") -> None:
        """Print a video's result if it has changed."""
        before, self.saved[key] = self.saved.get(key, value), value
        same = before == value if isinstance(value, str) else abs(before - value) <= _NOTICED
        if self.given.each or not same:
            print(f"{key}: {before} -> {value} {details * self.given.each}", flush=True)

    def _scored(self, row: str, case: Case, state: VideoState, truth: VideoState) -> AlignedScore:
        score = score_aligned(state, truth)
        figures = aligned_figures([score])
        self.verdicts[row].append((grade(figures), state.quality.verdict == "check"))
        details = " ".join(f"{k}={p}:{iou:.2f}" for k, (p, iou) in _by_entity(score).items())
        self._note(f"{case.name}, {row}", round(figures["iou"] or 0, 3), details)
        return score

    def stimuli(self) -> str:
        """Published clips, by the faults that `score_stimulus.py` beside the real data finds."""
        sys.path.append(str(real_data().parent))
        from score_stimulus import judge

        videos, kinds = [], set()
        for case in self._chosen(real_cases("stimuli/*.boxes.json")):
            state = self._fitted(case, Options.checked())[1]
            truth = json.loads(case.truth.read_text())
            faults = judge(truth, state.model_dump(mode="json", exclude_none=True))
            things = {thing["id"] for frame in truth["frames"] for thing in frame["things"]}
            is_good, faulty = state.quality.verdict == "good", {name for _, name in faults}
            self._note(case.name, "; ".join([state.quality.verdict, *map(" ".join, faults)]))
            kinds |= (own := {kind for kind, _ in faults})
            shares = {"whole": (not faults, 1), "wrong but good": (bool(faults) and is_good, 1)}
            shares["whole but check"] = not (faults or is_good), not faults
            shares["things with no fault"] = len(things - faulty), len(things)
            videos.append(shares | dict.fromkeys(own, (1, 1)))
        counts = ", ".join(f"{k} {sum(k in each for each in videos)}" for k in sorted(kinds))
        figures = "whole", "wrong but good", "whole but check", "things with no fault"
        return f"{table({'Real stimuli': videos}, figures)}\n\nClips with each fault: {counts}"

    def copies(self) -> str:
        """Whether mirrored and re-encoded copies of those clips have the same world and cast."""

        def cast(case: Case) -> tuple[str | None, list[str]]:
            state = self._fitted(case, Options.checked())[1]
            things = {
                e.id: e.category for f in state.frames for e in f.entities if e.label <= AGENT
            }
            return state.world, sorted(things.values())

        videos = []
        for case in self._chosen(real_cases("stimuli/*.boxes.json")):
            shares, video, original = {}, Video(case.video), cast(case)
            for form, way in (("mirrored", -1), ("re-encoded", 1)):
                path = self.given.data / "copies" / f"{case.name}-{form}.mp4"
                if not path.exists():
                    with write_video(path, video.size, video.fps, crf=23) as append:
                        for frame in video.frames():
                            append(np.ascontiguousarray(frame.image[:, ::way]))
                copy = cast(Case(path.stem, path, case.truth))
                self._note(path.stem, "the same" if copy == original else f"{copy}, not {original}")
                shares[form] = copy == original, 1
            videos.append(shares)
        return table({"The same world and cast": videos}, ("mirrored", "re-encoded"))

    def footage(self) -> str:
        """Other labs' footage that has true states, aligned with them."""
        rows = defaultdict(list)
        for case in self._chosen(real_cases("*/*.truth.json")):
            state, row = self._fitted(case, Options.checked())[1], case.truth.parent.name
            rows[row].append(_shares(self._scored(row, case, state, load_state(case.truth))))
        return table(rows, _FIGURES)

    def agent(self) -> str:
        """Generated videos in AGENT's layouts, scored in AGENT's own frame."""
        scores, videos = [], []
        for case in self._chosen(agent_cases(self.given.data, self.given.split)):
            truth = load_state(case.truth)
            state = aligned(self._fitted(case, Options.checked())[1], truth, case.video)
            scores.append(score := score_video(state, truth))
            ious = [outcome.iou for outcome in score.outcomes]
            videos.append({"iou": (sum(ious), len(ious))})
            videos[-1]["rig recognized"] = state.camera.source.startswith("rig"), 1
            figures = aligned_figures([score_aligned(state, truth)])
            self.verdicts["agent"].append((grade(figures), state.quality.verdict == "check"))
            self._note(case.name, round(float(np.mean(ious)), 3))
        rows = table({"AGENT's layouts": videos}, ("iou", "rig recognized"))
        return f"{rows}\n\n{format_summary(summarize(scores))}"

    def networks(self) -> str:
        """The same videos by the networks alone, as `--no-refine` reads them, in a few frames."""
        networks, videos = Networks(self.given.weights or CHECKPOINTS), []
        for case in self._chosen(agent_cases(self.given.data, self.given.split)):
            truth, ious = load_state(case.truth), defaultdict(list)
            rows = (np.arange(0.5, _NETWORK_FRAMES) * len(truth.frames) / _NETWORK_FRAMES).astype(
                int
            )
            images = [frame.image for frame in Video(case.video).frames(set(rows + 2 * PAD))]
            readings = read_images(networks, images)
            camera = decode_camera(np.concatenate([r.outputs for r in readings]), truth.video.size)
            truth = truth.model_copy(update={"frames": [truth.frames[row] for row in rows]})
            state = truth.with_entities(entities_of(readings, camera))
            for outcome in score_video(state.model_copy(update={"camera": camera}), truth).outcomes:
                ious["iou"].append(outcome.iou)
                ious[category_of(outcome.label)].append(outcome.iou)
            videos.append({name: (sum(own), len(own)) for name, own in ious.items()})
        return table({"Networks alone": videos}, ("iou", "agent", "goal", "obstacle", "occluder"))

    def lab(self, family: str) -> str:
        """Generated lab scenes, with more of the truth given at each rung."""
        rows, errors, given = defaultdict(list), Counter(), self.given
        for rung in given.rungs:
            row = f"{family}, {RUNGS[rung]}"
            cases = lab_cases(given.data, given.split, family, given.count, rung != "none")
            for case in self._chosen(cases):
                truth = load_state(case.truth)
                options = Options.checked(truth.camera if rung == "camera" else "auto")
                watched, state = self._fitted(case, options)
                score = self._scored(row, case, aligned(state, truth, case.video), truth)
                rows[row].append(_shares(score))
                if rung == "camera":
                    wrong = {k: p for k, (p, iou) in _by_entity(score).items() if iou < WRONG}
                    errors += causes(
                        watched, self.derenderer.wishes(watched, options), truth, wrong
                    )
        told = f"Things under {WRONG} with true masks and camera, by cause: {dict(errors)}"
        return "\n\n".join([table(rows, _FIGURES), table(rows, _KINDS), *[told] * bool(errors)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS, help=f"of {', '.join(SETS)}")
    parser.add_argument("--data", type=Path, default=Path("data/benchmark"))
    parser.add_argument("--split", choices=("validation", "test"), default="validation")
    parser.add_argument("--count", type=int, default=32, help="lab scenes of each family")
    parser.add_argument("--rungs", nargs="+", choices=RUNGS, default=RUNGS)
    parser.add_argument("--only", nargs="+", help="videos, such as lab-3")
    parser.add_argument("--track", action="store_true", help="track again: after a change to that")
    parser.add_argument("--weights", type=Path, help="for tracking")
    parser.add_argument("--segmenter", default="maskrcnn", help="for tracking")
    parser.add_argument("--each", action="store_true", help="list every video and its entities")
    parser.add_argument("--save", action="store_true", help="compare later runs with this one")
    benchmark = Benchmark(given := parser.parse_args())
    for name in given.sets:
        if name in SETS[:3] and not real_data().is_dir():
            print(f"{name} is skipped: DERENDER_REAL_DATA does not name a folder\n")
            continue
        began = time.process_time()
        report = benchmark.lab(name) if name in FAMILIES else getattr(benchmark, name)()
        print(f"\n{report}\n\n{name} took {time.process_time() - began:.0f} s\n", flush=True)
        if given.save:
            write_text(benchmark.saved_path, json.dumps(benchmark.saved))
    print(verdict_table(benchmark.verdicts))


if __name__ == "__main__":
    main()
