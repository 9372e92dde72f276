"""Beliefs about a thing that is out of sight, as particles moved by noisy physics."""

from __future__ import annotations

import numpy as np
from scipy.special import logsumexp

from derender.geometry.box import first_hit
from derender.geometry.rotation import Array
from derender.reasoning.physics.events import IMPOSSIBLE, ORDINARY
from derender.reasoning.physics.sight import Sighting
from derender.state.records import FLAT_WORLDS

_PARTICLES = 300
_STEP, _MOST_STEPS = 0.08, 400  # Seconds, unless there would be more than this many.
_MISSED_FOR = 0.05  # Seconds in plain view that cost a nat, if it is not seen.
_RECENT = 0.25  # Seconds over which its last velocity is taken.
_SPEED_NOISE, _HEADING_NOISE = 0.25, 0.1  # Of the logarithm; in radians.
_AGENTS_HEADING_NOISE = 0.7
_DEPTH_NOISE = 0.15  # Of the logarithm, for half the particles of a thing in the air.
_GRAVITY = (3, 60)  # In its widths a second squared, since the scale and the speed are unknown.
_FIRST_KNOCK, _NEXT_KNOCK = (0.03, 3), 1.5  # Seconds: the range of one, and the mean of the other.
_STOPS, _RESTARTS = 0.65, 0.3  # The shares that a first knock stops, and that a second moves.
_SKIN = 0.25  # The share of its width that keeps its centre from a wall.
_SPREAD, _AGENTS_SPREAD = 0.7, 2.0  # In its widths: how far from a particle it may be seen.


def _any_of(limits: tuple[float, float], rng: np.random.Generator) -> Array:
    """For each particle, evenly in the logarithm."""
    return limits[0] * (limits[1] / limits[0]) ** rng.random(_PARTICLES)


class Belief:
    """Where a thing goes after a sighting; or, `backward`, where it was before.

    It keeps its velocity and falls, and walls stop an object. What is out of sight may also knock
    it, so that it stops or turns back. A particle that ought to have been seen loses weight.
    """

    def __init__(self, seen: Sighting, rng: np.random.Generator, backward: bool = False) -> None:
        footage, end = seen.footage, 0 if backward else -1
        self.seen, self._footage, self._way = seen, footage, -1 if backward else 1
        self.row = self._began = seen.start if backward else seen.stop - 1
        self.last_row = 0 if backward else len(footage.frames) - 1
        self._stride = max(footage.count(_STEP), len(footage.frames) // _MOST_STEPS)
        self._log_weights = np.full(_PARTICLES, -np.log(_PARTICLES))
        self.rows, self.costs = [self.row], [0.0]
        self._merged = {
            other.id
            for other in footage.frames[self.row].entities
            if other.id != seen.look.id and footage.box(other, seen.width).holds(seen.centers[end])
        }

        recent = seen.velocities[:: self._way][-footage.count(_RECENT) :]
        self._velocities = self._noisy(self._way * np.median(recent, axis=0), rng)
        self._places = np.tile(seen.centers[end], (_PARTICLES, 1))
        if footage.world not in FLAT_WORLDS and seen.clearances[end] > seen.width / 2:
            shares = rng.lognormal(0, _DEPTH_NOISE, (_PARTICLES, 1))
            shares[::2] = 1
            self._places += (self._places - footage.camera.position) * (shares - 1)
        resting = seen.centers[end, 1] - max(seen.clearances[end], 0)
        self._floor = np.minimum(self._places[:, 1], resting)
        self._gravity = seen.width * _any_of(_GRAVITY, rng)
        first = _any_of(_FIRST_KNOCK, rng)
        second = first + rng.exponential(_NEXT_KNOCK, _PARTICLES)
        self._knocks = np.array([first, second])
        moved = rng.random((2, _PARTICLES)) < [[1 - _STOPS], [_RESTARTS]]
        self._paces = np.vstack([np.ones(_PARTICLES), moved * rng.uniform(-1.2, 1.5, moved.shape)])

    def _noisy(self, velocity: Array, rng: np.random.Generator) -> Array:
        noise = _AGENTS_HEADING_NOISE if self.seen.is_agent else _HEADING_NOISE
        turns = rng.normal(0, noise * (self._footage.world != "side"), _PARTICLES)
        level = complex(*velocity[::2]) * np.exp(1j * turns)
        turned = np.column_stack([level.real, np.full(_PARTICLES, velocity[1]), level.imag])
        return turned * rng.lognormal(0, _SPEED_NOISE, (_PARTICLES, 1))

    def _move(self, row: int, seconds: float) -> None:
        elapsed = abs(row - self._began) * self._footage.period - seconds / 2
        pace = self._paces[(self._knocks < elapsed).sum(axis=0), np.arange(_PARTICLES)]
        self._velocities[:, 1] -= self._gravity * seconds
        level = self._velocities * (1, 0, 1) * (seconds * pace)[:, None]
        fall = np.zeros_like(level)
        fall[:, 1] = np.maximum(self._velocities[:, 1] * seconds, self._floor - self._places[:, 1])
        # A thing that was last seen within a wall's skin is stopped by the wall itself.
        walls = self._footage.walls(row, _SKIN * self.seen.width) + self._footage.walls(row)
        for step, blocking in ((level, [] if self.seen.is_agent else walls), (fall, walls)):
            room = _SKIN * self.seen.width / 10 / np.linalg.norm(step, axis=1).clip(1e-9)
            free = (first_hit(blocking, self._places, step) - room).clip(0, 1)
            self._places += step * free[:, None]
        self._velocities[free < 1, 1] = 0

    def advance(self, row: int) -> None:
        """Up to this frame, with the thing not seen in any on the way."""
        while self._way * (row - self.row) > 0 and self.costs[-1] < IMPOSSIBLE:
            frames = min(self._stride, abs(row - self.row))
            self.row += self._way * frames
            self._move(self.row, seconds := frames * self._footage.period)
            shows = self._footage.in_view(self.row, self._places, self.seen.width, self._merged)
            self._log_weights -= shows * seconds / _MISSED_FOR
            self.rows.append(self.row)
            self.costs.append(-float(logsumexp(self._log_weights)))

    @property
    def is_outside(self) -> bool:
        """Whether it is likely to have got out of the picture."""
        inside = self._footage.in_picture(self._places, _SKIN * self.seen.width)
        weights = np.exp(self._log_weights + self.costs[-1])
        return bool(weights @ inside < 0.5 and self.costs[-1] < 2 * ORDINARY)

    def cost_of(self, again: Sighting) -> float:
        """The surprise of its not being seen until now, and then where `again` starts."""
        footage, center = self._footage, again.centers[0]
        apart = footage.camera.project(self._places) - footage.camera.project(center)
        pixels = footage.camera.fx * max(
            again.width / again.depths[0], self.seen.width / self.seen.depths[-1]
        )
        spread = pixels * (_AGENTS_SPREAD if self.seen.is_agent else _SPREAD)
        stride = np.linalg.norm(again.velocities[0]) * footage.period / again.width * pixels
        logs = self._log_weights - (apart**2).sum(axis=1) / (2 * (spread**2 + stride**2))
        if not self.seen.is_agent:
            walled = first_hit(footage.walls(again.start), self._places, center - self._places) < 1
            logs = logs - IMPOSSIBLE * walled
        return min(-float(logsumexp(logs)), IMPOSSIBLE)
