"""Roles, which are settled last, and which agents and objects of several scenes are the same."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from derender.fit.body import Body
from derender.geometry.rotation import Array
from derender.reconstruct.agency import agent_odds
from derender.reconstruct.bodies import as_obstacle
from derender.reconstruct.hypothesis import Hypothesis
from derender.reconstruct.loop import SceneFit
from derender.reconstruct.roles import Course, courses_of, obstacle_odds_in
from derender.reconstruct.shapes.poses import YAW
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER
from derender.track.color import SAME_COLOR, unlikeness
from derender.worlds.codes import label_of
from derender.worlds.generic import World

log = logging.getLogger(__name__)

_TOLD = 99.0  # Log odds.
_TOLD_LABELS = {"obstacle": OBSTACLE, "screen": OCCLUDER}
_OBSTACLE_NAMES = {OBSTACLE: "barrier{}", OCCLUDER: "occluder{}"}
_ANOTHER = 1.6  # A difference of colour, size and role, past which two things are not one.
_OTHER_ROLE = 2.2  # The difference between a certain agent and a certain object.


@dataclass(frozen=True, eq=False)
class Identity:
    """An agent or an object, by which it is known again in other scenes."""

    color: Array
    width: float
    #: From -1 to 1: how plainly a scene has shown it to be an object, or an agent.
    agency: float
    label: int = 0  # 0 until its role is settled.
    name: str | None = None  # The user's.


@dataclass(frozen=True, eq=False)
class _Member:
    """One agent or object in one scene."""

    fit: SceneFit
    hypothesis: Hypothesis
    course: Course
    agent_odds: float
    obstacle_odds: float


def _members(fit: SceneFit, odds: dict[Hypothesis, float]) -> list[_Member]:
    """`odds` are those of each hypothesis for being an obstacle."""
    things = [each for each in odds if odds[each] <= 0]
    courses, obstacles = courses_of(things), courses_of(each for each in odds if odds[each] > 0)
    found = agent_odds(courses, obstacles, fit.proposer.camera.pinhole, fit.proposer.scene.times)
    return [
        _Member(fit, hypothesis, course, own, odds[hypothesis])
        for hypothesis, course, own in zip(things, courses, found, strict=True)
    ]


def _obstacles(fit: SceneFit, obstacle_odds: dict[Hypothesis, float]) -> list[Body]:
    bodies = []
    for hypothesis, odds in obstacle_odds.items():
        if odds > 0:
            for body in hypothesis.bodies:
                if not hypothesis.structures:
                    name, label = as_obstacle(hypothesis.track, body.rest)
                    body = replace(body, name=name, label=label)
                if (label := _TOLD_LABELS.get(hypothesis.track.role, body.label)) != body.label:
                    body = replace(body, name=_OBSTACLE_NAMES[label], label=label)
                bodies.append(replace(body, role_odds=odds, headings=None))
    return bodies + fit.ground


def _as_identities(members: Sequence[_Member]) -> list[Identity]:
    """An agent may sit a scene out, so a thing is plainly an object only beside another agent."""
    chances = scipy.special.expit([member.agent_odds for member in members])
    return [
        Identity(member.course.color, member.course.width, chance - (1 - chance) * chances.max())
        for member, chance in zip(members, chances, strict=True)
    ]


def _difference(known: Identity, new: Identity) -> float:
    looks = unlikeness(known.color, new.color) / SAME_COLOR + abs(np.log(known.width / new.width))
    return float(looks + _OTHER_ROLE * max(-known.agency * new.agency, 0))


def _identities(scenes: Sequence[list[_Member]], cast: list[Identity]) -> list[list[_Member]]:
    """Group the members by Hungarian matching against `cast`, which gains those that are new.

    What has one colour and one size in several scenes is one thing, unless its roles conflict.
    """
    groups: list[list[_Member]] = [[] for _ in cast]
    for members in scenes:
        new = _as_identities(members)
        costs = np.reshape([_difference(a, b) for a in cast for b in new], (len(cast), len(new)))
        pairs = zip(*scipy.optimize.linear_sum_assignment(costs.clip(0, _ANOTHER)), strict=True)
        rows = {column: row for row, column in pairs if costs[row, column] < _ANOTHER}
        for column, member in enumerate(members):
            if (row := rows.get(column)) is None:
                groups.append([member])
                cast.append(new[column])
            else:
                groups[row].append(member)
                plainest = max(cast[row].agency, new[column].agency, key=abs)
                color = np.mean([each.course.color for each in groups[row]], axis=0)
                cast[row] = replace(cast[row], color=color, agency=plainest)
    return groups


def _body(member: _Member, label: int, goals: Array) -> Body:
    """An agent gets a heading, even if it never moves. It may look at `goals` (n, 3)."""
    hypothesis, proposer = member.hypothesis, member.fit.proposer
    is_held = hypothesis.track in member.fit.held
    if label == AGENT and not (hypothesis.trajectory or hypothesis.track.cutout or is_held):
        others = member.fit.others(track := hypothesis.track)
        if mover := proposer.movers([track], others).get(track):
            hypothesis = proposer.upright(track, mover, others)
    if hypothesis.mover:
        hypothesis = proposer.headed(hypothesis, goals if label == AGENT else None)
    body = replace(
        hypothesis.bodies[0], name="agent{}" if label == AGENT else "goal{}", label=label
    )
    if label == AGENT and hypothesis.trajectory:
        return replace(body, headings=hypothesis.trajectory.poses[:, YAW])
    return replace(body, transparent=None)


def _roles(
    groups: list[list[_Member]], settled: list[int], world: World
) -> list[tuple[int, float]]:
    """Each one's label, and the log odds by which that beats the next likeliest role.

    The user's word comes first, then a label that is `settled` already, then the classifier.
    """
    tracks = [[member.hypothesis.track for member in group] for group in groups]
    odds = np.array(
        [np.quantile([member.agent_odds for member in group], 0.75) for group in groups]
    )
    votes = np.array([np.mean([track.agent_vote for track in each]) for each in tracks])
    for row, (each, label) in enumerate(zip(tracks, settled, strict=True)):
        told = next((track.role for track in each if track.role), "")
        if told or label:
            is_agent = told == "agent" if told else label == AGENT
            odds[row], votes[row] = (_TOLD, 1) if is_agent else (-_TOLD, 0)
    roles = []
    for row, is_agent in enumerate(world.agents_among(odds, votes)):
        codes = [label_of(track.votes, track.crop) for track in tracks[row]]
        sureness = min(abs(odds[row]), *(-each.obstacle_odds for each in groups[row]))
        sureness = _TOLD if any(track.role for track in tracks[row]) else sureness
        roles.append((AGENT if is_agent else int(np.bincount(codes).argmax()), sureness))
        log.info(
            "colour %s is %s: log odds %.1f",
            *(groups[row][0].hypothesis.bodies[0].color, "an agent" if is_agent else "an object"),
            odds[row],
        )
    return roles


def _obstacle_odds(fit: SceneFit, unhinted: Mapping[object, Body]) -> dict[Hypothesis, float]:
    odds = obstacle_odds_in(fit.hypotheses.values())
    for each in odds:
        if np.isfinite(odds[each]) and (body := unhinted.get(each.track.origin)):
            odds[each] = body.role_odds if body.label >= OBSTACLE else -body.role_odds
    return odds


def _unhinted_label(group: Sequence[_Member], unhinted: Mapping[object, Body]) -> int:
    bodies = (unhinted.get(member.hypothesis.track.origin) for member in group)
    return next((body.label for body in bodies if body and body.label <= AGENT), 0)


def find_cast(
    fits: Sequence[SceneFit],
    world: World,
    known: Sequence[Identity],
    unhinted: Mapping[object, Body],
) -> tuple[list[list[Body]], list[Identity]]:
    """For each scene, its bodies, with the cast's in order; and that cast, `known` first.

    `unhinted` has bodies by their track's origin. They keep their roles unless a hint gives one.
    """
    obstacle_odds = {fit: _obstacle_odds(fit, unhinted) for fit in fits}
    scenes, cast = [_members(fit, obstacle_odds[fit]) for fit in fits], list(known)
    groups = {number: group for number, group in enumerate(_identities(scenes, cast)) if group}
    settled = [cast[n].label or _unhinted_label(group, unhinted) for n, group in groups.items()]
    found = _roles(list(groups.values()), settled, world)
    roles: dict[_Member, tuple[int, int, float]] = {}
    for (number, group), (label, odds) in zip(groups.items(), found, strict=True):
        cast[number] = replace(cast[number], label=label)
        roles |= dict.fromkeys(group, (number, label, odds))
    bodies = []
    for fit, members in zip(fits, scenes, strict=True):
        places = [each.course.place for each in members if roles[each][1] != AGENT]
        cast_bodies = [
            replace(
                _body(member, label, np.reshape(places, (-1, 3))), identity=number, role_odds=odds
            )
            for member, (number, label, odds) in roles.items()
            if member in members
        ]
        bodies.append(cast_bodies + _obstacles(fit, obstacle_odds[fit]))
    return bodies, cast
