"""The scripts of AGENT's 13 trial types, and of AGENT+'s three, here numbered 5.1 to 5.3.

Each script returns the familiarization videos, then the expected one, then the surprising one.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.geometry.structures import LONGEST_WALL
from derender.state import labels
from derender.synth.hurdles import HIGH, LOW, MEDIUM, NONE, Hurdle, build_hurdle
from derender.synth.obstacles import Lane, Obstacle, out_of_the_way
from derender.synth.props import occluder_for
from derender.synth.scene import Body, Scene
from derender.synth.stage import Stage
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
    "plus-trials": ["5.1", "5.2", "5.3"],
}
_BASIC_SHARE = 0.33
_DISTANCES = (0.6, 0.9, 1.28, 1.66)  # To a goal, where distance is the cost.


def _hurdle(troupe: Troupe, *kinds: str) -> Hurdle:
    allowed = [kind for kind in kinds if not troupe.basic or kind in ("wall", "fence", "distance")]
    return Hurdle(str(troupe.rng.choice(allowed)), NONE, tuple(troupe.rng.random(5)))


def _tag(hurdle: Hurdle) -> str:
    return hurdle.opening or {"fence": "wall", "distance": "none"}.get(hurdle.kind, hurdle.kind)


def _sides(troupe: Troupe, hurdle: Hurdle, levels: tuple[int, int]) -> list[Hurdle]:
    """A's and B's. Where one is easier, it may be of another kind: a doorway, or a bridge."""
    pair = [hurdle.at(level) for level in levels]
    mixed = hurdle.kind != "distance" and not troupe.basic and troupe.rng.random() < 0.4
    if mixed and levels[0] != levels[1]:
        door = replace(hurdle, kind="wall").at(HIGH, "door")
        pair[int(np.argmin(levels))] = (
            hurdle.at(max(levels), "bridge") if hurdle.kind == "pit" else door
        )
    return pair


def _choices(
    troupe: Troupe, hurdle: Hurdle, levels: tuple[int, int], order: list[int]
) -> list[Scene]:
    """Two goals, laid out from +x to -x in `order`, with A's and B's `levels`: going to each."""
    by_distance, pair = hurdle.kind == "distance", _sides(troupe, hurdle, levels)
    distances = [_DISTANCES[levels[goal]] if by_distance else 1.66 for goal in order]
    lanes = troupe.lanes(hurdle.kind == "pit", distances, troupe.rng.choice((0, 0, 0.3, 0.55)))
    sides = [
        Side(goal, lane, Obstacle() if by_distance else build_hurdle(lane, pair[goal]))
        for goal, lane in zip(order, lanes, strict=True)
    ]
    tag = next((own.opening for own in pair if own.opening), _tag(hurdle))
    return [troupe.stage("two_goals", sides, goal, tag) for goal in (A, B)]


def _any_order(rng: Generator) -> list[int]:
    return rng.permutation(2).tolist()


def _goal_preferences(troupe: Troupe, variant: int) -> list[Scene]:
    rng = troupe.rng
    kinds = "distance", "distance", "wall", "wall", "fence", "platform", "ramp", "pit"
    hurdle = _hurdle(troupe, *kinds)

    def levels(equal: bool) -> tuple[int, int]:
        """The same, or the lower first."""
        low, high = sorted(rng.choice(4, 2, replace=False).tolist())
        return (min(high, MEDIUM),) * 2 if equal else (low, high)

    shown = _choices(troupe, hurdle, levels(variant <= 2)[::-1], _any_order(rng))[0]
    hurdle = hurdle if rng.random() < 0.5 else _hurdle(troupe, *kinds)
    return [shown, *_choices(troupe, hurdle, levels(variant % 2 == 1), _any_order(rng))]


def _action_efficiency(troupe: Troupe, variant: int) -> list[Scene]:
    rng = troupe.rng
    troupe.basic &= variant != 4
    kinds = {4: ("wall", "wall", "pit"), 5: ("wall", "fence")}
    hurdle = _hurdle(troupe, *kinds.get(variant, ("wall", "wall", "fence", "pit")))
    hurdle = hurdle.at({3: HIGH, 5: LOW}.get(variant, int(rng.integers(MEDIUM, HIGH + 1))))
    lane = troupe.lane(hurdle.kind == "pit")
    first = build_hurdle(lane, hurdle)
    opening = "bridge" if hurdle.kind == "pit" else str(rng.choice(["door", "door", "floating"]))
    changed = {
        1: hurdle.at(NONE),
        2: hurdle,
        3: hurdle.at(LOW),
        4: hurdle.at(HIGH if opening == "floating" else hurdle.level, opening),
        5: hurdle.at(HIGH),
    }[variant]
    second = build_hurdle(lane, changed)
    if variant == 2 and second.gap:
        second = Obstacle(gap=out_of_the_way(second.gap))
    elif variant == 2:
        shift = min(lane.start.x, lane.goal.x) - 0.45 - lane.x, 0, 0
        second = Obstacle({name: box.moved(shift) for name, box in second.pieces.items()})
    return [
        troupe.stage("one_goal", [Side(A, lane, obstacle)], A, _tag(own), route=route)
        for obstacle, own, route in (
            (first, hurdle, None),
            (second, changed, None),
            (second, changed, first.route),
        )
    ]


def _unobserved_constraints(troupe: Troupe, variant: int) -> list[Scene]:
    rng = troupe.rng
    hurdle = _hurdle(troupe, "wall", "wall", "fence")
    hurdle = hurdle.at(HIGH if variant == 2 else int(rng.integers(MEDIUM, HIGH + 1)))
    lane = replace(troupe.lane(False, 2.4), wall_z=None)
    needed = build_hurdle(lane, hurdle)
    if hurdle.kind == "wall":  # A long jump, so that some of it shows beside the occluder.
        needed.route = lane.across(rng.uniform(0.9, 1.1), lane.z, needed.route[-1].jump)
    door = not troupe.basic and hurdle.kind == "wall" and rng.random() < 0.6
    needless = (
        hurdle.at(NONE) if variant == 1 else hurdle.at(HIGH, "door") if door else hurdle.at(LOW)
    )
    # Nothing is ever seen behind the occluder in the familiarization, so nothing is put there.
    behind = (Obstacle(), hurdle), (needed, hurdle), (build_hurdle(lane, needless), needless)
    scenes = [
        troupe.stage("occluder", [Side(A, lane, o)], A, _tag(own), False, needed.route)
        for o, own in behind
    ]
    corners = np.concatenate([box.corners for box in needed.pieces.values()])
    camera, falling = scenes[0].camera, int(rng.integers(22, 36))
    board = occluder_for(camera, corners)
    same = [scenes[1].bodies[0], *scenes[2].bodies[1:]]
    scenes[2] = replace(scenes[2], bodies=same, frame_count=scenes[1].frame_count)
    for number, scene in enumerate(scenes):
        stage = Stage()
        stage.add(Body("occluder", labels.OCCLUDER, "cube", labels.OCCLUDER_COLOR, [board]))
        stage.wait(scene.frame_count)
        if number:
            stage.topple("occluder", np.array(camera.position), falling)
        bodies = [*scene.bodies, *stage.bodies.values()]
        scenes[number] = replace(scene, bodies=bodies, frame_count=stage.frame_count + 15)
    return scenes


def _cost_reward(troupe: Troupe, variant: int) -> list[Scene]:
    rng = troupe.rng
    kinds = "wall", "wall", "platform", "ramp", "pit"
    hurdle = _hurdle(troupe, *kinds)
    lane = troupe.lane(hurdle.kind == "pit", LONGEST_WALL)
    offers = (A, MEDIUM, A), (A, HIGH, None), (B, LOW, B), (B, MEDIUM, None)
    shown = [
        troupe.stage(
            "one_goal",
            [Side(goal, lane, build_hurdle(lane, hurdle.at(level)))],
            taken,
            _tag(hurdle),
        )
        for goal, level, taken in (offers[number] for number in rng.permutation(4))
    ]
    easy = int(rng.integers(NONE, LOW + 1))
    levels = easy, easy if variant == 1 else easy + 1
    hurdle = hurdle if rng.random() < 0.5 else _hurdle(troupe, *kinds)
    return shown + _choices(troupe, hurdle, levels, _any_order(rng))


def _screen(lane: Lane, size: np.ndarray) -> Obstacle:
    """Walked around, so that the agent never sees over the screen on the other side."""
    box = Box(np.array([lane.x, size[1] / 2, lane.z]), size)
    return Obstacle({"barrier{}": box}, lane.across(size[0] - 0.3, lane.z + size[2] / 2 + 0.22))


def _perceptual_access(troupe: Troupe, variant: int) -> list[Scene]:
    rng = troupe.rng
    size = rng.uniform((0.1, 0.45, 0.9), (0.2, 0.75, 1.3))

    def sides(clear: tuple[bool, bool]) -> list[Side]:
        pairs = zip(_any_order(rng), troupe.lanes(False, (1.66, 1.66)), strict=True)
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


def sample_trial(rng: Generator, trial_type: str, large: bool) -> dict[str, Scene]:
    """Scenes by folder name. A test video's length is drawn so as to say nothing of its kind."""
    scenario, variant = map(int, trial_type.split("."))
    troupe = Troupe(rng, bool(rng.random() < _BASIC_SHARE), large)
    *shown, expected, surprising = _SCRIPTS[scenario - 1](troupe, variant)
    longer = max(expected.frame_count, surprising.frame_count)
    first, second = (longer + rng.integers(0, 24, 2)).tolist()
    expected, surprising = (
        replace(expected, frame_count=first),
        replace(surprising, frame_count=second),
    )
    scenes = {f"Familiarization_video_{number}": scene for number, scene in enumerate(shown, 1)}
    return scenes | {"expected": expected, "surprising": surprising}
