"""AGENT's 13 types scripted a second time, with none of the generator's scripts or motion.

No model is trained on these. Places and sizes are AGENT's, but the agent has other habits: it
walks faster, rounds its corners, leaps from farther back, and may jump what it could walk round.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from derender import Box, Entity, FrameState, VideoState
from derender.geometry.rigs import PIT_GROUND, RIGS
from derender.geometry.structures import door_boxes, pit_box, pit_slabs, slope_box
from derender.state import VideoInfo
from derender.synth.props import occluder_for

TYPES = [f"{s}.{v}" for s, count in enumerate((4, 5, 2, 2), 1) for v in range(1, count + 1)]
_LANES = -2.795, -2.466, -1.917
_FPS, _HALF = 35, 0.1


@dataclass
class Way:
    """A goal, what stands before it, and the stops (x, y, z, height of a jump) on the way."""

    goal: tuple[float, float, float]
    boxes: list[Box] = field(default_factory=list)
    stops: list[tuple[float, float, float, float]] = field(default_factory=list)
    gap: tuple[float, float] | None = None


class Script:
    def __init__(self, rng: np.random.Generator, two_goals: bool, pit: bool) -> None:
        self.rng, self.two_goals, self.ground = rng, two_goals, PIT_GROUND * pit
        self.start = (0, -4.342 if pit else -3.806) if two_goals else (1.08, rng.choice(_LANES))
        aside = rng.choice((0, 0, 0.5, -0.5))
        self.goal_z = self.start[1] + aside if two_goals else rng.choice(_LANES)
        self.thickness = rng.uniform(0.1, 0.3 if two_goals else 0.5)
        self.run_up, self.excess = rng.uniform(0.2, 0.45), rng.uniform(0.1, 0.45)

    def way(self, kind: str, level: int, side: int = -1) -> Way:
        """Level 0 is a free way, and 3 the hardest."""
        rng, y, z0 = self.rng, self.ground, self.start[1]
        x, end = (0.83 * side, 1.66 * side) if self.two_goals else (-0.12, -1.32)
        z, goal = (z0 + self.goal_z) / 2, (end, y, self.goal_z)
        amount, half = (0, 0.2, 0.5, 0.8)[level], self.thickness / 2
        if kind == "distance":
            return Way((side * (0.7 + 0.32 * level), y, self.goal_z))
        if not level:
            return Way(goal)

        def leap(reach: float, height: float) -> list:
            return [(x - side * reach, y, z, 0), (x + side * reach, y, z, height)]

        def walk(at: float, reach: float) -> list:
            return [(x - side * reach, y, at, 0), (x + side * reach, y, at, 0)]

        if kind in ("pit", "bridge"):
            half = (0.05 + 0.1 * level) if self.two_goals else (0.15, 0.4, 0.65)[level - 1]
            gap = x - half, x + half
            if kind == "pit":
                return Way(goal, [], leap(half + 0.2, half + self.excess), gap)
            at = z + rng.uniform(-0.3, 0.3)
            return Way(goal, [pit_box(gap, y, (at - 0.3, at + 0.3))], walk(at, half + 0.2), gap)
        if kind in ("platform", "ramp"):
            x = 2.018 * side if self.two_goals else end
            z, edge = self.goal_z, x - side * 0.35
            top = Box.between((x - 0.35, 0, z - 0.35), (x + 0.35, amount, z + 0.35))
            if kind == "platform":
                jump = (edge + side * 0.1, amount, z, amount / 2 + 0.1 + self.excess)
                return Way((x, amount, z), [top], [(edge - side * 0.6, 0, z, 0), jump])
            run = np.sqrt(1 - amount**2)
            heading, down = (
                (90, (0, 0, 1)) if self.excess > 0.35 else (90 - 90 * side, (-side, 0, 0))
            )
            summit = np.array([x, amount, z]) + 0.35 * np.array(down)
            slope = slope_box(summit, run, amount, 0.7, heading, 0.05)
            foot, last = (summit + far * np.array(down) for far in (run + 0.05, 0.05))
            stops = [(edge - side * 0.2, 0, foot[2], 0)] * bool(heading == 90)
            stops += [(foot[0], 0, foot[2], 0), (*last, 0)]
            return Way((x, amount, z), [top, slope], stops)
        if kind == "fence":
            end = 1 if self.run_up < 0.35 or self.two_goals else -1
            zs = sorted((z + end * amount, z - end * 1.1))
            box = Box.between((x - half, 0, zs[0]), (x + half, 0.3 + self.excess, zs[1]))
            return Way(goal, [box], walk(z + end * (amount + 0.33), half + 0.25))
        depth = rng.uniform(1.2, 3) if self.two_goals else rng.choice((1.6, 2.5, 4))
        box = Box(np.array([x, amount / 2, z]), np.array([2 * half, amount, depth]))
        if kind == "door":
            at = z + rng.uniform(-0.2, 0.2)
            return Way(goal, door_boxes(box, (at - 0.35, at + 0.35), 0.7 * amount), walk(at, 0.4))
        reach = half + self.run_up + 0.1
        return Way(goal, [box], leap(reach, amount / (1 - (half / reach + 0.1) ** 2) + self.excess))

    def _path(self, way: Way) -> np.ndarray:
        points, pace = [np.array([self.start[0], self.ground, self.start[1]])] * 12, 0.025
        for *place, height in [*way.stops, (*way.goal, 0)]:
            span = np.subtract(place, points[-1])
            frames = _FPS * np.sqrt(8 * height / 9.81) or np.linalg.norm(span) / pace
            t = np.linspace(0, 1, int(frames) + 2)[1:, None]
            points += list(points[-1] + t * span + 4 * height * t * (1 - t) * (0, 1, 0))
        path = np.array(points)
        path[:, 2] = gaussian_filter1d(path[:, 2], 5, mode="nearest")
        return path[np.linalg.norm(path - way.goal, axis=1) > 2 * _HALF]

    def film(self, ways: dict[int, Way], chosen: int | None, screen: Box | None = None, falls=True):
        """`ways` are by their goals' labels. A screen that `falls` is gone from the last frame."""

        def thing(name: str, label: int, feet: np.ndarray) -> Entity:
            box = Box(np.add(feet, (0, _HALF, 0)), np.full(3, 2 * _HALF))
            return Entity.from_box(name, label, box, True)

        path = self._path(ways[chosen or next(iter(ways))])
        boxes = [box for way in ways.values() for box in way.boxes]
        if self.ground:
            boxes += pit_slabs([w.gap for w in ways.values() if w.gap], self.ground, self.two_goals)
        still = [thing(f"goal_{label}", label, way.goal) for label, way in ways.items()]
        still += [Entity.from_box(f"box_{n}", 10, box, True) for n, box in enumerate(boxes)]
        board = [Entity.from_box("screen", 11, screen, True)] if screen else []
        agents = [thing("agent", 9, feet) for feet in (path if chosen else path[:10])]
        rows = [[agent, *still, *board] for agent in agents] + [[agents[-1], *still]] * falls
        name = "occluder" if screen else "two_goals" if self.two_goals else "one_goal"
        size = (rig := RIGS[name + "_pit" * bool(self.ground)]).sizes[0]
        return VideoState(
            video=VideoInfo(source="video", width=size[0], height=size[1], fps=_FPS),
            camera=rig.camera(size),
            frames=[FrameState(index=i, time=i / _FPS, entities=e) for i, e in enumerate(rows)],
        )


def _choice(rng: np.random.Generator, labels: list[int], easier: int | None) -> list[VideoState]:
    """Going to each of two goals. One is `easier`, or they are alike."""
    kind = rng.choice(["distance", "wall", "wall", "fence", "platform", "ramp", "pit"])
    script, sides = Script(rng, True, kind == "pit"), rng.permutation([1, -1])
    low, high = sorted(rng.choice(4, 2, replace=False))
    hurdles = [(kind, high if rng.random() < 0.5 else low)] * 2
    if easier is not None:
        hurdles = [(kind, high)] * 2
        opening = "bridge" if kind == "pit" else "door", max(high, 2)
        others = [(kind, low)] + [opening] * bool(kind != "distance")
        others += [("wall", 1), ("ramp", 1)] * bool(
            high > 1 and kind in ("platform", "ramp", "wall")
        )
        hurdles[easier] = others[rng.integers(len(others))]
    ways = {k: script.way(*own, side) for k, own, side in zip(labels, hurdles, sides, strict=True)}
    return [script.film(ways, label) for label in labels]


def _preference(rng: np.random.Generator, variant: int, labels: list[int]) -> list[VideoState]:
    shown = _choice(rng, labels, None if variant <= 2 else 1)[0]
    return [shown, *_choice(rng, labels, None if variant % 2 else 0)]


def _efficiency(rng: np.random.Generator, variant: int, labels: list[int]) -> list[VideoState]:
    kind = rng.choice(["wall", "wall", "fence", "pit"][: 4 - (variant == 5)])
    script = Script(rng, False, kind == "pit")
    first = script.way(kind, 1 if variant == 5 else rng.integers(1 + (variant > 2), 4))
    second = Way(first.goal)
    if variant == 2:
        gap = first.gap and tuple(np.subtract(first.gap, 1.36 + np.ptp(first.gap)))
        second = Way(first.goal, [box.moved((-1.8, 0, 0)) for box in first.boxes], [], gap)
    elif variant > 2:
        opening = "bridge" if kind == "pit" else "door"
        second = script.way(*{3: (kind, 1), 4: (opening, 2), 5: (kind, 3)}[variant])
    old = [] if variant == 5 and rng.random() < 0.5 else first.stops
    return [
        script.film({labels[0]: w}, labels[0]) for w in (first, second, replace(second, stops=old))
    ]


def _unobserved(rng: np.random.Generator, variant: int, labels: list[int]) -> list[VideoState]:
    kind, script = rng.choice(["wall", "wall", "fence"]), Script(rng, False, False)
    script.start, script.goal_z = (1.08, _LANES[1]), _LANES[1]
    needed = script.way(kind, rng.integers(2, 4))
    other = script.way(*((kind, 0) if variant == 1 else [(kind, 1), ("door", 3)][rng.integers(2)]))
    rig = RIGS["occluder"]
    middle = needed.boxes[0].corners.clip((-9, 0, _LANES[1] - 0.7), (9, 9, _LANES[1] + 0.7))
    screen = occluder_for(rig.camera(rig.sizes[0]), middle)
    return [
        script.film({labels[0]: replace(needed, boxes=boxes)}, labels[0], screen, falls)
        for boxes, falls in (
            (needed.boxes[: rng.integers(2)], False),
            (needed.boxes, True),
            (other.boxes, True),
        )
    ]


def _trade_off(rng: np.random.Generator, variant: int, labels: list[int]) -> list[VideoState]:
    kind, (a, b) = rng.choice(["wall", "wall", "platform", "ramp", "pit"]), labels
    script, offers = Script(rng, False, kind == "pit"), [(a, 2, a), (a, 3, 0), (b, 1, b), (b, 2, 0)]
    shown = [
        script.film({label: script.way(kind, level)}, chosen)
        for label, level, chosen in rng.permutation(offers).tolist()
    ]
    return shown + _choice(rng, labels, None if variant == 1 else 0)


def other_trial(seed: int, index: int) -> tuple[str, list[VideoState]]:
    """Its type; and its familiarization videos, the expected one and the surprising one."""
    rng, name = np.random.default_rng([seed, index]), TYPES[index % len(TYPES)]
    labels = rng.permutation([rng.integers(1, 5), rng.integers(5, 9)]).tolist()
    script = (_preference, _efficiency, _unobserved, _trade_off)[int(name[0]) - 1]
    return name, script(rng, int(name[2]), labels)


def write_other_trials(root: Path, seed: int, count: int) -> None:
    for index in range(count):
        name, states = other_trial(seed, index)
        clips = [f"Familiarization_video_{n}" for n in range(1, len(states) - 1)]
        for clip, state in zip([*clips, "expected", "surprising"], states, strict=True):
            state.save(root / f"type_{name}/test_set/Trial_{index}/{clip}/state_info.json")
