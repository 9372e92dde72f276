"""The figures of docs/reasoning-results.md that `derender benchmark` does not print by itself."""

import argparse
import csv
import os
from pathlib import Path

import numpy as np
from other_trials import write_other_trials
from sets import rendered

from derender import Derenderer, infer, load_state
from derender.io.tables import markdown_table
from derender.pipeline.on_demand import derender_videos
from derender.reasoning import load_model
from derender.reasoning.models import FILES
from derender.reasoning.rater import rated
from derender.reasoning.shortcuts import SHORTCUTS

_PLUS_PAIRS = 12
#: Each source's familiarization files, then its expected and its surprising test.
_STUDIES = {
    "infants": ("habituation", "efficient", "inefficient"),
    "maze": ("expected", "unexpected"),
}


def other(data: Path) -> None:
    """Write the second script's pairs, for `derender benchmark`."""
    write_other_trials(data / "other", seed=0, count=130)


def footage(data: Path) -> None:
    """Each model's two ratings of other labs' stimuli, in the folder DERENDER_REAL_DATA."""
    root, columns = Path(os.environ["DERENDER_REAL_DATA"]), {}
    for source, stems in _STUDIES.items():
        paths = [root / source / f"{stem}.mp4" for stem in stems]
        columns[f"{source}, mp4"] = derender_videos(paths, print)
        columns[f"{source}, true"] = [load_state(path.with_suffix(".truth.json")) for path in paths]
    rows = [["Expected, surprising", *columns]]
    for name in (*FILES, "popki", *SHORTCUTS):
        model = load_model(name)
        pairs = ([model(own[:-2], test) for test in own[-2:]] for own in columns.values())
        rows.append(
            [name, *(f"{a:.3f}, {b:.3f}" + (f" (x{b / a:.2f})" if a > 0 else "") for a, b in pairs)]
        )
    print(markdown_table(rows))


def things(data: Path) -> None:
    """The physics model on other labs' videos, each derendered alone. One is impossible."""
    root, model, derenderer = (
        Path(os.environ["DERENDER_REAL_DATA"]),
        load_model("physics"),
        Derenderer.load(),
    )
    for stem in ("things/impossible", "things/possible", "physics/screen", "physics/several"):
        rating = rated(model, "physics", [], derenderer(root / f"{stem}.mp4"))
        print(f"{stem}: {rating.surprise:.2f}", rating.violation or "")


def intentions(data: Path) -> None:
    """Blue's final `helps` less `hinders` in twelve published grid worlds, against people's."""
    root, derenderer = Path(os.environ["DERENDER_REAL_DATA"]) / "intentions", Derenderer.load()
    favors, ratings = [], []
    for rated_clip in csv.DictReader((root / "ratings.csv").read_text().splitlines()):
        state = derenderer(root / rated_clip["video"])
        agents = [entity for entity in state.frames[0].entities if entity.category == "agent"]
        blue = max(agents, key=lambda agent: agent.color[2]).id
        last = {row["quantity"]: row["value"] for row in infer(state) if row["agent"] == blue}
        favors.append(last["helps"] - last["hinders"])
        ratings.append(float(rated_clip["mean_rating"]))
        print(f"{rated_clip['video']}: {favors[-1]:+.2f}; people {ratings[-1]:.0f}")
    print(f"Pearson's r is {np.corrcoef(favors, ratings)[0, 1]:.3f}")


def transparency(data: Path) -> None:
    """After `derender video plus --out plus-states`. A barrier that is missed counts as wrong."""
    right, root = [], data / "plus"
    for clip in rendered(root, _PLUS_PAIRS, kind="plus-trials", size="small"):
        state = load_state(clip.derendered(root, data / "plus-states"))
        found = {entity.id: entity.transparent for entity in state.frames[-1].entities}
        true = [e for e in load_state(clip.folder).frames[-1].entities if e.label == 10]
        right += [found.get(entity.id) == entity.transparent for entity in true]
    print(f"`transparent` is right on {sum(right)} of {len(right)} barriers")


if __name__ == "__main__":
    sections = {f.__name__: f for f in (other, footage, things, intentions, transparency)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("section", choices=sections)
    parser.add_argument("--data", type=Path, default=Path("data/benchmark"))
    arguments = parser.parse_args()
    sections[arguments.section](arguments.data)
