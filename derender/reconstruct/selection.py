"""Choosing a track's shape template by branch and bound, under the cost of `cost.py`.

Templates are tried likeliest first. One is fitted only if its prior, with the least that a
right shape costs beyond that, is under the cheapest hypothesis so far.
"""

from __future__ import annotations

import itertools
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from derender.fit.body import Body
from derender.reconstruct.bodies import structure_bodies
from derender.reconstruct.cost import Cost
from derender.reconstruct.drawing import Drawing
from derender.reconstruct.hypothesis import Hypothesis
from derender.reconstruct.proposals import Proposer
from derender.reconstruct.shapes.heights import with_common_heights
from derender.reconstruct.shapes.obstacles import Fitter, Kind, Structure
from derender.reconstruct.shapes.parts import part_of, parts_of
from derender.reconstruct.shapes.templates import TEMPLATES, likely_templates, starts_as_solid
from derender.track.color import grow
from derender.track.outlines import middles
from derender.track.types import Track

log = logging.getLogger(__name__)

_RIGHT_SHAPE = 3.0  # About the least that a right template costs beyond its prior.
_HEAD_NOISE = 3.0  # What the head's errors cost a right box.
_POOR = 0.75  # A structure whose drawing has less IoU with its mask is warned of.
_SAME_MASK = 0.93  # The IoU from which an obstacle is that of another scene.
_MOST_PAIRS = 2  # Of detections, that are tried as one structure.

Prior = Mapping[Kind, float]  # What each template costs a track before it is fitted.


class Choice(NamedTuple):
    cost: float
    #: What a rival structure must beat. It fills the same box, so the head doubts it about as much.
    bound: float
    found: dict[Structure, Fitter]  # Each structure, with what fitted it.


class Selector:
    """Compares structures as they stand in their tracks' crops."""

    def __init__(self, proposer: Proposer) -> None:
        self._camera, self._priors = proposer.camera, proposer.world.priors
        drawing = Drawing(self._camera.pinhole, proposer.scene.size)
        self._cost, self._fitters = Cost(drawing, self._priors, views=1), dict[Track, Fitter]()

    def _fitter(self, track: Track, is_asked: bool = False) -> Fitter:
        if is_asked or track not in self._fitters:
            parts = [self._fitter(part) for part in parts_of(track).values()]
            self._fitters[track] = Fitter(self._camera, self._priors, track, parts, is_asked)
        return self._fitters[track]

    def _scored(self, track: Track, found: dict[Structure, Fitter]) -> Choice:
        hypothesis = _standing(track, list(found))
        cost = self._cost.of({track: hypothesis}, track)
        return Choice(cost, cost - self._cost.disagreement(hypothesis), found)

    def _cheapest(self, fitter: Fitter, priors: Prior, most: float = np.inf) -> Choice:
        """The cheapest of some templates. Those that cannot cost less than `most` are skipped."""
        best, track = Choice(np.inf, np.inf, {}), fitter.track
        turns = {True: 0.0, False: self._priors.turned_obstacle}
        for name, square in sorted(
            itertools.product(priors, turns), key=lambda way: priors[way[0]] + turns[way[1]]
        ):
            template, turn = TEMPLATES[name], turns[square]
            least = priors[name] + turn - template.gain + _RIGHT_SHAPE
            least += self._cost.hollowness(track) * template.is_convex
            if template.fit and least < min(best.bound, most) and (square or template.turns):
                for each in template.fit(fitter, square):
                    rival = self._scored(track, {replace(each, cost=turn - template.gain): fitter})
                    best = min(best, rival, key=lambda choice: choice.cost)
        return best

    def _together(self, track: Track, choices: Iterable[Choice]) -> Choice:
        return self._scored(track, dict(item for each in choices for item in each.found.items()))

    def _paired(self, track: Track, blocks: dict[int, Choice]) -> Choice:
        """Of many detections, two that touch and fit blocks worst may be one ramp, or one wall."""
        masks = {n: (track.crop.pieces == n) & (track.crop.mask > 0.5) for n in blocks}
        pairs = itertools.combinations(blocks, 2)
        touching = [(a, b) for a, b in pairs if (grow(masks[a], 1) & masks[b]).any()]
        touching.sort(key=lambda pair: -sum(blocks[n].cost for n in pair))
        joined = []
        for a, b in touching[:_MOST_PAIRS]:
            if {a, b} <= blocks.keys() and (pair := part_of(track, (a, b))):
                apart = self._together(pair, (blocks[a], blocks[b]))
                priors = likely_templates(pair, self._priors)
                if (
                    one := self._cheapest(self._fitter(pair), priors, apart.cost)
                ).cost < apart.cost:
                    joined.append(one)
                    del blocks[a], blocks[b]
        return self._together(track, [*joined, *blocks.values()])

    def _finished(self, found: Mapping[Structure, Fitter]) -> list[Structure]:
        results = []
        for rough, fitter in found.items():
            structure = fitter.finished(rough)
            poor = self._cost.overlap(_standing(fitter.track, [structure])) < _POOR
            results.append(replace(structure, poor=structure.poor or poor))
        return results

    def best(self, track: Track, priors: Prior, most: float = np.inf) -> list[Structure]:
        """One template for the whole track or, if it costs less, a block for each detection."""
        best, parts = self._cheapest(self._fitter(track), priors, most), parts_of(track)
        hollowness = np.mean([*map(self._cost.hollowness, parts.values())] or np.inf)
        if self._priors.separate + hollowness + _RIGHT_SHAPE < best.bound < np.inf:
            blocks = {n: self._cheapest(self._fitter(parts[n]), {"block": 0}) for n in parts}
            if (split := self._together(track, blocks.values())).cost < best.cost:
                best = self._paired(track, blocks) if len(parts) > 2 else split
        middle, kinds = middles(track.outline)[0].round(), [each.kind for each in best.found]
        log.info("the cheapest structure for the thing at pixel %s is %s", middle, kinds)
        return self._finished(best.found)

    def asked(self, track: Track, name: Kind) -> list[Structure]:
        """The template that the user names, or nothing if none can be made of the track."""
        return self._finished(self._cheapest(self._fitter(track, True), {name: -np.inf}).found)


def _standing(track: Track, structures: Sequence[Structure]) -> Hypothesis:
    return Hypothesis(track, structure_bodies(track, structures), structures=structures)


def first_structures(proposer: Proposer, tracks: Sequence[Track]) -> dict[Track, Hypothesis]:
    """A hypothesis for each track that is likelier to be a structure than a solid."""
    selector, known, found, new = Selector(proposer), proposer.known, {}, {}
    for track in (each for each in tracks if not starts_as_solid(each, proposer.world.priors)):
        if same := [other for other in known if track.patch.overlap(other.patch) > _SAME_MASK]:
            found[track] = known[same[0]]
        else:
            priors = likely_templates(track, proposer.world.priors)
            found[track] = new[track] = selector.best(track, priors)
    known.update(new := with_common_heights(proposer.camera, new))
    return {t: proposer.structure(t, each, t.moves) for t, each in (found | new).items()}


def rivals(
    proposer: Proposer, track: Track, others: Sequence[Body], cost: float
) -> Iterator[Hypothesis]:
    """The best of the templates that a first hypothesis left untried, if it may beat `cost`."""
    priors = likely_templates(track, proposer.world.priors)
    if not starts_as_solid(track, proposer.world.priors):
        if priors["solid"] + _RIGHT_SHAPE + _HEAD_NOISE < cost:
            yield from proposer.solid(track, others, track.moves)
    elif len(priors) > 1 and (structures := Selector(proposer).best(track, priors, cost)):
        yield proposer.structure(track, structures, track.moves)
