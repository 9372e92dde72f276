"""How far the review page mends real stimuli: python benchmarks/corrections.py [--confirm]

A simulated user has each clip's labels, and the page's own actions. Up to five times, they take the
first thing that is wrong in a labelled frame and correct it. A refusal counts as one of the five.
With --confirm they instead say what is true already, of each thing: its name, role and support.
"""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from cases import real_cases, real_data

from derender import InputError
from derender.batch.plan import plan_jobs
from derender.io.tables import markdown_table
from derender.review.desk import Desk
from derender.review.edits import Edit

sys.path.append(str(real_data().parent))
from score_stimulus import KINDS, WORLDS, is_excused, judge, kind, partners

MOST_CORRECTIONS = 5


def _pairs(truth: dict, state: dict) -> Iterator[tuple[dict, dict, list[dict]]]:
    """Each labelled frame, the entity of each of its things, and the entities that are no thing."""
    size = state["video"]["height"], state["video"]["width"]
    for frame in truth["frames"]:
        entities = state["frames"][frame["index"]]["entities"]
        shown = [each for each in entities if each["visible"] and each.get("box2d")]
        found, spare = partners(frame["things"], shown, size)
        optional, walls = frame.get("optional", []), frame.get("walls", [])
        extra = [each for each in spare if not is_excused(each, optional, walls, size)]
        yield frame, {name: own[0] for name, own in found.items()}, extra


def corrections(truth: dict, state: dict) -> Iterator[Edit]:
    """For each fault, what a user would do. Things come first, and then what is said of them."""
    if state["world"] not in WORLDS[truth["world"]]:
        world = {"3d": "generic", None: "above"}.get(truth["world"], truth["world"])
        yield Edit(action="world", values={"world": world})
    pairs, is_one_scene = list(_pairs(truth, state)), truth["scenes"] == 1
    true_ids = {entity["id"] for _, found, _ in pairs for entity in found.values()}
    for frame, _, extra in pairs:
        for entity in (each for each in extra if each["id"] not in true_ids or not is_one_scene):
            yield Edit(action="remove", entity=entity["id"], frame=frame["index"])
    for frame, found, _ in pairs:
        for thing in (each for each in frame["things"] if each["id"] not in found):
            ids = [own[thing["id"]]["id"] for _, own, _ in pairs if thing["id"] in own]
            free = [name for name in ids if name not in (e["id"] for e in found.values())]
            known = {"action": "extend", "entity": free[0]} if free and is_one_scene else {}
            box = {"frame": frame["index"], "values": {"box": thing["box2d"]}}
            yield Edit(**{"action": "add"} | known | box)
    firsts: dict[str, str] = {}
    for frame, found, _ in pairs:
        for thing in (each for each in frame["things"] if each["id"] in found):
            entity, role = found[thing["id"]], thing.get("role")
            own = {"entity": entity["id"], "frame": frame["index"]}
            if role != "obstacle" and is_one_scene:
                is_anothers = thing["id"] not in firsts and entity["id"] in firsts.values()
                if is_anothers:
                    yield Edit(action="split", **own)
                elif (first := firsts.setdefault(thing["id"], entity["id"])) != entity["id"]:
                    is_there = any(each["id"] == first for each in found.values())
                    pair = own | {"entity": first, "other": entity["id"]}
                    yield Edit(action="swap" if is_there else "merge", **pair)
            if role and KINDS[role] != kind(entity):
                yield Edit(action="set", values={"role": role}, **own)
            if role != "obstacle" and thing.get("air") == (entity.get("support") != "air"):
                support = "air" if thing["air"] else "floor"
                yield Edit(action="set", values={"support": support}, **own)


def confirmations(truth: dict, state: dict) -> Iterator[Edit]:
    frame, found, _ = max(_pairs(truth, state), key=lambda each: len(each[1]))
    for thing in (each for each in frame["things"] if each["id"] in found):
        entity = found[thing["id"]]
        support = entity.get("support") if "air" in thing else None
        is_right = thing.get("air") == (support == "air")
        role = thing.get("role")  # The labels call a screen an obstacle too.
        values = {"name": f"my {thing['id']}", "role": None if role == "obstacle" else role}
        values |= {"support": support} if is_right and support in ("floor", "air") else {}
        yield Edit(action="set", entity=entity["id"], frame=frame["index"], values=values)


def review(video: Path, truth: dict, out: Path, confirms: bool) -> dict:
    desk, seconds, tried, added = Desk(out), [], [], []
    desk.refitter.derender(plan_jobs([video], out)[0][0], "")
    desk.study.refresh()
    name = desk.study.entries[0].id

    def read() -> dict:
        return json.loads(desk.study[name].path.read_text())

    first = faults = judge(truth, read())
    fixed = [*confirmations(truth, read())]
    for _ in range(MOST_CORRECTIONS):
        edits = fixed if confirms else corrections(truth, read())
        if not (edit := next((each for each in edits if each not in tried), None)):
            break
        tried.append(edit)
        began = time.perf_counter()
        try:
            said = desk.edit(name, desk.revision(desk.study[name]), edit).remarks
            seconds.append(time.perf_counter() - began)
        except InputError as error:
            said = [f"refused: {error}"]
        before, faults = faults, judge(truth, read())
        # A thing that was missed and is now found, in whatever role, is no worse.
        subjects = {subject for _, subject in before} | {edit.values.get("name")}
        added += [fault for fault in faults if fault not in before and fault[1] not in subjects]
        print(" ", edit.model_dump(exclude_defaults=True), *said, *map(" ".join, faults), sep="; ")
    return {"first": first, "last": faults, "tried": tried, "added": added, "seconds": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", help="the names of some clips")
    parser.add_argument("--confirm", action="store_true", help="give hints that are not needed")
    given, results = parser.parse_args(), []
    for case in real_cases("stimuli/*.boxes.json"):
        if not given.only or case.video.stem in given.only:
            print(case.video.stem, flush=True)
            with tempfile.TemporaryDirectory() as out:
                truth = json.loads(case.truth.read_text())
                results.append(review(case.video, truth, Path(out), given.confirm))
    seconds = [one for each in results for one in each["seconds"]]
    count = sum(len(each["tried"]) for each in results)
    figures = {
        "Clips": len(results),
        "Whole at first": sum(not each["first"] for each in results),
        "Whole at last": sum(not each["last"] for each in results),
        "Corrections": count,
        "Refused": count - len(seconds),
        "Faults added": sum(len(each["added"]) for each in results),
        "Seconds: median; most": "{:.1f}; {:.1f}".format(*np.quantile(seconds or 0, (0.5, 1))),
    }
    print(markdown_table([[*figures], [*map(str, figures.values())]]))


if __name__ == "__main__":
    main()
