"""A first hypothesis for each track of a scene, from the templates that are likeliest for it."""

from __future__ import annotations

from dataclasses import dataclass

from derender.fit.body import Body
from derender.fit.problem import Figure
from derender.reconstruct.hypothesis import Hypothesis
from derender.reconstruct.proposals import Proposer
from derender.reconstruct.selection import first_structures
from derender.reconstruct.shapes.movers import Mover
from derender.track.types import Track


@dataclass(frozen=True, eq=False)
class Layout:
    """Enough to fit the camera. The solids that move have their shapes, but no paths yet."""

    proposer: Proposer
    hypotheses: list[Hypothesis]
    movers: dict[Track, Mover]
    ground: list[Body]  # What the world adds, and no track shows.

    @property
    def figures(self) -> list[Figure]:
        still = [figure for hypothesis in self.hypotheses for figure in hypothesis.figures]
        return still + [mover.figure for mover in self.movers.values()]


def lay_out(proposer: Proposer) -> Layout:
    scene, world = proposer.scene, proposer.world
    tracks = [track for track in scene.tracks if not world.is_ground(track)]
    structures = first_structures(proposer, tracks)
    ground = world.ground_bodies(scene, proposer.camera)
    obstacles = [body for hypothesis in structures.values() for body in hypothesis.bodies] + ground
    solids = [track for track in tracks if track not in structures]
    movers = proposer.movers([track for track in solids if track.moves], obstacles)
    resting = proposer.resting([track for track in solids if track not in movers], obstacles)
    return Layout(proposer, [*structures.values(), *resting], movers, ground)
