"""Forced repairs: where a hint gainsays a hypothesis, the cheapest that agrees with it wins.

A hint that the fit already bears out changes nothing.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from derender.fit.outline import DIAMOND
from derender.io.hints import STRUCTURES
from derender.reconstruct.cost import neighbors
from derender.reconstruct.hypothesis import Hypothesis
from derender.reconstruct.loop import SceneFit, cost_of
from derender.reconstruct.naming import body_at
from derender.reconstruct.proposals import Proposer
from derender.reconstruct.selection import Selector
from derender.reconstruct.shapes.obstacles import Kind
from derender.reconstruct.shapes.templates import likely_templates
from derender.track.corrections import told
from derender.track.pointing import Pointer
from derender.track.types import Track
from derender.worlds.generic import World
from derender.worlds.priors import Priors

#: For a hint's shape, those of the fit that have it.
_SHAPES = {"box": ("cube",), "octahedron": ("octahedron", DIAMOND), "other": ("other", "frame")}
_KINDS: dict[str, Kind] = {"ramp": "ramp", "doorway": "door"}
_BOXES = ("block", "board")  # The templates, other than the solid, that are one box.


@dataclass(frozen=True, eq=False)
class _Demand:
    """What the hints of one track ask of its hypothesis."""

    proposer: Proposer
    pointers: Sequence[Pointer]
    shape: str | None
    still: bool | None

    @classmethod
    def of(cls, proposer: Proposer, pointers: Sequence[Pointer]) -> _Demand:
        whole = [each for each in pointers if each.hint.shape in STRUCTURES]  # Of cubes.
        return cls(proposer, pointers, told(whole or pointers, "shape"), told(pointers, "still"))

    @property
    def shapes(self) -> tuple[str, ...]:
        return _SHAPES.get(self.shape, (self.shape,)) if self.shape else ()

    def _is_divided(self, hypothesis: Hypothesis) -> bool:
        """Whether it has several boxes for what is said to be one."""
        if self.shape == "box" or any(each.hint.is_small for each in self.pointers):
            return len(hypothesis.bodies) > 1
        camera = self.proposer.camera.pinhole
        named = {(p.hint.name, body_at(p, hypothesis.bodies, camera)) for p in self.pointers}
        names = [name for name, body in named if name and body]
        return len(names) > len(set(names))

    def is_met(self, hypothesis: Hypothesis) -> bool:
        if not hypothesis.bodies or self.still == (hypothesis.motion != "still"):
            return False
        if self.shape in _KINDS:
            return _KINDS[self.shape] in hypothesis.templates
        is_shaped = not self.shape or hypothesis.bodies[0].shape in self.shapes
        return is_shaped and not self._is_divided(hypothesis)


@dataclass(frozen=True)
class _Narrowed(World):
    """A world with fewer forms, for fitting one solid."""

    priors: Priors
    ground: float = 0.0


def _only(proposer: Proposer, shapes: Sequence[str]) -> Proposer:
    priors = proposer.world.priors
    objects, agents = (
        tuple(f for f in forms if not shapes or f.shape in shapes)
        or tuple(f for f in World.priors.objects if f.shape in shapes)
        for forms in (priors.objects, priors.agents)
    )
    world = _Narrowed(replace(priors, objects=objects, agents=agents), proposer.world.ground)
    return Proposer(proposer.scene, proposer.camera, world)


def _rivals(fit: SceneFit, track: Track, demand: _Demand) -> Iterator[Hypothesis]:
    proposer, current, others = fit.proposer, fit.hypotheses[track], fit.others(track)
    selector = Selector(proposer)
    moves = track.moves or (demand.still is None and current.motion != "still")
    if demand.shape in _KINDS:
        yield proposer.structure(track, selector.asked(track, _KINDS[demand.shape]), moves)
        return
    if current.structures:
        yield proposer.structure(track, list(current.structures), moves)
    if demand.shape in (None, "box", "cube"):
        for name in (n for n in likely_templates(track, proposer.world.priors) if n in _BOXES):
            yield proposer.structure(track, selector.asked(track, name), moves)
    narrowed = _only(proposer, demand.shapes)
    if moves and (mover := narrowed.movers([track], others).get(track)):
        yield narrowed.upright(track, mover, others)
        if current.motion == "tumble":
            yield from narrowed.tumbling(current, others)
    else:
        yield from narrowed.resting([track], others)


def as_told(fit: SceneFit, pointers: Sequence[Pointer]) -> SceneFit:
    for track in dict.fromkeys(each.track for each in pointers if each.track):
        demand = _Demand.of(fit.proposer, [each for each in pointers if each.track is track])
        if demand.shape or demand.still:
            fit = replace(fit, held=fit.held | {track})
        if demand.is_met(fit.hypotheses[track]):
            continue
        cost = cost_of(fit.proposer, fit.hypotheses)
        trials = [
            {**fit.hypotheses, track: h} for h in _rivals(fit, track, demand) if demand.is_met(h)
        ]
        if not trials:
            what = "moving " * (demand.still is False) + (demand.shape or "solid")
            raise demand.pointers[-1].refused(f"no {what} fits the thing at that position")
        fit = replace(fit, hypotheses=min(trials, key=lambda trial: cost.around(trial, [track])))
        for other in neighbors(fit.hypotheses, track):  # What travels may now have it underfoot.
            if fit.hypotheses[other].trajectory and fit.hypotheses[track].structures:
                anew = fit.proposer.retraced(fit.hypotheses[other], fit.others(other))
                trials = [{**fit.hypotheses}, {**fit.hypotheses, other: anew}]
                fit = replace(fit, hypotheses=min(trials, key=lambda each: cost.of(each, other)))
    return fit
