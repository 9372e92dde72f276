"""The shape and place of everything in one scene, for one camera."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from derender.fit.body import Body, first_frames, resolved
from derender.fit.camera import CameraModel
from derender.fit.problem import Figure
from derender.geometry.rotation import Array
from derender.reconstruct.furniture import fit_furniture
from derender.reconstruct.motions import contact
from derender.reconstruct.shapes.movers import Mover, Shortlists, fit_movers, usable
from derender.reconstruct.shapes.objects import Resting, fit_resting
from derender.reconstruct.shapes.obstacles import Structure
from derender.state.labels import OBSTACLE
from derender.track.types import Observations, Track
from derender.worlds.generic import World


@dataclass(frozen=True, eq=False)
class Layout:
    scene: Observations
    camera: CameraModel
    large: list[Body]
    surfaces: list[contact.Surface]
    resting: dict[Track, Resting]
    movers: dict[Track, Mover]
    outlines: dict[Track, Array]  # Of the movers, with what the large things hide marked.
    figures: list[Figure]  # Those that fit well enough to tell of the camera.


def lay_out(
    scene: Observations,
    camera: CameraModel,
    world: World,
    known: dict[Track, list[Structure]] | None = None,
    shortlists: Shortlists | None = None,
) -> Layout:
    """`known` is shared between the scenes of one camera."""
    priors, pinhole = world.priors, camera.pinhole
    large, figures = fit_furniture(scene, camera, world, {} if known is None else known)
    walls = [body for body in large if body.track]
    surfaces = contact.surfaces_of([b.rest for b in large if b.label == OBSTACLE], -world.ground)

    small = [track for track in scene.tracks if not track.is_large]
    outlines = {
        track: resolved(track.outlines, first_frames(track), pinhole, walls)
        for track in small
        if track.moves or track.agent_vote > 0.5
    }
    outlines = {track: own for track, own in outlines.items() if usable(own).any()}
    movers = fit_movers(
        camera, list(outlines), list(outlines.values()), surfaces, priors, shortlists=shortlists
    )
    still = [track for track in small if not (track.moves and track in outlines)]
    resting = fit_resting(
        camera,
        [resolved(t.outline[None], np.array([t.crop_frame]), pinhole, walls)[0] for t in still],
        [
            [
                b.rest
                for b in large
                if not b.track or (b.track.seen[t.crop_frame] and b.pose(t.crop_frame) is b.rest)
            ]
            for t in still
        ],
        priors,
        [track.crop for track in still],
    )
    figures += [mover.figure for track, mover in zip(outlines, movers, strict=True) if track.moves]
    figures += [own.figure for track, own in zip(still, resting, strict=True) if not track.moves]
    return Layout(
        scene,
        camera,
        large,
        surfaces,
        dict(zip(still, resting, strict=True)),
        dict(zip(outlines, movers, strict=True)),
        outlines,
        figures,
    )
