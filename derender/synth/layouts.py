"""The arrangements that the scripts of trials share: a choice of goals, a change, a reveal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derender.geometry.box import first_hit
from derender.geometry.rigs import BACK_WALL_Z
from derender.state import labels
from derender.synth.hurdles import NONE, Hurdle, Variety, build_hurdle
from derender.synth.motion import Step
from derender.synth.obstacles import Lane, Obstacle, out_of_the_way
from derender.synth.props import occluder_for
from derender.synth.scene import Body, Scene
from derender.synth.stage import Stage
from derender.synth.staging import A, B, Side, Troupe

FARTHEST = 1.66  # From the agent to one of two goals, along x.


def any_hurdle(troupe: Troupe, *kinds: str) -> Hurdle:
    allowed = [kind for kind in kinds if not troupe.basic or kind in ("wall", "fence", "distance")]
    return Hurdle(str(troupe.rng.choice(allowed)), NONE, Variety.drawn(troupe.rng))


def any_order(troupe: Troupe) -> list[int]:
    return troupe.rng.permutation(2).tolist()


def choices(troupe: Troupe, hurdles: Sequence[Hurdle], distances: Sequence[float]) -> list[Scene]:
    """Goals A and B, on either side and behind their hurdles: the agent going to each."""
    order, pit = any_order(troupe), any(hurdle.kind == "pit" for hurdle in hurdles)
    aside = troupe.rng.choice((0, 0, 0.3, 0.55))
    lanes = troupe.lanes(pit, [distances[goal] for goal in order], aside)
    sides = [
        Side(goal, lane, build_hurdle(lane, hurdles[goal]))
        for goal, lane in zip(order, lanes, strict=True)
    ]
    tags = [hurdle.tag for hurdle in hurdles if hurdle.level] or [hurdles[0].tag]
    tag = next((tag for tag in tags if tag not in ("wall", "none")), tags[0])
    return [troupe.stage("two_goals", sides, goal, tag) for goal in (A, B)]


def offer(troupe: Troupe, lane: Lane, goal: int, hurdle: Hurdle, taken: bool) -> Scene:
    """One goal behind a hurdle. The agent goes to it, or stays."""
    side = Side(goal, lane, build_hurdle(lane, hurdle))
    return troupe.stage("one_goal", [side], goal if taken else None, hurdle.tag)


def changed(
    troupe: Troupe,
    lane: Lane,
    obstacles: tuple[Obstacle, Obstacle],
    tags: tuple[str, str],
    surprising: list[Step],
) -> list[Scene]:
    """The way past one obstacle; then past another, and by the route `surprising` instead."""
    return [
        troupe.stage("one_goal", [Side(A, lane, obstacles[k])], A, tags[k], route=route)
        for k, route in ((0, None), (1, None), (1, surprising))
    ]


def moved_away(lane: Lane, obstacle: Obstacle) -> Obstacle:
    """The same wall or pit, past the end of the lane."""
    if obstacle.gap:
        return Obstacle(gap=out_of_the_way(obstacle.gap))
    thickest = max(box.size[0] for box in obstacle.pieces.values())
    shift = min(lane.start.x, lane.goal.x) - 0.35 - thickest / 2 - lane.x, 0, 0
    return Obstacle({name: box.moved(shift) for name, box in obstacle.pieces.items()})


def moved_aside(lane: Lane, obstacle: Obstacle) -> Obstacle:
    """The same fence, slid along its length until the straight way is clear."""
    ((name, box),) = obstacle.pieces.items()
    away = np.sign(lane.z - obstacle.route[0].z)
    z = lane.z + away * (box.size[2] / 2 + 0.35)
    if z - box.size[2] / 2 < BACK_WALL_Z:
        return moved_away(lane, obstacle)
    return Obstacle({name: box.moved((0, 0, z - box.center[2]))})


def ends_show(scene: Scene) -> bool:
    """Whether the agent starts and ends clear of any occluder."""
    boards = [body.last for body in scene.bodies if body.label == labels.OCCLUDER]
    poses, eye = scene.bodies[0].poses, scene.camera.position
    ends = np.array([pose.center for pose in (poses[0], poses[-1]) if pose])
    return bool((first_hit(boards, eye, ends - eye) > 1).all())


def screened_lane(troupe: Troupe) -> Lane:
    return replace(troupe.lane(False, 2.4), wall_z=None)


def revealed(
    troupe: Troupe, lane: Lane, needed: Obstacle, needless: Obstacle, tag: str
) -> list[Scene]:
    """The way past `needed`, three times, behind an occluder that falls in the last two."""
    # Nothing is ever seen behind the occluder in the familiarization, so nothing is put there.
    behind = (Obstacle(), "wall"), (needed, "wall"), (needless, tag)
    scenes = [
        troupe.stage("occluder", [Side(A, lane, obstacle)], A, own, False, needed.route)
        for obstacle, own in behind
    ]
    boxes = [*needed.pieces.values(), *needless.pieces.values()]
    camera, falling = scenes[0].camera, int(troupe.rng.integers(22, 36))
    board = occluder_for(camera, np.concatenate([box.corners for box in boxes]))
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
