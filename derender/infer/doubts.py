"""Warnings, for a fit that is poor and for a video that is not of a kind that it suits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from derender.infer.viewpoint import Viewpoint
from derender.observe.tracker import MAX_THINGS
from derender.observe.types import Observations
from derender.propose.estimate import Estimate
from derender.propose.priors import USUAL_WIDTH
from derender.state.labels import AGENT


def doubts(scene: Observations, viewpoint: Viewpoint, bodies: Sequence[Estimate]) -> Iterator[str]:
    if scene.shifts:
        yield "the camera seems to move, and the fit assumes that it does not"
    if scene.is_crowded:
        yield f"more than {MAX_THINGS} things were in view at once, and the rest are left out"
    agents = [body for body in bodies if body.label == AGENT]
    if not bodies:
        yield "no entities were found"
    elif viewpoint.world.name == "agent" and not agents:
        yield "no agent was found"
    for agent in agents:
        width = agent.rest.size[0]
        if viewpoint.world.name == "agent" and abs(np.log(width / USUAL_WIDTH)) > 0.25:
            yield f"{agent.name} comes out {width:.2f} m wide, so the camera may be wrong"
        elif all(support in ("air", None) for support in agent.supports):
            yield f"{agent.name} never touches anything, so the camera may be wrong"
    if poor := [body.name for body in bodies if body.poor]:
        yield f"the fit is poor for {', '.join(poor)}"
    if viewpoint.source == "estimate" and not viewpoint.known.position:
        yield "the camera is estimated, so the horizontal origin and the scale are conventions"
