"""Trials in which the scene changes, numbered 6.1 to 6.5. Each design writes a script.

In every other trial of a type the pair is crossed: what was surprising is now expected.
"""

from __future__ import annotations

from functools import partial

from numpy.random import Generator

from derender.synth.casting import Data, Design, any_agent, at, move, script, two_objects

_HEIGHT, _AWAY = 2.3, 3.0
#: Pairs of colours that have one label.
_ONE_LABEL = (((255, 40, 0), (255, 150, 0)), ((40, 170, 20), (150, 255, 60)))


def _walk(speed: float, *targets: object) -> list[Data]:
    return [{"walk_to": target, "speed": speed} for target in targets]


def _pair(first: list[Data], second: list[Data], crossed: bool, **shared: object) -> Data:
    expected, surprising = (second, first) if crossed else (first, second)
    return {
        "expected": {"steps": expected, **shared},
        "surprising": {"steps": surprising, **shared},
    }


def _moving_goal(rng: Generator, number: int) -> Data:
    """As the agent sets out, a thing rolls away. It follows, or keeps on to where its goal was.

    Crossed, what rolls away is another thing that was beside its goal.
    """
    crossed, way, side = number % 2 == 1, rng.choice((1, -1)), rng.choice((1, -1))
    goal, other = two_objects(rng)
    near, far = rng.uniform(0.1, 0.4), rng.uniform(0.8, 1.1)
    old_x, new_x = (near, far) if number % 4 < 2 else (far, near)
    start, speed = at(-1.2 * way), rng.uniform(0.6, 0.8)
    place, beside = at(way * old_x, 0.6 * side), at(way * old_x, 0.2 * side)
    first, second = (place, beside) if crossed else (beside, place)
    things = {"agent": any_agent(rng) | {"at": start}}
    things |= {"goal_1": goal | {"at": first}, "goal_2": other | {"at": second}}
    mover = "goal_2" if crossed else "goal_1"
    rolls = move(mover, things[mover], at(way * new_x, -0.7 * side), 1.0)
    setting_out = [a + 0.3 * (b - a) for a, b in zip(start, first, strict=True)]
    opening: list[Data] = [
        {"look_at": "goal_1"},
        {"together": [rolls, _walk(speed / 2, setting_out)]},
    ]
    follows = _walk(speed, mover)
    keeps_on = _walk(speed, "goal_1" if crossed else [first[0] - 0.2 * way, first[1]])
    places = rng.permutation([at(way * 0.6, 0.55), at(way * 0.6, -0.55)]).tolist()
    shown = {
        "things": {f"goal_{k}": {"at": place} for k, place in enumerate(places, 1)},
        "steps": [{"look_at": "goal_2"}, {"look_at": "goal_1"}, *_walk(speed, "goal_1")],
    }
    pair = _pair(opening + follows, opening + keeps_on, crossed)
    return script(rng, _HEIGHT, _AWAY, things, familiarization=[shown], **pair)


def _belief(rng: Generator, number: int, seen: bool) -> Data:
    """The goal goes from one side of a wall to the other, before or after a blind drops in front
    of the agent. The agent then goes round the blind to one side."""
    way, speed = (1, -1)[number % 2], rng.uniform(0.7, 0.9)
    goal, reach = two_objects(rng)[0], dict(zip((1, -1), rng.uniform(0.6, 0.9, 2), strict=True))
    things = {
        "agent": any_agent(rng) | {"at": at(rng.uniform(-0.1, 0.1), -1.2)},
        "goal": goal | {"at": at(way * reach[way], 0.3)},
        "barrier_1": {"kind": "wall", "size": [1.2, 0.32, 0.08], "at": at(0, -0.5)},
        "barrier_2": {"kind": "wall", "size": [0.08, 0.32, 0.8], "at": at(0, 0.15), "color": "tan"},
    }

    def visit(side: int) -> list[Data]:
        corners = at(side * 0.78, -0.7), at(side * 0.8, -0.35), at(side * reach[side], 0.08)
        return _walk(speed, *corners)

    places = at(way * 0.3, 0.8), at(-way * 0.3, 0.8), at(-way * reach[-way], 0.3)
    crosses = [move("goal", goal, place, 1.2) for place in places]
    look, drop = {"look_at": "goal"}, {"drop_in": "barrier_1"}
    opening = [look, *crosses, drop] if seen else [look, drop, *crosses]
    first = way * (1, -1)[number // 2 % 2]
    shown = {
        "things": {"goal": {"at": at(first * reach[first], 0.3)}},
        "steps": [look, drop, *visit(first)],
    }
    pair = _pair(opening + visit(way), opening + visit(-way), seen)
    return script(rng, _HEIGHT, _AWAY, things, familiarization=[shown], **pair)


def _moving_wall(rng: Generator, number: int) -> Data:
    """While the agent heads for one end of a wall, the wall slides. It goes on round that end if
    that is still the short way, and otherwise turns to the other."""
    crossed, way, side = number % 2 == 1, rng.choice((1, -1)), rng.choice((1, -1))
    speed, half, x = rng.uniform(0.6, 0.8), 0.6, way * rng.uniform(0.1, 0.3)
    things = {
        "agent": any_agent(rng) | {"at": at(-1.3 * way)},
        "goal": two_objects(rng)[0] | {"at": at(1.2 * way)},
        "barrier": {"kind": "wall", "size": [0.08, 0.45, 2 * half], "at": at(x, -0.2 * side)},
    }

    def around(middle: float, end: int) -> list[Data]:
        z = middle + end * (half + 0.17)
        return _walk(speed, at(x - 0.18 * way, z), at(x + 0.18 * way, z), "goal")

    middle = side * rng.uniform(0.38, 0.48) * (-1 if crossed else 1)
    slides = {"slide": "barrier", "to": at(x, middle), "speed": 1.0}
    opening: list[Data] = [
        {"look_at": "goal"},
        {"together": [slides, _walk(speed / 2, at(-way, 0.12 * side))]},
    ]
    first = side * (1, -1)[number // 2 % 2]
    shown = {
        "things": {"barrier": {"at": at(x, -0.2 * first)}},
        "steps": [{"look_at": "goal"}, *around(-0.2 * first, first)],
    }
    pair = _pair(opening + around(middle, -side), opening + around(middle, side), crossed)
    return script(rng, _HEIGHT, _AWAY, things, familiarization=[shown], **pair)


def _like_goals(rng: Generator, number: int) -> Data:
    """Woodward's design with two goals of one label. In half, they swap places.

    In half, the agent has also gone farther for the other goal, when there was no choice.
    """
    colors = rng.permutation(_ONE_LABEL[rng.integers(len(_ONE_LABEL))]).tolist()
    goals = [own | {"color": color} for own, color in zip(two_objects(rng), colors, strict=True)]
    way, speed = rng.choice((1, -1)), rng.uniform(0.6, 0.8)

    def placed(side: int, farther: int) -> Data:
        xs = sorted(rng.uniform(0.7, 1.1, 2))[::farther]
        return {"goal_1": {"at": at(side * xs[0], 0.4)}, "goal_2": {"at": at(-side * xs[1], 0.4)}}

    def choose(name: str) -> list[Data]:
        return [{"look_at": "goal_1"}, {"look_at": "goal_2"}, *_walk(speed, name)]

    things = {"agent": any_agent(rng) | {"at": at(0, -0.6)}, "goal_1": goals[0], "goal_2": goals[1]}
    shown = [{"things": placed(way, -1), "steps": choose("goal_1")}]
    if number // 4 % 2:
        alone = {"goal_1": None, "goal_2": {"at": at(-1.25 * way, 0.7)}}
        shown.insert(
            0, {"things": alone, "steps": [{"look_at": "goal_2"}, *_walk(speed, "goal_2")]}
        )
    tested = placed(way * (1, -1)[number % 2], (1, -1)[number // 2 % 2])
    pair = _pair(choose("goal_1"), choose("goal_2"), False, things=tested)
    return script(rng, _HEIGHT, _AWAY, things, familiarization=shown, **pair)


DESIGNS: dict[str, Design] = {
    "6.1": _moving_goal,
    "6.2": partial(_belief, seen=True),
    "6.3": partial(_belief, seen=False),
    "6.4": _moving_wall,
    "6.5": _like_goals,
}
