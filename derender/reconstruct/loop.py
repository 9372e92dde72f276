"""The loop: draw the bodies, compare them with their tracks, and keep the repairs that pay."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from dataclasses import dataclass

from derender.fit.body import Body
from derender.reconstruct.cost import Cost, Fit
from derender.reconstruct.drawing import Drawing
from derender.reconstruct.hypothesis import Hypothesis
from derender.reconstruct.layout import Layout
from derender.reconstruct.proposals import Proposer
from derender.reconstruct.repairs import Proposal, Repairs, carriers
from derender.reconstruct.roles import obstacle_odds
from derender.reconstruct.shapes.movers import Mover
from derender.track.outlines import middles
from derender.track.types import Track

log = logging.getLogger(__name__)

_ROUNDS = 3


@dataclass(frozen=True, eq=False)
class SceneFit:
    proposer: Proposer
    hypotheses: Fit
    ground: list[Body]
    held: frozenset[Track] = frozenset()  # Those whose shape or motion a hint settles.

    def others(self, track: Track) -> list[Body]:
        return carriers(self.hypotheses, track) + self.ground


def cost_of(proposer: Proposer, fit: Fit, movers: Iterable[Mover] = ()) -> Cost:
    boxes = [hypothesis.bodies[0].rest for hypothesis in fit.values() if hypothesis.bodies]
    boxes += [mover.figure.model.boxes()[0] for mover in movers]
    return Cost(Drawing(proposer.camera.pinhole, proposer.scene.size), proposer.world.priors, boxes)


def _better(cost: Cost, fit: Fit, proposal: Proposal) -> Fit:
    changes = {hypothesis.track: hypothesis for hypothesis in proposal}
    trial, (first, *_) = {**fit, **changes}, proposal
    gain = cost.around(fit, changes) - cost.around(trial, changes)
    log.log(
        logging.INFO if gain > 0 else logging.DEBUG,
        "the thing at pixel %s, as %s and not %s, gains %.1f",
        *(middles(first.track.outline)[0].round().tolist(), first, fit[first.track], gain),
    )
    return trial if gain > 0 else fit


def fit_scene(layout: Layout) -> SceneFit:
    proposer, scene = layout.proposer, layout.proposer.scene
    fit: Fit = {hypothesis.track: hypothesis for hypothesis in layout.hypotheses}
    cost = cost_of(proposer, fit, layout.movers.values())
    repairs = Repairs(proposer, layout.ground, cost)
    # Obstacles settle their shapes first, since paths are traced over them.
    for track in [track for track in fit if obstacle_odds(fit[track]) > 0]:
        for proposal in repairs.reshape(fit, track):
            fit = _better(cost, fit, proposal)
    fixed = (each for each in fit.values() if each.structures or obstacle_odds(each) > 0)
    repairs.traced_on = obstacles = [body for each in fixed for body in each.bodies] + layout.ground
    moving = {t: proposer.upright(t, mover, obstacles) for t, mover in layout.movers.items()}
    doubtful = {t: Hypothesis(t) for t in scene.doubtful if not proposer.world.is_ground(t)}
    fit = {**fit, **moving, **doubtful}
    for _ in range(_ROUNDS):
        before = fit
        # What is lowest in the picture comes first, since the rest may stand on it.
        for track in sorted(fit, key=lambda track: -track.outline[:, 1].max()):
            for repair in repairs.ALL:
                for proposal in repair(repairs, fit, track):
                    fit = _better(cost, fit, proposal)
        if fit is before:
            break
    return SceneFit(proposer, fit, layout.ground)
