"""What a thing in plain view is expected to do."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import label as numbered_runs
from scipy.ndimage import median_filter

from derender.geometry import Box
from derender.geometry.box import first_hit
from derender.geometry.rotation import Array
from derender.reasoning.looks import Look
from derender.reasoning.physics.events import Event, Kind, between, change_cost
from derender.reasoning.physics.sight import Sighting, is_solid
from derender.state import Entity
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER
from derender.state.records import FLAT_WORLDS

# Lengths are in the thing's widths, and times in seconds.
_WINDOW = 0.3
_TOUCHING, _ALOFT = 0.35, 0.5
_SINKING = 0.5  # The least speed downward, or loss of speed upward in a window, of what falls.
_HOVERING = (0.1, 0.6)  # From what noise accounts for, to what is certain.
_INSIDE, _OVERLAP = (0.0, 0.3), (0.45, 0.75)  # The same, for a centre in a wall, and two things.
_SETTING_OFF, _SPURT = 0.5, 4.0  # Its least way in a window; and how many times its former way.
_WHOLLY = 0.7  # Of its length. Nearer than this to the picture's edge, its place is in doubt.
_UNCAUSED = 6.0  # Less than impossible, since things are often shown to start by themselves.
_UNDER = np.array([(0, 0, 0), (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)]) * 0.15
_LEVEL = 0.995  # The cosine of the steepest slope that nothing slides down.
_DOWN = np.array([0.0, -1.0, 0.0])


def _others(seen: Sighting, number: int) -> Iterator[tuple[Entity, Box]]:
    footage, own = seen.footage, seen.entities[number].id
    for entity in footage.frames[seen.start + number].entities:
        if entity.id != own and not (entity.label == OCCLUDER and footage.world in FLAT_WORLDS):
            yield entity, footage.box(entity)


def _gap(seen: Sighting, number: int, box: Box) -> float:
    """Roughly, between the thing and a box."""
    return (
        box.distance_to(seen.centers[number]) - max(seen.entities[number].size) / 2
    ) / seen.width


def _is_held(seen: Sighting, number: int) -> bool:
    if seen.entities[number].support not in (None, "air"):
        return True
    feet = seen.centers[number] + seen.width * _UNDER
    reach = seen.centers[number, 1] - seen.clearances[number] + _ALOFT * seen.width
    return any(
        _gap(seen, number, box) < _TOUCHING
        if entity.label != OBSTACLE
        else box.holds(feet[0])
        or first_hit([box], feet, np.tile(_DOWN, (len(feet), 1))).min() < reach
        for entity, box in _others(seen, number)
    )


def _support(seen: Sighting) -> Array:
    """An object that nothing holds up is sinking, or is slowing on its way up."""
    rises, window = seen.velocities[:, 1] / seen.width, seen.footage.count(_WINDOW)
    later = rises[(np.arange(len(rises)) + window).clip(max=len(rises) - 1)]
    hovers = (seen.clearances > _ALOFT * seen.width) & (
        np.minimum(rises, later - rises) > -_SINKING
    )
    hovers[hovers] = [not _is_held(seen, number) for number in np.flatnonzero(hovers).tolist()]
    runs, totals = numbered_runs(hovers)[0], hovers.cumsum()
    before = np.append(0, totals[np.flatnonzero(np.diff(runs, prepend=0) > 0)] - 1)
    return between(hovers * (totals - before[runs]) * seen.footage.period, _HOVERING)


def _solidity(seen: Sighting) -> Array:
    """Its centre keeps out of walls, and an object keeps out of another.

    What is in a box from the first is on a shelf or under a table; and flat things may overlap.
    """
    costs, steps = (
        np.zeros(len(seen.centers)),
        np.diff(seen.centers, axis=0, append=seen.centers[-1:]),
    )
    walls: dict[Box, list[int]] = {}
    is_flat = seen.footage.world in FLAT_WORLDS
    is_object = not (seen.is_agent or is_flat) and is_solid(seen.entities[0])
    holders = {e.id for e, box in _others(seen, 0) if not seen.start and box.holds(seen.centers[0])}
    for number, center in enumerate(seen.centers):
        for entity, box in _others(seen, number):
            if entity.id in holders or not is_solid(entity):
                continue
            if entity.label == OBSTACLE:
                walls.setdefault(box, []).append(number)
            elif entity.visible and entity.label < AGENT and is_object:
                reach = (min(entity.size) + min(seen.entities[number].size)) / 2 + 1e-9
                overlap = 1 - np.linalg.norm(center - box.center) / reach
                costs[number] = max(costs[number], between(overlap, _OVERLAP))
    for box, rows in walls.items():
        enter, leave = box.span(seen.centers[rows], steps[rows])
        meets = (enter <= leave) & (enter < 1) & (leave > 0)
        middle = (
            seen.centers[rows] + steps[rows] * ((enter.clip(0) + leave.clip(max=1)) / 2)[:, None]
        )
        inside = box.size / 2 - np.abs((middle - box.center) @ box.world_from_box)
        # However thin a wall is, what counts is how far the thing is from getting round it.
        inside[:, box.size.argmin()] += seen.width / 2
        costs[rows] = np.maximum(
            costs[rows], meets * between(inside.min(axis=1) / seen.width, _INSIDE)
        )
    return costs


def _constancy(seen: Sighting) -> Array:
    count = seen.footage.count(_WINDOW)
    windows = [slice(n, n + count) for n in range(0, len(seen.entities), count)]
    looks = [Look.of(seen.entities[window]) for window in windows]
    depths = [float(np.median(seen.depths[window])) for window in windows]
    costs = [
        change_cost(looks[0], look, (depths[0], z)) for look, z in zip(looks, depths, strict=True)
    ]
    # As a column: SciPy's filter for one dimension is wrong on a single value.
    steady = median_filter(np.array(costs)[:, None], (3, 1), mode="mirror")
    return np.repeat(steady, count)[: len(seen.entities)]


def _is_touched(seen: Sighting, number: int) -> bool:
    """By anything but the level top of what it stands on."""
    base = seen.centers[number, 1] - seen.width / 4
    near = (box for _, box in _others(seen, number) if _gap(seen, number, box) < _TOUCHING)
    return any(
        box.corners[:, 1].max() > base or np.abs(box.world_from_box[1]).max() < _LEVEL
        for box in near
    )


def _contact(seen: Sighting) -> Array:
    """An object sets off, speeds up or turns back only when something touches it."""
    window, costs = seen.footage.count(_WINDOW), np.zeros(len(seen.centers))
    rows = np.arange(window, len(costs) - window)
    whole = seen.footage.in_picture(seen.centers, _WHOLLY * max(seen.entities[0].size))
    spurts = whole[rows - window] & whole[rows + window]
    for places in (seen.centers[:, ::2] / seen.width, seen.picture):
        before, after = places[rows] - places[rows - window], places[rows + window] - places[rows]
        way = np.linalg.norm(after, axis=1)
        spurts &= (way > _SETTING_OFF) & (way**2 > _SPURT * (before * after).sum(axis=1))
    spurts &= np.abs(seen.velocities[rows, 1]) < seen.width
    runs, count = numbered_runs(spurts)
    for run in (rows[runs == number] for number in range(1, count + 1)):
        if not any(_is_touched(seen, number) for number in range(run[0], run[-1] + window // 2)):
            costs[run[-1]] = _UNCAUSED
    return costs


def seen_events(seen: Sighting) -> Iterator[Event]:
    """An agent moves as it likes, so it needs no support and no push."""
    costs: dict[Kind, Array] = {"solidity": _solidity(seen), "constancy": _constancy(seen)}
    if not seen.is_agent:
        costs |= {"support": _support(seen), "contact": _contact(seen)}
    for kind, own in costs.items():
        yield Event(seen.look.id, kind, np.arange(seen.start, seen.stop), own, seen.certainty)
