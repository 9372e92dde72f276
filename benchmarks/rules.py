"""What each rule of the fit earns: python benchmarks/rules.py [SET...]

Each validation video is fitted once whole, and once without each rule. It keeps its camera, and
its observations are those of fit.py.
"""

import argparse
import pickle
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
from fit import SETS, Case, cases, fitted

from derender import Derenderer, load_state
from derender.evaluation.alignment import AlignedScore, aligned_figures, score_aligned
from derender.evaluation.pairs import aligned
from derender.io.tables import markdown_table
from derender.pipeline.options import Options
from derender.reconstruct import roles, take
from derender.reconstruct.repairs import Repairs

#: For each rule: what stands in for it, by its name in `derender.reconstruct`.
_ROLES = {
    f"sign: {name}": ("roles._WEIGHTS", replace(roles._WEIGHTS, **{name: 0}))
    for name in vars(roles._WEIGHTS)
}
_LOOP = {
    f"repair: {each.__name__}": ("repairs.Repairs.ALL", [r for r in Repairs.ALL if r is not each])
    for each in Repairs.ALL
} | {
    "cost: in the air": ("cost._ALOFT", 0),
    "cost: far away": ("cost._DEPTH_SPREAD", np.inf),
    "cost: undetected boxes": ("cost._UNDETECTED", 0),
    "cost: a poor structure": ("cost._POOR", 0),
    "path: whole jumps": ("motions.contact._with_whole_jumps", lambda supports, _: supports),
    "path: changes of size": ("motions.resizing._LEAST", np.inf),
}
_SHAPES = {
    "support: seen through": ("shapes.resting._SEEN_THROUGH", 0),
    "shape: shading": ("shapes.shading._shading", lambda _: 0.22),
    "structure: common heights": ("shapes.heights._LEAST_WALLS", np.inf),
    "structure: creases": ("shapes.obstacles._CREASES", 0),
    "structure: pairs": ("shapes.obstacles.Reader._paired", lambda _, __, b: [*b.values()]),
    "structure: a block for a screen": ("proposals._SURE_SCREEN", 0),
}
_RULES = _ROLES | _LOOP | _SHAPES
_FIGURES = ("iou", "role", "extra")


def _scores(
    derenderer: Derenderer, case: Case, kept: Path, rules: list[str]
) -> dict[str, AlignedScore]:
    """By the rule that is left out, or "" for none. What a rule cannot change is done once."""
    options, truth, layouts, lay_out = Options.checked(), load_state(case.truth), {}, take._layout
    if not kept.exists():
        fitted(derenderer, case, kept, options)
    watched = pickle.loads(kept.read_bytes())

    def score() -> AlignedScore:
        (state,) = derenderer.states([watched], options, False)
        return score_aligned(aligned(state, truth, case.video), truth)

    def layout(scene, view, known):
        if rule in _SHAPES:
            return lay_out(scene, replace(view, layout=None), known)
        own = layouts[scene] = layouts.get(scene) or lay_out(scene, view, known)
        return replace(own, proposer=take._afresh(own.proposer))

    with mock.patch.object(take, "_layout", layout):
        scores = {(rule := ""): score()}
        for rule in rules:
            for each in watched.takes * (rule not in _ROLES):
                (each.unhinted or each)._fits.clear()
            with mock.patch(f"derender.reconstruct.{_RULES[rule][0]}", _RULES[rule][1]):
                scores[rule] = score()
    return scores


def _row(whole: list[AlignedScore], without: list[AlignedScore]) -> list[str]:
    ours, theirs = aligned_figures(whole), aligned_figures(without)
    changed = sum(
        any(abs(aligned_figures([a])[key] - aligned_figures([b])[key]) > 0.01 for key in _FIGURES)
        for a, b in zip(whole, without, strict=True)
    )
    return [*(f"{ours[key] - theirs[key]:+.3f}" for key in _FIGURES), str(changed)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS, help=f"of {', '.join(SETS)}")
    parser.add_argument("--data", type=Path, default=Path("data/benchmark"))
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the rules' names")
    given, derenderer = parser.parse_args(), Derenderer.load()
    rules = [rule for rule in _RULES if any(part in rule for part in given.only)]
    for name in given.sets:
        scores = defaultdict(list)
        for case in cases(name, given.data, "validation"):
            kept = given.data / "observations" / "validation" / case.name
            for rule, score in _scores(derenderer, case, kept, rules).items():
                scores[rule].append(score)
        rows = [[rule, *_row(scores[""], scores[rule])] for rule in rules]
        print(markdown_table([[name, *_FIGURES, "videos changed"], *rows]), flush=True)


if __name__ == "__main__":
    main()
