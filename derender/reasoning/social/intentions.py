"""Whether an agent means to help another, to hinder it, or neither.

A helper's reward is the change in the other's expected return, and a hinderer's is minus that.
Each chooses among its plans by a softmax of reward less effort. A plan explains what was seen in so
far as no effort was wasted on the way to it, so an attempt counts before it succeeds. An agent that
means neither either pursues a goal of its own or chooses by effort alone.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.special import logsumexp, softmax

from derender.geometry.rotation import Array
from derender.reasoning.episode import AGENT_WIDTH, Episode
from derender.reasoning.social.plans import Plan, plans_of
from derender.reasoning.social.pursuit import WASTE, Pursuit
from derender.reasoning.social.stage import NOBODY, Stage
from derender.reasoning.social.ways import Ways

_REWARD = 6.0  # Nats: what the greatest benefit to the other is worth to a helper.
_EFFORT = 1.5  # Nats for each metre that the actor goes.
_MUCH = 0.4  # Metres saved, at which a benefit is three quarters of the greatest.
#: The share of its way that counts as wasted for a deed that is no plan. Any path is such a deed,
#: so without this it would explain a walk to a goal as well as that goal does.
_UNPLANNED = 0.25
_SIGNS = np.array([1, -1, 0])  # Of the other's benefit: to a helper, a hinderer and neither.
_PRIORS = 0.25, 0.25, 0.5  # Of those three.
_SELFISH = 0.75  # The share of agents that mean neither and have a goal of their own.


class Intentions:
    """The inference for every pair of agents on one stage."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self._ways = stage, Ways(stage)
        self._pursuits = {agent: Pursuit.of(stage, self._ways, agent) for agent in stage.agents}
        self._toward: dict[str, dict[str, Array]] = {}

    def toward(self, name: str) -> dict[str, Array]:
        """For each other agent, (moments, 2): the probabilities that it helps and hinders this one.

        Each uses only the moments so far.
        """
        if name not in self._toward:
            agents = {self.stage.looks[agent].id: agent for agent in self.stage.agents}
            self._toward[name] = {
                actor: self._posterior(agents[actor], agents[name])
                for actor in agents
                if name in agents and actor != name
            }
        return self._toward[name]

    def marked(self, episode: Episode, name: str) -> Episode:
        """Add to an agent's episode how the others have treated it by the end."""
        favors = {actor: own[-1, 0] - own[-1, 1] for actor, own in self.toward(name).items()}
        goals = [replace(goal, favor=favors.get(goal.look.id, 0.0)) for goal in episode.goals]
        is_own = np.array([look.id == name for look in self.stage.looks])
        pushed = self.stage.steps[(self.stage.movers != NOBODY) & is_own].sum(axis=0)
        return replace(episode, goals=goals, is_pushed=bool(np.linalg.norm(pushed) > AGENT_WIDTH))

    def _posterior(self, actor: int, other: int) -> Array:
        stage, log_likelihoods = self.stage, np.zeros((len(self.stage.times), 3))
        moments = np.flatnonzero(np.isfinite(stage.places[:, [actor, other], 0]).all(axis=1))
        if len(moments):
            latest = np.searchsorted(moments, np.arange(moments[0], len(stage.times)), "right") - 1
            log_likelihoods[moments[0] :] = self._log_likelihoods(actor, other, moments)[latest]
        return np.asarray(softmax(log_likelihoods + np.log(_PRIORS), axis=1))[:, :2]

    def _log_likelihoods(self, actor: int, other: int, moments: Array) -> Array:
        """(moments, 3). The choices are the plans, staying, and exactly what the actor has done."""
        stage, ways = self.stage, self._ways
        plans = plans_of(stage, ways, moments[0], actor, other)
        walked = stage.strides[moments, actor].cumsum()[:, None]
        # The actor's chance passes as the other moves on while the actor stands.
        lapsed = (stage.strides[moments, other] * ~stage.steps[moments, actor].any(axis=1)).cumsum()
        remaining = np.array([self._remaining(plans, actor, moment) for moment in moments])
        wasted = (walked + remaining - remaining[0]).clip(0)
        wasted = np.hstack(
            [wasted + np.minimum(remaining, lapsed[:, None]), walked, _UNPLANNED * walked]
        )
        efforts = np.hstack([remaining[0] + 0 * remaining, 0 * walked, walked])

        goals = self._pursuits[other].posteriors[moments]
        goals[:, actor] = 0  # Coming nearer to one who follows is no help.
        at_first = ways.costs(other, stage.boxes[moments[0]])
        savings = [at_first - ways.costs(other, plan.outcome) for plan in plans] + [0 * at_first]
        done = (goals * self._benefits_done(actor, other, moments)).sum(axis=1)
        benefits = np.column_stack([goals @ np.tanh(np.transpose(savings) / _MUCH), done])

        values = _REWARD * _SIGNS[:, None, None] * benefits - _EFFORT * efforts
        values[..., : len(plans)] -= np.log(len(plans) or 1)  # Together they count as one choice.
        logs = logsumexp(values - WASTE * wasted, axis=2) - logsumexp(values, axis=2)
        own = self._pursuits[actor]
        astray = own.wasted[moments] + np.minimum(own.remaining[moments], lapsed[:, None])
        selfish = logsumexp(-WASTE * astray, b=own.priors[moments], axis=1)
        logs[2] = np.logaddexp(logs[2] + np.log(1 - _SELFISH), selfish + np.log(_SELFISH))
        return np.asarray(logs.T)

    def _remaining(self, plans: list[Plan], actor: int, moment: int) -> list[float]:
        """The metres that the actor must still go to carry out each plan."""
        stage, past = self.stage, slice(moment + 1)
        caused = (stage.steps[past] * (stage.movers[past] == actor)[..., None]).sum(axis=0)
        places = np.nan_to_num(stage.places[moment])
        stances = [p.stance if p.thing is None else p.stance + places[p.thing] for p in plans]
        shifts = [p.shift if p.thing is None else p.shift - caused[p.thing] for p in plans]
        walks = self._ways.search(actor, stage.boxes[moment])[0]
        left = np.linalg.norm(np.reshape(shifts, (-1, 3)), axis=1)
        return list(walks[self._ways.node(np.reshape(stances, (-1, 3)))] + left)

    def _benefits_done(self, actor: int, other: int, moments: Array) -> Array:
        """(moments, destinations): the benefit of the actor's deeds so far, from -1 to 1.

        It is the mean of their effect when they were done, and the effect that they would have had
        at the start. So an act that comes too late counts half.
        """
        stage, ways = self.stage, self._ways
        early = list(stage.boxes[moments[0]])
        at_first = ways.costs(other, early)
        saved, benefits = np.zeros(len(at_first)), []
        for moment in moments:
            now = stage.boxes[moment]
            moved = np.flatnonzero(stage.movers[moment] == actor).tolist()
            moved += [actor] * bool(stage.strides[moment, actor])
            if moved and moment > moments[0]:
                undone = list(now)
                for thing in moved:
                    undone[thing] = stage.boxes[moment - 1][thing]
                    if thing != other:
                        early[thing] = now[thing]
                saved = saved + ways.costs(other, undone) - ways.costs(other, now)
                if other in moved:  # A push cannot be carried back to the start.
                    early, at_first = list(now), ways.costs(other, now) + saved
            would_save = at_first - ways.costs(other, early)
            benefits.append(np.tanh(np.array([saved, would_save]) / _MUCH).mean(axis=0))
        return np.array(benefits)
