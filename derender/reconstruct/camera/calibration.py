"""Estimating the camera: several starts, each fitted together with the bodies, compared by cost."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derender.fit.camera import FOCAL, HEADING, PITCH, CameraModel
from derender.fit.outline import Outlines
from derender.fit.problem import Figure, Joint, fit_together
from derender.geometry.rotation import Array
from derender.models.description import ELEVATION, anchor_of, elevation_of
from derender.reconstruct.camera.pinning import tidied
from derender.reconstruct.camera.segments import segments_of
from derender.reconstruct.camera.starts import at_usual_scale, oddness, views_by_lines
from derender.reconstruct.layout import lay_out
from derender.reconstruct.motions import contact
from derender.reconstruct.proposals import Proposer
from derender.reconstruct.shapes import structures
from derender.reconstruct.shapes.blocks import ROUGHNESS, fit_blocks
from derender.reconstruct.shapes.movers import Shortlists, fit_movers
from derender.reconstruct.shapes.parts import parts_of
from derender.reconstruct.shapes.resting import AFLOAT, fit_resting
from derender.reconstruct.shapes.templates import starts_as_solid
from derender.track.outlines import are_usable
from derender.track.types import Observations
from derender.worlds.generic import World

log = logging.getLogger(__name__)

_MOST_SHORT_NEAR = 500  # Short segments that are used, once the camera is near.
_TELLING_LINES = -25.0  # With a cost above this, the lines do not settle where the camera looks.
_PITCHES = (-0.7, 0.0, 0.8)  # Further starts for then, in spreads of the prior.
_LEAST_PITCH_SPREAD = 4.0  # Degrees. The head errs alike for all the things of one picture.
_RIVALS, _RIVAL_MARGIN = 4, 25.0  # The most starts from lines, and by how much each may cost more.
_RIVAL_COST = 5.0  # A start that ends with this much more cost is e times less likely.
_MOST_THINGS, _MOST_SCENES = 14, 6
_ROUGH, _FINE = (0.3, 0.15, 0.08, 0.04, 0.02, 0), (0.05, 0.02, 0)
_SETTLED = np.array([0.05, 0.4, 0.6, 0.3, 0.03, 9e9, 9e9])  # A change that calls for no new layout.


def open_camera(size: tuple[int, int]) -> CameraModel:
    """What is known of any camera."""
    width, height = size
    focal = np.log(1.3 * np.sqrt(width * height))
    usual = np.array([np.log(1.5), 25, 180, 0, focal, width / 2, height / 2])
    return CameraModel(
        usual, usual, np.array([5, 30, 1000, 0.8, 0.35, 0.13 * width, 0.13 * height])
    )


def _rough_figures(
    scene: Observations, camera: CameraModel, world: World, shortlists: Shortlists
) -> tuple[list[Figure], float]:
    """Each thing as one solid fitted to its outline, and what those choices cost beyond the fit."""
    tracks = sorted(scene.tracks, key=lambda track: -np.ptp(track.outline[:, :2], axis=0).prod())
    tracks = [
        t
        for t in tracks[:_MOST_THINGS]
        if not (t.screen_vote > 0.5 and t.moves) and not world.is_ground(t)
    ]
    solids = [track for track in tracks if starts_as_solid(track, world.priors)]
    pieces = [
        part.outline
        for track in tracks
        if track not in solids and track.crop.piece_count <= 2
        for part in parts_of(track).values() or [track]
    ]
    pieces = [outline for outline in pieces if are_usable(outline)][:_MOST_THINGS]
    figures = []
    if pieces:
        blocks, _ = fit_blocks(camera, np.array(pieces), False)
        figures += [
            Figure(blocks[n], Outlines(own[None, None], ROUGHNESS)) for n, own in enumerate(pieces)
        ]
    moving = {
        t: t.outlines.astype(float) for t in solids if t.moves and are_usable(t.outlines).any()
    }
    movers = fit_movers(camera, moving, contact.surfaces_of([]), world.priors, shortlists, 6)
    figures += [mover.figure for mover in movers.values()]
    still = [track for track in solids if not track.moves]
    resting = fit_resting(
        camera, [t.outline for t in still], [[]] * len(still), world.priors, still
    )
    afloat = sum(own.support == "air" for own in resting)
    return figures + [own.for_camera for own in resting], AFLOAT * afloat


def _squared_up(camera: CameraModel, figures: list[Figure]) -> CameraModel:
    """Turned so that the longest block is along an axis: for a room whose lines say nothing."""
    blocks = [
        f.model.values[0, 0] for f in figures if f.model.values.shape[-1] == structures.HEADING + 1
    ]
    if not blocks or not camera.spreads[HEADING]:
        return camera
    longest = max(blocks, key=lambda values: values[[structures.WIDTH, structures.DEPTH]].max())
    return camera.at(
        HEADING, 180 + structures.off_square(camera.values[HEADING] - longest[structures.HEADING])
    )


def _starts(scene: Observations, camera: CameraModel) -> list[CameraModel]:
    lines = segments_of(scene)
    views = views_by_lines(camera, lines, scene.tracks) if len(lines.ends) else []
    if camera.spreads[PITCH] and (not views or views[0][0] > _TELLING_LINES):
        hope = views[0][0] / 2 if views else 0  # What the lines may yet give them.
        for way in _PITCHES:
            own = camera.at(PITCH, camera.usual[PITCH] + way * camera.spreads[PITCH])
            views.append((hope + way**2 / 2 + oddness(own, scene.tracks), own))
    # Starts that are near each other end in one place.
    starts: list[CameraModel] = []
    for cost, view in sorted(views, key=lambda view: view[0]):
        apart = all(
            (np.abs(view.values - own.values)[[PITCH, FOCAL]] > (7, 0.5)).any() for own in starts
        )
        if apart and len(starts) < _RIVALS and cost < min(c for c, _ in views) + _RIVAL_MARGIN:
            starts.append(view)
    return starts


def _with_pitch_prior(scene: Observations, camera: CameraModel) -> CameraModel:
    """The head says at what angle each thing is seen, which gives a prior on the camera's pitch."""
    described = [track.descriptions[0] for track in scene.tracks if track.descriptions]
    if not described or not camera.spreads[PITCH]:
        return camera
    middles = np.array([anchor_of(each.mask_box)[0] for each in described])
    below_axis = elevation_of(camera.at(PITCH, 0).pinhole.rays(middles))
    pitches = np.degrees([each.measures[ELEVATION] for each in described] - below_axis)
    weights = np.degrees([each.scales[ELEVATION] for each in described]) ** -2
    usual, spreads = camera.usual.copy(), camera.spreads.copy()
    usual[PITCH] = np.average(pitches, weights=weights)
    spreads[PITCH] = np.hypot(2**0.5 * weights.mean() ** -0.5, _LEAST_PITCH_SPREAD)
    log.info("the head puts the pitch at %.0f ± %.0f degrees", usual[PITCH], spreads[PITCH])
    return replace(camera.at(PITCH, usual[PITCH]), usual=usual, spreads=spreads)


def _best_start(
    scene: Observations, camera: CameraModel, world: World, shortlists: Shortlists
) -> tuple[CameraModel, Array]:
    """Also the variances that the other starts add, if they end elsewhere and fit about as well."""
    lines, starts = segments_of(scene), _starts(scene, camera)
    results = []
    for start in starts or [camera]:
        start = at_usual_scale(start, scene.tracks)
        figures, penalty = _rough_figures(scene, start, world, shortlists)
        joint = fit_together(start, figures, lines, _ROUGH)
        log.debug("from %s to %s: %s", start.values, joint.camera.values, joint.costs)
        results.append((joint.cost + penalty, joint))
    least, best = min(results, key=lambda result: result[0])
    weights = np.exp([(least - cost) / _RIVAL_COST for cost, _ in results])
    apart = np.array([joint.camera.values - best.camera.values for _, joint in results])
    variances = weights @ apart**2 / weights.sum() * np.isin(np.arange(7), (PITCH, FOCAL))
    is_square = best.costs["lines"] <= _TELLING_LINES / 3
    return best.camera if is_square else _squared_up(best.camera, best.figures), variances


def refined_by(
    scenes: Sequence[Observations], main: Observations, camera: CameraModel, world: World
) -> Joint:
    """The camera of the `main` scene, fitted again together with the bodies of several."""
    figures = [
        own
        for scene in scenes[-_MOST_SCENES:]
        for own in lay_out(Proposer(scene, camera, world)).figures
    ]
    return fit_together(camera, figures, segments_of(main, _MOST_SHORT_NEAR), _FINE)


def calibrate(scene: Observations, camera: CameraModel, world: World) -> Joint:
    """`camera` holds what is known beforehand."""
    lines = segments_of(scene, _MOST_SHORT_NEAR)
    shortlists: Shortlists = {}
    found, variances = _best_start(scene, _with_pitch_prior(scene, camera), world, shortlists)
    for _ in range(2):
        start = at_usual_scale(found, scene.tracks)
        figures = lay_out(Proposer(scene, start, world, shortlists=shortlists)).figures
        joint = fit_together(start, figures, lines, _FINE)
        found = joint.camera
        log.debug("refined to %s: %s", found.values, joint.costs)
        if (np.abs(found.values - start.values)[1:] < _SETTLED[1:]).all():
            break
    joint = tidied(joint, lines, world.usual_cameras(joint.camera, scene.size))
    doubt = np.diag(variances * (joint.camera.spreads > 0))
    return replace(joint, covariance=joint.covariance + doubt)
