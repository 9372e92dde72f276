"""The agents and objects of some scenes: their paths, and last their roles."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from derender.fit.body import Body
from derender.fit.model import box_of
from derender.fit.outline import DIAMOND
from derender.geometry.rotation import Array
from derender.reconstruct.furniture import color_of
from derender.reconstruct.layout import Layout
from derender.reconstruct.motions.trajectory import Trajectory
from derender.reconstruct.roles import Course, Signs, signs_of
from derender.reconstruct.shapes import solids
from derender.state.labels import AGENT
from derender.track.color import SAME_COLOR, unlikeness
from derender.track.types import Track
from derender.worlds.codes import label_of
from derender.worlds.generic import World

log = logging.getLogger(__name__)

_ONWARD_SECONDS = 0.5  # For how long a thing that goes out of sight keeps moving.
_TOLD = 99.0  # Log odds.


@dataclass(frozen=True, eq=False)
class Character:
    """A small thing, by which it is known again in other scenes."""

    color: Array
    width: float
    label: int = 0  # 0 until its role is settled.
    name: str | None = None  # The user's.


@dataclass(eq=False)
class _Member:
    """One small thing in one scene."""

    layout: Layout
    track: Track
    trajectory: Trajectory | None
    course: Course
    signs: Signs = field(default_factory=Signs)


def _trajectory(layout: Layout, track: Track) -> Trajectory:
    outlines, mover = layout.outlines[track], layout.movers[track]
    return Trajectory(layout.camera, track, layout.scene.times, outlines, mover, layout.surfaces)


def _members(layout: Layout) -> list[_Member]:
    members, times = [], layout.scene.times
    for track in dict.fromkeys([*layout.movers, *layout.resting]):
        path, sure = np.full((len(times), 3), np.nan), np.ones(len(times), bool)
        trajectory = None if track in layout.resting else _trajectory(layout, track)
        if trajectory:
            values = trajectory.poses[0]
            path[trajectory.start + np.flatnonzero(trajectory.seen)] = trajectory.path[
                trajectory.seen
            ]
            sure[trajectory.start + np.flatnonzero(~trajectory.whole)] = False
        else:
            values = layout.resting[track].figure.model.values[0, 0]
            path[:] = solids.centers_of(values)
        members.append(
            _Member(layout, track, trajectory, Course(path, sure, np.exp(values[solids.WIDTH])))
        )
    walls = [body.rest for body in layout.large if body.track]
    for member in members:
        others = [other.course for other in members if other is not member]
        member.signs = signs_of(member.track, member.course, others, walls, times)
    return members


def _identities(scenes: Sequence[list[_Member]], cast: list[Character]) -> list[list[_Member]]:
    """What has one colour and one size in several scenes is one thing. `cast` gains the new."""
    groups: list[list[_Member]] = [[] for _ in cast]
    for members in scenes:
        costs = np.zeros((len(cast), len(members)))
        for row, known in enumerate(cast):
            for column, member in enumerate(members):
                costs[row, column] = unlikeness(known.color, member.track.color) / SAME_COLOR
                costs[row, column] += abs(np.log(known.width / member.course.width))
        pairs = zip(*linear_sum_assignment(costs.clip(0, 1.2)), strict=True)
        rows = {column: row for row, column in pairs if costs[row, column] < 1.2}
        for column, member in enumerate(members):
            if column in rows:
                groups[rows[column]].append(member)
            else:
                groups.append([member])
                cast.append(Character(member.track.color, member.course.width))
    return groups


def _moving(member: _Member, name: str, label: int, targets: Array) -> Body:
    trajectory = member.trajectory or _trajectory(member.layout, member.track)
    trajectory.settle(label == AGENT, targets)
    poses, times = trajectory.poses, member.layout.scene.times[trajectory.start :]
    last, before = len(poses) - 1, max(len(poses) - 6, 0)
    rate = (trajectory.path[last] - trajectory.path[before]) / max(
        times[last] - times[before], 1e-3
    )
    onward = np.tile(poses[last], (len(times) - len(poses), 1))
    seconds = (times[len(poses) :, None] - times[last]).clip(0, _ONWARD_SECONDS)
    onward[:, solids.FOOT] += seconds * rate * (1, 0, 1) * (label != AGENT)
    boxes = [box_of(frame) for frame in solids.build(np.concatenate([poses, onward]))[:, 0]]
    return Body(
        name,
        label,
        "octahedron" if trajectory.shape == DIAMOND else trajectory.shape,
        color_of(member.track),
        boxes,
        trajectory.start,
        rest=boxes[0],
        sigmas=np.concatenate([trajectory.sigmas, np.full((len(onward), 3), 0.3)]),
        track=member.track,
        supports=trajectory.supports + [None] * len(onward),
        headings=poses[:, solids.YAW] if label == AGENT else None,
        poor=trajectory.poor,
    )


def _estimate(member: _Member, label: int, targets: Array) -> Body:
    layout, track = member.layout, member.track
    name = "agent{}" if label == AGENT else "goal{}"
    if member.trajectory or (label == AGENT and track in layout.movers):
        return _moving(member, name, label, targets)
    resting = layout.resting[track]
    box, sigma, poor = resting.finished(layout.camera)
    shape = resting.figure.model.shape.replace(DIAMOND, "octahedron")
    return Body(
        name,
        label,
        shape,
        color_of(track),
        [box],
        rest=box,
        sigmas=sigma[None],
        track=track,
        supports=[resting.support],
        poor=poor,
    )


def _labels(groups: list[list[_Member]], settled: list[int], world: World) -> list[int]:
    """The user's word on a role comes first, then a label from other videos, then the signs."""
    odds = np.array([np.quantile([member.signs.odds for member in own], 0.75) for own in groups])
    votes = np.array([np.mean([member.track.agent_vote for member in own]) for own in groups])
    told = [next((m.track.role for m in own if m.track.role), "") for own in groups]
    roles = [
        own or ("", "object", "agent")[(n > 0) + (n == AGENT)]
        for own, n in zip(told, settled, strict=True)
    ]
    for row, role in enumerate(roles):
        if role:
            odds[row], votes[row] = (_TOLD, 1) if role == "agent" else (-_TOLD, 0)
    labels = []
    for group, is_agent, own in zip(groups, world.agents_among(odds, votes), odds, strict=True):
        codes = [label_of(member.track.votes, member.track.crop) for member in group]
        labels.append(AGENT if is_agent else int(np.bincount(codes).argmax()))
        log.info(
            "colour %s is %s: log odds %.1f, from %s",
            *(color_of(group[0].track), "an agent" if is_agent else "an object"),
            *(own, group[0].signs),
        )
    return labels


def find_cast(
    layouts: Sequence[Layout], world: World, known: Sequence[Character] = ()
) -> tuple[list[list[Body]], list[Character]]:
    """For each scene, its small things, in the order of the cast; and that cast, `known` first."""
    scenes, cast = [_members(layout) for layout in layouts], list(known)
    groups = {number: own for number, own in enumerate(_identities(scenes, cast)) if own}
    found = _labels(list(groups.values()), [cast[number].label for number in groups], world)
    for number, label in zip(groups, found, strict=True):
        cast[number] = replace(cast[number], label=label)
    numbers = {member: number for number, group in groups.items() for member in group}
    bodies = []
    for members in scenes:
        labels = {m: cast[number].label for m, number in numbers.items() if m in members}
        goals = [np.nanmedian(m.course.path, axis=0) for m in members if labels[m] != AGENT]
        targets = np.reshape(goals, (-1, 3))
        bodies.append(
            [replace(_estimate(m, own, targets), character=numbers[m]) for m, own in labels.items()]
        )
    return bodies, cast
