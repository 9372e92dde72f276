"""Choosing a track's shape template by branch and bound, under the cost of `cost.py`.

Templates are tried in the table's order. One is fitted only if its prior, with the least that a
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
from derender.reconstruct.shapes.templates import TEMPLATES, likely_templates
from derender.track.color import grow
from derender.track.outlines import middles
from derender.track.types import Track

log = logging.getLogger(__name__)

_RIGHT_SHAPE = 6.0  # About the least that a right template costs beyond its prior.
_POOR = 0.75  # A structure whose drawing has less IoU with its mask is warned of.
_SAME_MASK = 0.93  # The IoU from which an obstacle is that of another scene.
_MOST_PAIRS = 2  # Of detections, that are tried as one structure.


class Choice(NamedTuple):
    cost: float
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
        return Choice(self._cost.of({track: hypothesis}, track), found)

    def _cheapest(
        self, fitter: Fitter, priors: Mapping[Kind, float], most: float = np.inf
    ) -> Choice:
        """The cheapest of some templates, given with the costs of their priors."""
        best, track = Choice(np.inf, {}), fitter.track
        for square, name in itertools.product((True, False), priors):
            template, turn = TEMPLATES[name], 0 if square else self._priors.turned_obstacle
            bound = priors[name] + turn - template.gain + _RIGHT_SHAPE
            bound += self._cost.hollowness(track) * template.is_convex
            if template.fit and bound < min(best.cost, most) and (square or template.turns):
                for each in template.fit(fitter, square):
                    rival = self._scored(track, {replace(each, cost=turn - template.gain): fitter})
                    best = min(best, rival, key=lambda choice: choice.cost)
        return best

    def _paired(
        self, track: Track, blocks: dict[int, Choice], priors: Mapping[Kind, float]
    ) -> Choice:
        """Of many detections, the two worst blocks that touch may be one structure, such as a ramp."""
        masks = {n: (track.crop.pieces == n) & (track.crop.mask > 0.5) for n in blocks}
        pairs = [
            (a, b)
            for a, b in itertools.combinations(blocks, 2)
            if (grow(masks[a], 1) & masks[b]).any()
        ]
        for a, b in sorted(pairs, key=lambda pair: -sum(blocks[n].cost for n in pair))[
            :_MOST_PAIRS
        ]:
            if {a, b} <= blocks.keys() and (pair := part_of(track, (a, b))):
                apart = self._scored(pair, blocks[a].found | blocks[b].found)
                fitter = Fitter(self._camera, self._priors, pair, list(apart.found.values()))
                if (joined := self._cheapest(fitter, priors, apart.cost)).cost < apart.cost:
                    blocks = {n: each for n, each in blocks.items() if n not in (a, b)} | {
                        -1 - a: joined
                    }
        return self._together(track, blocks.values())

    def _together(self, track: Track, choices: Iterable[Choice]) -> Choice:
        return self._scored(
            track, {s: fitter for each in choices for s, fitter in each.found.items()}
        )

    def _finished(self, found: Mapping[Structure, Fitter]) -> list[Structure]:
        results = []
        for rough, fitter in found.items():
            structure = fitter.finished(rough)
            poor = self._cost.overlap(_standing(fitter.track, [structure])) < _POOR
            results.append(replace(structure, poor=structure.poor or poor))
        return results

    def best(
        self, track: Track, priors: Mapping[Kind, float], most: float = np.inf
    ) -> list[Structure]:
        """One template for the whole track, or a block for each of its detections if that is cheaper.

        Templates that cannot cost less than `most` are skipped.
        """
        best, parts = self._cheapest(self._fitter(track), priors, most), parts_of(track)
        if parts and self._priors.separate + _RIGHT_SHAPE < best.cost < np.inf:
            blocks = {
                n: self._cheapest(self._fitter(part), {"block": 0}) for n, part in parts.items()
            }
            if (split := self._together(track, blocks.values())).cost < best.cost:
                best = self._paired(track, blocks, priors) if len(parts) > 2 else split
        told = ", ".join(each.kind for each in best.found) or "none"
        log.info(
            "the thing at pixel %s has the structure: %s", middles(track.outline)[0].round(), told
        )
        return self._finished(best.found)

    def asked(self, track: Track, name: Kind) -> list[Structure]:
        """The template that the user names, or nothing if none can be made of the track."""
        return self._finished(self._cheapest(self._fitter(track, True), {name: -np.inf}).found)


def _standing(track: Track, structures: Sequence[Structure]) -> Hypothesis:
    return Hypothesis(track, structure_bodies(track, structures), structures=structures)


def first_structures(proposer: Proposer, tracks: Sequence[Track]) -> dict[Track, Hypothesis]:
    """A hypothesis for each track that is likelier to be a structure than a solid."""
    selector, found, new = Selector(proposer), {}, {}
    for track in tracks:
        if next(iter(priors := likely_templates(track, proposer.world.priors))) != "solid":
            same = (t for t in proposer.known if track.patch.overlap(t.patch) > _SAME_MASK)
            if other := next(same, None):
                found[track] = proposer.known[other]
            else:
                found[track] = new[track] = selector.best(track, priors)
    proposer.known.update(new := with_common_heights(proposer.camera, new))
    return {t: proposer.structure(t, each, t.moves) for t, each in (found | new).items()}


def rivals(
    proposer: Proposer, current: Hypothesis, others: Sequence[Body], cost: float
) -> Iterator[Hypothesis]:
    """The best of the templates that a first hypothesis left untried, if any could cost less."""
    track = current.track
    priors = likely_templates(track, proposer.world.priors)
    if next(iter(priors)) != "solid":
        if priors["solid"] + _RIGHT_SHAPE < cost:
            yield from proposer.solid(track, others, track.moves)
    elif structures := Selector(proposer).best(track, priors, cost):
        yield proposer.structure(track, structures, track.moves)
