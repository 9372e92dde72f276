"""The scripts of AGENT's 13 trial types, and of AGENT+'s three, here numbered 5.1 to 5.3.

Each script returns the familiarization videos, then the expected one, then the surprising one.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.geometry.structures import LONGEST_WALL
from derender.synth import hard_trials
from derender.synth.hurdles import HIGH, LOW, MEDIUM, NONE, Hurdle, build_hurdle, opened, over
from derender.synth.layouts import (
    FARTHEST,
    any_hurdle,
    any_order,
    changed,
    choices,
    ends_show,
    moved_aside,
    moved_away,
    offer,
    revealed,
    screened_lane,
)
from derender.synth.obstacles import Lane, Obstacle
from derender.synth.scene import Scene
from derender.synth.staging import A, B, Side, Troupe

#: Of every 48 of AGENT's trials, how many are of each type.
_SHARES = {
    **{"1.1": 3, "1.2": 4, "1.3": 3, "1.4": 4},
    **{"2.1": 2, "2.2": 2, "2.3": 2, "2.4": 4, "2.5": 2},
    **{"3.1": 4, "3.2": 6, "4.1": 6, "4.2": 6},
}
TYPE_CYCLES = {
    "trials": [name for turn in range(6) for name, share in _SHARES.items() if turn < share],
    "even-trials": list(_SHARES),
    "hard-trials": list(_SHARES),
    "plus-trials": ["5.1", "5.2", "5.3"],
}
_BASIC_SHARE = 0.33
_DISTANCES = (0.6, 0.9, 1.28, FARTHEST)  # To a goal, where distance is the cost.


def _sides(troupe: Troupe, hurdle: Hurdle, levels: tuple[int, int]) -> list[Hurdle]:
    """A's and B's. Where one is easier, it may have an opening or be of another kind."""
    rng, pair = troupe.rng, [hurdle.at(level) for level in levels]
    if hurdle.kind == "distance" or troupe.basic or not max(levels):
        return pair
    if hurdle.kind == "pit":
        passage = hurdle.at(max(levels), "bridge")
    else:
        passage = replace(hurdle, kind="wall").at(int(rng.integers(MEDIUM, HIGH + 1)), "door")
    draw, easier = rng.random(), int(np.argmin(levels))
    if levels[0] == levels[1]:
        return [passage, passage] if draw < 0.15 else pair
    if draw < 0.4:
        pair[easier] = passage
    elif draw < 0.65 and hurdle.kind != "pit" and min(levels) <= LOW:
        other = any_hurdle(troupe, "wall", "fence", "platform", "ramp")
        pair[easier] = other.varied(aside=0).at(min(levels))
    return pair


def _choices(troupe: Troupe, hurdle: Hurdle, levels: tuple[int, int]) -> list[Scene]:
    """With A's and B's `levels`: going to each."""
    distances = [_DISTANCES[level] if hurdle.kind == "distance" else FARTHEST for level in levels]
    return choices(troupe, _sides(troupe, hurdle, levels), distances)


def _goal_preferences(troupe: Troupe, variant: int) -> list[Scene]:
    rng = troupe.rng
    kinds = "distance", "distance", "wall", "wall", "fence", "platform", "ramp", "pit"
    hurdle = any_hurdle(troupe, *kinds)

    def levels(equal: bool) -> tuple[int, int]:
        """The same, or the lower first."""
        low, high = sorted(rng.choice(4, 2, replace=False).tolist())
        return (int(rng.choice((low, high))),) * 2 if equal else (low, high)

    shown = _choices(troupe, hurdle, levels(variant <= 2)[::-1])[A]
    hurdle = hurdle if rng.random() < 0.4 else any_hurdle(troupe, *kinds)
    return [shown, *_choices(troupe, hurdle, levels(variant % 2 == 1))]


def _action_efficiency(troupe: Troupe, variant: int) -> list[Scene]:
    rng = troupe.rng
    troupe.basic &= variant != 4
    hurdle = any_hurdle(troupe, "wall", "wall", "fence", *("pit",) * (variant != 5))
    easiest = {1: LOW, 2: LOW, 3: MEDIUM, 4: MEDIUM + (hurdle.kind == "fence"), 5: LOW}[variant]
    hurdle = hurdle.at(int(rng.integers(easiest, (MEDIUM if variant == 5 else HIGH) + 1)))
    lane = troupe.lane(hurdle.kind == "pit")
    first = build_hurdle(lane, hurdle)
    surprising, later = first.route, hurdle
    if variant == 1:
        later = hurdle.at(NONE)
    elif variant == 3:
        later = hurdle.at(LOW)
        if hurdle.kind == "wall" and hurdle.level == HIGH and rng.random() < 0.25:
            later = replace(later, kind="fence").varied(height=1)  # As high, but shorter.
    elif variant == 4 and hurdle.kind == "pit":
        later = hurdle.at(hurdle.level, "bridge")
    elif variant == 4:
        later = hurdle.at(hurdle.level, str(rng.choice(["door", "door", "door", "floating"])))
    elif variant == 5:
        later = hurdle.at(HIGH if hurdle.level == MEDIUM or rng.random() < 0.6 else MEDIUM)
        # The old path, where that cannot pass; or straight on.
        surprising = first.route if later.level - hurdle.level == 2 and rng.random() < 0.8 else []
        if hurdle.kind == "wall" and hurdle.level == LOW and rng.random() < 0.3:
            later, surprising = replace(later, kind="fence").varied(height=1), first.route
    if variant == 2:
        aside = hurdle.kind == "fence" and rng.random() < 0.5
        second = (moved_aside if aside else moved_away)(lane, first)
    elif later.opening in ("door", "floating"):
        wall = first.pieces["barrier{}"]
        taller = max(wall.size[1], 0.5) / wall.size[1]
        raised = Box(wall.center * (1, taller, 1), wall.size * (1, taller, 1))
        second = opened(lane, raised, later.varied(aside=0.5) if later.kind == "fence" else later)
        if hurdle.kind == "wall":
            first.route = surprising = over(lane, raised, hurdle.variety)
    else:
        second = build_hurdle(lane, later)
    return changed(troupe, lane, (first, second), (hurdle.tag, later.tag), surprising)


def _unobserved_constraints(troupe: Troupe, variant: int) -> list[Scene]:
    rng, lane = troupe.rng, screened_lane(troupe)
    hurdle = any_hurdle(troupe, "wall", "wall", "fence")
    # A long jump, so that some of it shows beside the occluder.
    hurdle = hurdle.varied(run_up=1 + 0.4 * rng.random()) if hurdle.kind == "wall" else hurdle
    hurdle = hurdle.at(HIGH if variant == 2 else int(rng.integers(MEDIUM, HIGH + 1)))
    needed = build_hurdle(lane, hurdle)
    if variant == 2 and not troupe.basic and rng.random() < 0.6:
        door = hurdle.at(HIGH, "door")
        door = door.varied(aside=0.5) if door.kind == "fence" else door
        needless = opened(lane, needed.pieces["barrier{}"], door)
        return revealed(troupe, lane, needed, needless, "door")
    needless = build_hurdle(lane, hurdle.at(NONE if variant == 1 else LOW))
    return revealed(troupe, lane, needed, needless, "wall")


def _cost_reward(troupe: Troupe, variant: int) -> list[Scene]:
    rng = troupe.rng
    kinds = "wall", "wall", "platform", "ramp", "pit"
    hurdle = any_hurdle(troupe, *kinds).varied(aside=0.75 * rng.random())
    lane = troupe.lane(hurdle.kind == "pit", LONGEST_WALL)
    offers = (A, MEDIUM, True), (A, HIGH, False), (B, LOW, True), (B, MEDIUM, False)
    shown = [
        offer(troupe, lane, goal, hurdle.at(level), taken)
        for goal, level, taken in (offers[number] for number in rng.permutation(4))
    ]
    easy = int(rng.integers(NONE, LOW + 1))
    levels = easy, easy if variant == 1 else int(rng.integers(easy + 1, HIGH + 1))
    hurdle = hurdle if rng.random() < 0.4 else any_hurdle(troupe, *kinds, "fence", "distance")
    return shown + _choices(troupe, hurdle, levels)


def _screen(lane: Lane, size: np.ndarray) -> Obstacle:
    """Walked around, so that the agent never sees over the screen on the other side."""
    box = Box(np.array([lane.x, size[1] / 2, lane.z]), size)
    return Obstacle({"barrier{}": box}, lane.across(size[0] - 0.3, lane.z + size[2] / 2 + 0.22))


def _perceptual_access(troupe: Troupe, variant: int) -> list[Scene]:
    rng = troupe.rng
    size = rng.uniform((0.1, 0.45, 0.9), (0.2, 0.75, 1.3))

    def sides(clear: tuple[bool, bool]) -> list[Side]:
        pairs = zip(any_order(troupe), troupe.lanes(False, (FARTHEST, FARTHEST)), strict=True)
        return [Side(goal, lane, _screen(lane, size), clear[goal]) for goal, lane in pairs]

    shown = sides({1: (True, True), 2: (True, False), 3: (bool(rng.integers(2)), False)}[variant])
    shown = [replace(side, looked_at=side.transparent or variant == 3) for side in shown]
    tested = sides((True, True))
    if rng.random() < 0.5:
        tested = [replace(side, obstacle=Obstacle()) for side in tested]
    first = troupe.stage("two_goals", shown, A, "wall", drops=variant == 3)
    return [first, *(troupe.stage("two_goals", tested, goal, "wall", False) for goal in (A, B))]


_SCRIPTS = (
    _goal_preferences,
    _action_efficiency,
    _unobserved_constraints,
    _cost_reward,
    _perceptual_access,
)


def sample_trial(
    rng: Generator, trial_type: str, large: bool, quarter: int | None = None
) -> dict[str, Scene]:
    """Scenes by folder name. A test video's length is drawn so as to say nothing of its kind.

    With `quarter`, from 0 to 3, it is a hard trial: crossed or not, and with A farther or not.
    """
    scenario, variant = map(int, trial_type.split("."))
    troupe = Troupe(rng, bool(rng.random() < _BASIC_SHARE), large)
    script = partial(_SCRIPTS[scenario - 1], troupe, variant)
    if quarter is not None:
        crossed, farther = quarter % 2 == 1, quarter > 1
        script = partial(hard_trials.SCRIPTS[scenario - 1], troupe, variant, crossed, farther)
    *shown, expected, surprising = next(own for own in iter(script, None) if ends_show(own[0]))
    longer = max(expected.frame_count, surprising.frame_count)
    first, second = (longer + rng.integers(0, 24, 2)).tolist()
    expected, surprising = (
        replace(expected, frame_count=first),
        replace(surprising, frame_count=second),
    )
    scenes = {f"Familiarization_video_{number}": scene for number, scene in enumerate(shown, 1)}
    return scenes | {"expected": expected, "surprising": surprising}
