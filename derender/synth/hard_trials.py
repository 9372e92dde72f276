"""The 13 types, counterbalanced so that no measure of a path or an obstacle gives the answer.

A script is `crossed` in half of its trials. Then what a shortcut would expect is the surprising
video: the shorter, lower or newer path, the goal that cost the longest walk, the bigger obstacle.
Independently of that, the preferred one of two goals is the `farther` in half of the tests.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from derender.geometry import Box
from derender.geometry.structures import LONGEST_WALL
from derender.synth.hurdles import HIGH, LOW, MEDIUM, NONE, build_hurdle, opened, over
from derender.synth.layouts import (
    FARTHEST,
    any_hurdle,
    changed,
    choices,
    moved_away,
    offer,
    revealed,
    screened_lane,
)
from derender.synth.motion import Step
from derender.synth.obstacles import Lane, Obstacle
from derender.synth.scene import Scene
from derender.synth.staging import A, B, Troupe

_NEAR = 1.25  # The nearest that one of two goals can be behind an obstacle.
_CRACK = 0.08  # The height of a doorway that no agent fits through.


def _shortened(lane: Lane, share: float) -> Lane:
    """The agent and the goal, both nearer to the obstacle."""
    start, goal = (
        Step(lane.x + share * (end.x - lane.x), lane.z + share * (end.z - lane.z))
        for end in (lane.start, lane.goal)
    )
    return replace(lane, start=start, goal=goal)


def _level_choices(troupe: Troupe, farther: bool) -> list[Scene]:
    """Like obstacles. A is a little `farther` and its jump a little higher, or else B's are."""
    hurdle = any_hurdle(troupe, "wall", "wall", "fence", "pit")
    hurdle = hurdle.at(int(troupe.rng.integers(NONE, MEDIUM + 1)))
    way = 1 if farther else -1
    hurdles = [hurdle.varied(excess=0.6), hurdle.varied(excess=0.3)][::way]
    return choices(troupe, hurdles, (FARTHEST, FARTHEST - 0.12)[::way])


def _uneven_choices(troupe: Troupe, easier: int, farther: bool) -> list[Scene]:
    """The `easier` goal is `farther`, on an open floor; or nearer, and a hop away."""
    wall = any_hurdle(troupe, "wall").varied(width=0, excess=0.1)
    if farther:
        hurdles, distances = [wall.at(NONE), wall.at(LOW)], [FARTHEST + 0.35, _NEAR]
    else:
        fence = replace(wall, kind="fence").at(HIGH)
        hurdles, distances = [wall.at(LOW), fence], [_NEAR, FARTHEST]
    way = 1 if easier == A else -1
    return choices(troupe, hurdles[::way], distances[::way])


def _test_choices(troupe: Troupe, variant: int, farther: bool) -> list[Scene]:
    return _level_choices(troupe, farther) if variant % 2 else _uneven_choices(troupe, A, farther)


def goal_preferences(troupe: Troupe, variant: int, crossed: bool, farther: bool) -> list[Scene]:
    """Besides choosing A, the agent fetches B when that is alone, from nearer or from farther."""
    rng = troupe.rng
    # A is never worse off in the test than it was when it was chosen.
    chosen = (
        _level_choices(troupe, farther)
        if variant <= 2
        else _uneven_choices(troupe, B, bool(rng.integers(2)))
    )[A]
    lane, wall = troupe.lane(False), any_hurdle(troupe, "wall")
    if crossed:
        alone = offer(troupe, lane, B, wall.at(MEDIUM), True)
    else:
        alone = offer(troupe, _shortened(lane, 0.4), B, wall.at(NONE), True)
    return [*[chosen, alone][:: rng.choice((1, -1))], *_test_choices(troupe, variant, farther)]


def action_efficiency(troupe: Troupe, variant: int, crossed: bool, farther: bool) -> list[Scene]:
    """Crossed, the change leaves the way blocked, and the surprising path ignores that.

    Type 2.5 is the other way about: crossed, the obstacle grows where it does not matter.
    """
    troupe.basic &= variant != 4
    hurdle = any_hurdle(troupe, *("wall",) * 2, *("fence",) * (variant != 4))
    hurdle = hurdle.at(
        {3: HIGH, 4: HIGH, 5: LOW}.get(variant, int(troupe.rng.integers(MEDIUM, HIGH + 1)))
    )
    hurdle, lane = hurdle.varied(width=0.4 + 0.3 * hurdle.variety.width), troupe.lane(False)
    first, tag = build_hurdle(lane, hurdle), "wall"
    surprising = [] if crossed else first.route
    if variant == 1:  # Of two walls, one is taken away.
        idle = moved_away(lane, build_hurdle(lane, hurdle.at(LOW)))
        second = first if crossed else idle
        first = replace(first, pieces=first.pieces | {"barrier_2": idle.pieces["barrier{}"]})
    elif variant == 2 and crossed:
        second = build_hurdle(replace(lane, x=lane.x + troupe.rng.choice((0.2, -0.2))), hurdle)
    elif variant == 2:
        second = moved_away(lane, first)
    elif variant == 3:
        lowered = build_hurdle(lane, hurdle.at(LOW))
        second = build_hurdle(lane, hurdle.varied(width=0)) if crossed else lowered
        surprising = lowered.route if crossed else first.route
    elif variant == 4:  # Crossed, the doorway is too low.
        (wall,), tag = first.pieces.values(), "door"
        second = opened(lane, wall, hurdle.at(HIGH, tag), _CRACK if crossed else None)
        if crossed:
            surprising, second.route = second.route, first.route
    else:
        raised = build_hurdle(lane, hurdle.at(HIGH))
        second = build_hurdle(lane, hurdle.varied(width=0.9)) if crossed else raised
        surprising = raised.route if crossed else first.route
    return changed(troupe, lane, (first, second), ("wall", tag), surprising)


def unobserved_constraints(
    troupe: Troupe, variant: int, crossed: bool, farther: bool
) -> list[Scene]:
    """What fails to explain the jump is beside the way, or has a doorway. Crossed, it is bigger."""
    troupe.basic &= variant != 2
    lane = screened_lane(troupe)
    hurdle = any_hurdle(troupe, "wall").at(MEDIUM).varied(width=0.4, length=0.5, run_up=1)
    needed = build_hurdle(lane, hurdle)
    (wall,) = needed.pieces.values()
    height, growth = wall.size[1], 1.15 if crossed else 0.85
    needed.route = over(lane, Box(wall.center, wall.size * (1, 1.2, 1)), hurdle.variety)
    if variant == 1:
        size = (0.55, growth * height, 0.8) if crossed else (0.2, growth * height, 0.5)
        beside = lane.x, size[1] / 2, lane.z - 0.4 - size[2] / 2
        needless = Obstacle({"barrier{}": Box(np.array(beside), np.array(size))})
    else:
        scales = growth**2, growth, 1.1 if crossed else 1
        other = Box(wall.center * (1, growth, 1), wall.size * scales)
        needless = opened(lane, other, hurdle.at(MEDIUM, "door"))
    return revealed(troupe, lane, needed, needless, "door" if variant == 2 else "wall")


def cost_reward(troupe: Troupe, variant: int, crossed: bool, farther: bool) -> list[Scene]:
    """Crossed, the easy way that the agent takes to B is longer than the hard one to A."""
    hurdle = any_hurdle(troupe, "wall", "wall", "pit")
    if hurdle.kind == "wall":
        hurdle = hurdle.varied(width=0, excess=0.1, run_up=0)
    long = troupe.lane(hurdle.kind == "pit", LONGEST_WALL)
    short = _shortened(long, 0.8 if hurdle.kind == "pit" else 0.6)
    hard, easy = (short, long) if crossed else (long, short)
    offers = (
        (hard, A, MEDIUM, True),
        (long if hurdle.kind == "pit" else hard, A, HIGH, False),
        (easy, B, NONE, True),
        (hard, B, MEDIUM, False),
    )
    shown = [
        offer(troupe, lane, goal, hurdle.at(level), taken)
        for lane, goal, level, taken in (offers[number] for number in troupe.rng.permutation(4))
    ]
    return shown + _test_choices(troupe, variant, farther)


SCRIPTS = goal_preferences, action_efficiency, unobserved_constraints, cost_reward
