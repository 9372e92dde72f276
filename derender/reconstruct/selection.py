"""Choosing a track's shape template by branch and bound, under the cost of `cost.py`.

Templates are tried in the table's order. One is fitted only if its prior, with the least that a
right shape costs beyond that, is under the cheapest hypothesis so far.
"""

from __future__ import annotations

import itertools
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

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

Choice = tuple[float, dict[Structure, Fitter]]  # A cost, and each structure with what fitted it.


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
        return self._cost.of({track: hypothesis}, track), found

    def _cheapest(
        self, fitter: Fitter, bounds: Mapping[Kind, float], most: float = np.inf
    ) -> Choice:
        """The cheapest of some templates. `bounds` are the least that each can cost."""
        best: Choice = np.inf, {}
        for square, turn_cost in ((True, 0.0), (False, self._priors.turned_obstacle)):
            for name, bound in bounds.items():
                template, is_open = (
                    TEMPLATES[name],
                    bound + turn_cost + _RIGHT_SHAPE < min(best[0], most),
                )
                if template.fit and is_open and (square or template.turns):
                    for each in template.fit(fitter, square):
                        rival = self._scored(fitter.track, {replace(each, cost=turn_cost): fitter})
                        best = rival if rival[0] < best[0] else best
        return best

    def _split(self, track: Track, bounds: Mapping[Kind, float]) -> Choice:
        """A block for each detection; but two that touch and fit badly may be one structure."""
        crop, parts = track.crop, parts_of(track)
        blocks = {n: self._cheapest(self._fitter(part), {"block": 0}) for n, part in parts.items()}
        masks = {n: (crop.pieces == n) & (crop.mask > 0.5) for n in parts}
        pairs = [
            p
            for p in itertools.combinations(parts, 2)
            if (grow(masks[p[0]], 1) & masks[p[1]]).any()
        ]
        pairs.sort(key=lambda pair: -sum(blocks[n][0] for n in pair))
        found: dict[Structure, Fitter] = {}
        for a, b in pairs[: _MOST_PAIRS * (len(parts) > 2)]:
            if {a, b} <= blocks.keys() and (pair := part_of(track, (a, b))):
                fitter = Fitter(
                    self._camera, self._priors, pair, [self._fitter(parts[n]) for n in (a, b)]
                )
                apart, _ = self._scored(pair, blocks[a][1] | blocks[b][1])
                cost, joined = self._cheapest(fitter, bounds, apart)
                if cost < apart:
                    found |= joined
                    del blocks[a], blocks[b]
        for _, block in blocks.values():
            found |= block
        return self._scored(track, found)

    def _finished(self, found: Mapping[Structure, Fitter]) -> list[Structure]:
        results = []
        for rough, fitter in found.items():
            structure = fitter.finished(rough)
            poor = self._cost.overlap(_standing(fitter.track, [structure])) < _POOR
            results.append(replace(structure, poor=structure.poor or poor))
        return results

    def best(
        self, track: Track, bounds: Mapping[Kind, float], most: float = np.inf
    ) -> list[Structure]:
        """The cheapest structures for a track. Templates that must cost over `most` are skipped."""
        cost, found = self._cheapest(self._fitter(track), bounds, most)
        if parts_of(track) and self._priors.separate + _RIGHT_SHAPE < cost < np.inf:
            split_cost, split = self._split(track, {n: b for n, b in bounds.items() if n != "plan"})
            cost, found = (split_cost, split) if split_cost < cost else (cost, found)
        told, middle = (
            ", ".join(each.kind for each in found),
            middles(track.outline)[0].round().tolist(),
        )
        log.info(
            "the cheapest structure for the thing at pixel %s is: %s (%.1f)", middle, told, cost
        )
        return self._finished(found)

    def asked(self, track: Track, name: Kind) -> list[Structure]:
        """The template that the user names, or nothing if none can be made of the track."""
        return self._finished(self._cheapest(self._fitter(track, True), {name: -np.inf})[1])


def _standing(track: Track, structures: Sequence[Structure]) -> Hypothesis:
    return Hypothesis(track, structure_bodies(track, structures), structures=structures)


def _is_solid_first(bounds: Mapping[Kind, float]) -> bool:
    """Whether a solid is likelier than one box, from which the other templates start."""
    return bounds["solid"] <= min(bounds.get("block", np.inf), bounds.get("board", np.inf))


def first_structures(proposer: Proposer, tracks: Sequence[Track]) -> dict[Track, Hypothesis]:
    """A hypothesis for each track that is likelier to be a structure than a solid."""
    selector, found, new = Selector(proposer), {}, {}
    for track in tracks:
        if not _is_solid_first(bounds := likely_templates(track, proposer.world.priors)):
            same = (t for t in proposer.known if track.patch.overlap(t.patch) > _SAME_MASK)
            if other := next(same, None):
                found[track] = proposer.known[other]
            else:
                found[track] = new[track] = selector.best(track, bounds)
    proposer.known.update(new := with_common_heights(proposer.camera, new))
    return {t: proposer.structure(t, each, t.moves) for t, each in (found | new).items()}


def rivals(
    proposer: Proposer, current: Hypothesis, others: Sequence[Body], cost: float
) -> Iterator[Hypothesis]:
    """The best of the templates that a first hypothesis left untried, if any could cost less."""
    track = current.track
    bounds = likely_templates(track, proposer.world.priors)
    if not _is_solid_first(bounds):
        if bounds["solid"] + _RIGHT_SHAPE < cost:
            yield from proposer.solid(track, others, track.moves)
    elif len(bounds) > 1 and (structures := Selector(proposer).best(track, bounds, cost)):
        yield proposer.structure(track, structures, track.moves)
