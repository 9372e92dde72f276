"""What to try for a track whose drawing leaves something unexplained. Each is tried once."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

import numpy as np

from derender.fit.body import Body
from derender.fit.outline import OTHER_SHAPES
from derender.reconstruct.cost import Cost, Fit, neighbors
from derender.reconstruct.hypothesis import Hypothesis
from derender.reconstruct.proposals import FLAT_TOPPED, Proposer
from derender.reconstruct.selection import first_structures, rivals
from derender.track.outlines import CUT, KIND, POINT, are_whole, middles, turns_over
from derender.track.types import Track

Proposal = list[Hypothesis]  # In place of those of their tracks.

_EXPLAINED = 12.0  # The most misfit of a view that calls for no repair.
_SOME = 0.2  # The share of its views that must call for one.
_MOSTLY_CUT = 0.5  # A share of an outline.
_STRAYED = 2.0  # Times the usual distance.


def carriers(fit: Fit, track: Track) -> list[Body]:
    """The bodies near a track that it could stand on."""
    bodies = (body for other in neighbors(fit, track) for body in fit[other].bodies)
    return [body for body in bodies if body.shape in FLAT_TOPPED]


def _singly(hypotheses: Iterable[Hypothesis]) -> Iterator[Proposal]:
    return ([each] for each in hypotheses)


class Repairs:
    def __init__(self, proposer: Proposer, ground: list[Body], cost: Cost) -> None:
        self._proposer, self._ground, self._cost = proposer, ground, cost
        self.traced_on: list[Body] = []  # The bodies on which the first paths were traced.
        self._tried: set[Hashable] = set()

    def _is_new(self, *attempt: Hashable) -> bool:
        new = attempt not in self._tried
        self._tried.add(attempt)
        return new

    def _others(self, fit: Fit, track: Track) -> list[Body]:
        return carriers(fit, track) + self._ground

    def _is_misdrawn(self, fit: Fit, track: Track) -> bool:
        if not fit[track].bodies or any(body.poor for body in fit[track].bodies):
            return True
        return bool((self._cost.misfits(fit, track) > _EXPLAINED).mean() > _SOME)

    def _changes(self, fit: Fit, track: Track) -> bool:
        """Whether it is drawn far worse in some frames than in others, or is known to move."""
        if track.moves or not fit[track].bodies:
            return track.moves
        misfits = self._cost.misfits(fit, track)
        return bool((misfits > misfits[0] + _EXPLAINED).mean() > _SOME)

    def add(self, fit: Fit, track: Track) -> Iterator[Proposal]:
        """A body for a doubtful track: one that moves, a structure, or one in a stack."""
        proposer, others = self._proposer, self._others(fit, track)
        if (
            track not in proposer.scene.doubtful
            or fit[track].bodies
            or not self._is_new("add", track)
        ):
            return
        if (track.outline[:, KIND] == CUT).mean() > _MOSTLY_CUT:
            return  # Too little of it shows to bear it out.
        if found := first_structures(proposer, [track]):
            yield [found[track]]
            yield from _singly(rivals(proposer, track, others, self._cost.of(fit, track)))
            return
        if track.moves:
            yield from _singly(proposer.solid(track, others, True))
            return
        for base in self._underfoot(fit, track):  # Alone, it could be any spot on the floor.
            for stacked in self._stacked(fit, track, base):
                yield stacked
                trial = {**fit, **{each.track: each for each in stacked}}
                for upper in (
                    each for each in neighbors(fit, track) if fit[each].motion == "still"
                ):
                    if fit[upper].bodies and stacked[0].bodies[0] in self._underfoot(trial, upper):
                        yield from (
                            [*stacked[1:], *more]
                            for more in self._stacked(trial, upper, stacked[0].bodies[0])
                        )

    def reshape(self, fit: Fit, track: Track) -> Iterator[Proposal]:
        """Other templates, if what it costs now leaves room for them to do better."""
        if track not in self._proposer.scene.doubtful and self._is_new("reshape", track):
            others, cost = self._others(fit, track), self._cost.of(fit, track)
            yield from _singly(rivals(self._proposer, track, others, cost))

    def _underfoot(self, fit: Fit, track: Track) -> list[Body]:
        """The bodies that its foot is over in the picture, while they rest."""
        under, others = dict[Body, None](), self._others(fit, track)
        for frame, outline in self._cost.views(track):
            (x, _), extent = middles(outline)
            foot = np.array([[x, outline[:, POINT][:, 1].max()]])
            for body in others:
                box = body.track and body.at_rest(frame)
                if box and self._cost.drawing.of(body, box).outside(foot) < 2 + 0.15 * extent:
                    under[body] = None
        return list(under)

    def _stacked(self, fit: Fit, track: Track, base: Body) -> Iterator[Proposal]:
        """A solid's top is hidden by what stands on it, so it is fitted again too."""
        proposer, lower = self._proposer, base.track
        assert lower
        if fit[lower].structures or fit[lower].motion != "still":
            yield from _singly(proposer.standing(track, base))
            return
        beneath = (body for body in self._others(fit, lower) if body.rest is base.supports[0])
        for carrier in proposer.standing(lower, next(beneath, None), carries=True):
            yield from ([each, carrier] for each in proposer.standing(track, carrier.bodies[0]))

    def support(self, fit: Fit, track: Track) -> Iterator[Proposal]:
        """Standing on another body, or only ever on the floor."""
        current = fit[track]
        if len(current.bodies) != 1 or not (current.motion == "still" or current.trajectory):
            return
        if current.trajectory and self._is_new("floor", track) and self._is_misdrawn(fit, track):
            # It may only pass behind what it was taken to be on.
            yield [self._proposer.retraced(current, self._ground)]
        for base in self._underfoot(fit, track):
            if not self._is_new("support", track, base.track, len(base.poses)):
                continue
            if current.motion == "still":
                yield from self._stacked(fit, track, base)
                continue
            if base not in self.traced_on:
                yield [self._proposer.retraced(current, self._others(fit, track))]
            is_aloft = len(base.poses) == 1 and base.supports[0] == "air"
            if is_aloft and base.track and not fit[base.track].structures:
                # Little else says how far away a plank is, but what rolls along it does.
                moved = self._proposer.carrying(fit[base.track], current.bodies[0])
                others = self._others({**fit, base.track: moved}, track)
                yield [self._proposer.retraced(current, others, moved.bodies[0]), moved]
            # Far behind it, the floor may carry the whole path, where it carries only a part.
            if all(each in ("air", "floor", None) for each in current.bodies[0].supports):
                raised = self._proposer.retraced(current, self._others(fit, track), base)
                if any(box in raised.bodies[0].supports for box, _ in base.rests):
                    yield [raised]

    def bring_near(self, fit: Fit, track: Track) -> Iterator[Proposal]:
        """Near the horizon the floor says little, and can put a thing far beyond the rest."""
        current = fit[track]
        if current.motion == "still" and current.bodies and not current.structures:
            farther = self._cost.farther(current.bodies[0].rest)
            if farther > _STRAYED and self._is_new("near", track):
                yield [self._proposer.brought_nearer(current, farther)]

    def move(self, fit: Fit, track: Track) -> Iterator[Proposal]:
        """Motion for what was taken to be still, and rest for what was taken to move."""
        current, others = fit[track], self._others(fit, track)
        if not current.bodies or not self._is_new("move", track):
            return
        if current.motion == "upright" and self._is_misdrawn(fit, track):
            yield from _singly(self._proposer.solid(track, others, False))
        elif not track.moves and self._changes(fit, track):
            if current.structures:
                yield [self._proposer.structure(track, list(current.structures), True)]
            if len(current.bodies) == 1:
                yield from _singly(self._proposer.solid(track, others, True))

    def tumble(self, fit: Fit, track: Track) -> Iterator[Proposal]:
        moves = fit[track].motion != "still" or self._changes(fit, track)
        # A long box that swivels on the floor looks much like one that topples.
        mover = fit[track].mover
        vague = any(body.shape in OTHER_SHAPES for body in fit[track].bodies)
        vague |= bool(mover and mover.is_oblong and mover.turns and not mover.tilts)
        if not (moves and (vague or self._is_misdrawn(fit, track))):
            return
        if turns_over(track.outlines[are_whole(track.outlines)]) and self._is_new("tumble", track):
            for hypothesis in self._proposer.tumbling(fit[track], self._others(fit, track)):
                yield [hypothesis]

    def drop(self, fit: Fit, track: Track) -> Iterator[Proposal]:
        """It is a shadow or a mark, which fits no shape. What travels is neither."""
        if fit[track].bodies and not fit[track].trajectory:
            yield [Hypothesis(track)]

    ALL = add, reshape, support, bring_near, move, tumble, drop
