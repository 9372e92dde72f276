"""Where an agent is heading, judged by how much effort it has wasted if it is heading there."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import softmax

from derender.geometry.rotation import Array
from derender.reasoning.looks import are_twins
from derender.reasoning.social.stage import NOBODY, Stage
from derender.reasoning.social.ways import Ways, rearranged
from derender.state.labels import AGENT, OBSTACLE

WASTE = 4.0  # Nats of evidence against a plan, for each metre that is not walked towards it.
#: Prior weights of a destination, that of an ordinary object being 1. A prop is an object that an
#: agent has moved, or one of several that look alike.
_AGENT, _PROP, _OUTSKIRT = 0.3, 0.05, 0.02
#: The prior odds that an agent has no destination; and the share of its way that it must waste on
#: a destination, for that to explain it no better.
_AIMLESS, _WANDERING = 0.1, 0.4


@dataclass(frozen=True, eq=False)
class Pursuit:
    """Each array is (moments, destinations), with the columns of `Ways.destinations`."""

    priors: Array
    wasted: Array  # Metres so far.
    remaining: Array  # Metres.
    walked: Array  # (moments,): metres so far.

    @classmethod
    def of(cls, stage: Stage, ways: Ways, agent: int) -> Pursuit:
        priors = _priors(stage, agent, len(ways.outskirts))
        wasted, remaining = np.zeros((2, *priors.shape))
        for moment in np.flatnonzero(np.isfinite(stage.places[:, agent, 0])):
            remaining[moment] = ways.costs(agent, things := stage.boxes[moment])
            step = np.linalg.norm(stage.steps[moment, agent, ::2])
            if agent in stage.movers[moment, stage.agents]:
                wasted[moment] = step  # To push another agent is no way of getting anywhere.
            elif step and stage.movers[moment, agent] == NOBODY:
                # The scene may have changed during the step, so either arrangement can justify it.
                earlier = stage.boxes[moment - 1]
                progress = np.maximum(
                    ways.costs(agent, rearranged(things, {agent: earlier[agent]}))
                    - remaining[moment],
                    remaining[moment - 1]
                    - ways.costs(agent, rearranged(earlier, {agent: things[agent]})),
                )
                wasted[moment] = (step - progress).clip(0, 2 * step) * (remaining[moment] > 0)
        return cls(priors, wasted.cumsum(axis=0), remaining, stage.strides[:, agent].cumsum())

    @cached_property
    def posteriors(self) -> Array:
        """What is missing from their sum is the probability that it has no destination."""
        aimless = np.log(_AIMLESS) - WASTE * _WANDERING * self.walked[:, None]
        with np.errstate(divide="ignore"):
            logs = np.hstack([np.log(self.priors) - WASTE * self.wasted, aimless])
        return np.asarray(softmax(logs, axis=1)[:, :-1])


def _priors(stage: Stage, agent: int, outskirts: int) -> Array:
    moved = np.logical_or.accumulate(stage.movers != NOBODY)
    weights = np.where(moved, _PROP, 1.0)
    for thing, look in enumerate(stage.looks):
        if look.label >= AGENT:
            weights[:, thing] = _AGENT * (look.label != OBSTACLE and thing != agent)
        elif sum(are_twins(look, other) for other in stage.looks) > 1:
            weights[:, thing] = _PROP
    weights *= np.isfinite(stage.places[..., 0])
    weights = np.pad(weights, ((0, 0), (0, outskirts)), constant_values=_OUTSKIRT)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
