"""Fitting each kind of hypothesis to tracks, for one scene and one camera."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from derender.fit.body import Body, first_frames, resolved
from derender.fit.camera import CameraModel
from derender.fit.outline import OTHER_SHAPES, SLOPE
from derender.geometry.rotation import Array
from derender.reconstruct.bodies import solid_body, structure_bodies
from derender.reconstruct.hypothesis import Hypothesis
from derender.reconstruct.motions.contact import surfaces_of
from derender.reconstruct.motions.heading import with_headings
from derender.reconstruct.motions.sightings import Sightings
from derender.reconstruct.motions.solids import follow_tumbling, follow_upright
from derender.reconstruct.motions.structures import follow_structure
from derender.reconstruct.shapes.movers import Mover, Shortlists, fit_movers
from derender.reconstruct.shapes.obstacles import Structure
from derender.reconstruct.shapes.poses import values_of
from derender.reconstruct.shapes.resting import AFLOAT, Resting, fit_resting
from derender.track.outlines import KIND, NORMAL, ON_EDGE, are_usable, are_whole, turns_over
from derender.track.types import Observations, Track
from derender.worlds.generic import World
from derender.worlds.priors import Usual

_LOWEST = Usual(0.4, 0.6)  # An aspect.
FLAT_TOPPED = ("cube", "cylinder", "bowl", SLOPE, *OTHER_SHAPES)
_TUMBLING_AGENT = 15.0  # The cost of tumbling, for a thing that surely has a face.
_GUESSED = 0.3  # The share by which a distance errs that only the other things suggest.


@dataclass(frozen=True, eq=False)
class Proposer:
    """In its methods, `others` are the bodies that may hide a track, or carry it."""

    scene: Observations
    camera: CameraModel
    world: World
    #: What this camera has shown in other scenes. It gains what is new in this one.
    known: dict[Track, list[Structure]] = field(default_factory=dict)
    shortlists: Shortlists = field(default_factory=dict)

    def structure(self, track: Track, structures: list[Structure], moves: bool) -> Hypothesis:
        """With `moves`, it may be lifted, slide or swing."""
        if not structures:
            return Hypothesis(track)
        camera, times, priors = self.camera, self.scene.times, self.world.priors
        motion = follow_structure(camera, track, times, structures, priors) if moves else None
        bodies = self.world.completed(
            self.scene, camera, structure_bodies(track, structures, motion)
        )
        swung = motion and motion.figure
        figures = [swung] if swung else [each.figure for each in structures if not each.poor]
        return Hypothesis(track, bodies, motion.kind if motion else "still", 0, figures, structures)

    def _resting(
        self, views: Sequence[tuple[Track, int, Array]], others: Sequence[Body]
    ) -> list[Resting]:
        """For outlines of tracks, each with its frame."""
        pinhole = self.camera.pinhole
        return fit_resting(
            self.camera,
            [
                resolved(each[None], np.array([frame]), pinhole, others)[0]
                for _, frame, each in views
            ],
            [[box for body in others if (box := body.at_rest(frame))] for _, frame, _ in views],
            self.world.priors,
            [track for track, _, _ in views],
        )

    def _still(self, track: Track, resting: Resting) -> Hypothesis:
        box, sigma, poor = resting.finished(self.camera)
        shape, supports = resting.figure.model.shape, [resting.support]
        body = Body.of(track, shape, [box], box, sigma[None], supports=supports, poor=poor)
        return Hypothesis(track, [body], "still", resting.cost, [resting.for_camera])

    def resting(self, tracks: Sequence[Track], others: Sequence[Body]) -> Iterator[Hypothesis]:
        views = [(track, track.crop_frame, track.outline) for track in tracks]
        return map(self._still, tracks, self._resting(views, others))

    def brought_nearer(self, still: Hypothesis, times: float) -> Hypothesis:
        """And smaller, so that it looks the same. It is then in the air."""
        body, eye = still.bodies[0], np.array(self.camera.pinhole.position)
        box = body.rest.scaled_about(eye, 1 / times)
        sigmas = body.sigmas + _GUESSED * np.abs(box.center - eye)
        body = replace(body, poses=[box], rest=box, supports=["air"], sigmas=sigmas)
        return replace(still, bodies=[body], cost=still.cost + AFLOAT / 2)

    def standing(
        self, track: Track, base: Body | None, carries: bool = False
    ) -> Iterator[Hypothesis]:
        """At rest on one body, or on the floor. With `carries`, another stands on it."""
        outline, priors = track.outline.copy(), self.world.priors
        if box := base and base.at_rest(track.crop_frame):
            # It is in front of what it stands on, so the edge between the two is its own.
            below = (outline[:, KIND] < 0) & (outline[:, NORMAL][:, 1] > 0.2)
            outline[below & (outline[:, 1] < self.scene.size[1] - 3), KIND] = ON_EDGE
        elif base:
            return
        if carries:  # Its sides show how high it is at the least, and it is no higher.
            flat = [form for form in priors.objects if form.shape in FLAT_TOPPED]
            lowest = [
                replace(form, aspect=_LOWEST) if form.aspect.spread > 0.1 else form for form in flat
            ]
            priors = replace(priors, objects=tuple(lowest))
        boxes = [box] if box else []
        for resting in fit_resting(self.camera, [outline], [boxes], priors, [track], True):
            yield self._still(track, resting)

    def _outlines(self, track: Track, others: Sequence[Body]) -> Array:
        return resolved(track.outlines, first_frames(track), self.camera.pinhole, others)

    def movers(self, tracks: Sequence[Track], others: Sequence[Body]) -> dict[Track, Mover]:
        """The shapes of those that are seen well enough."""
        views = {track: self._outlines(track, others) for track in tracks}
        views = {track: each for track, each in views.items() if are_usable(each).any()}
        surfaces = surfaces_of(others, -self.world.ground)
        return fit_movers(self.camera, views, surfaces, self.world.priors, self.shortlists)

    def upright(self, track: Track, mover: Mover, others: Sequence[Body]) -> Hypothesis:
        seen = Sightings.of(track, self.scene.times, self._outlines(track, others))
        trajectory = follow_upright(
            self.camera, mover, seen, surfaces_of(others, -self.world.ground)
        )
        body, figures = solid_body(track, trajectory), [mover.figure]
        return Hypothesis(track, [body], "upright", mover.cost, figures, (), mover, trajectory)

    def solid(self, track: Track, others: Sequence[Body], moves: bool) -> Iterator[Hypothesis]:
        """The best solid: at rest, or with `moves` on an upright path if it is seen well enough."""
        if not moves:
            yield from self.resting([track], others)
        elif mover := self.movers([track], others).get(track):
            yield self.upright(track, mover, others)

    def retraced(
        self, hypothesis: Hypothesis, others: Sequence[Body], base: Body | None = None
    ) -> Hypothesis:
        """A solid's path again, with other things to stand on. It is sized to stand on `base`."""
        old = hypothesis.trajectory
        assert old
        surfaces, pinhole = surfaces_of(others, -self.world.ground, base), self.camera.pinhole
        new = old.on(pinhole, surfaces)
        return replace(hypothesis, bodies=[solid_body(hypothesis.track, new)], trajectory=new)

    def carrying(self, base: Hypothesis, rider: Body) -> Hypothesis:
        """A thing that is fixed in the air, moved to the depth at which another passes over it."""
        centers = [base.bodies[0].rest.center, *(box.center for box in rider.poses if box)]
        pixels, depths = self.camera.pinhole.project_with_depth(np.array(centers))
        nearest = np.linalg.norm(pixels[1:] - pixels[0], axis=1).argmin()
        return replace(self.brought_nearer(base, depths[0] / depths[1 + nearest]), cost=base.cost)

    def headed(self, hypothesis: Hypothesis, targets: Array | None) -> Hypothesis:
        """An upright one again, given its role. An agent has `targets` (n, 3) to look at."""
        assert hypothesis.mover and hypothesis.trajectory
        trajectory, mover = hypothesis.trajectory, hypothesis.mover
        if targets is not None:
            trajectory = with_headings(self.camera, trajectory, mover, targets)
        elif mover.tilts:  # Only an agent does.
            seen, surfaces = trajectory.sightings, trajectory.surfaces
            trajectory = follow_upright(self.camera, replace(mover, tilts=False), seen, surfaces)
        body = solid_body(hypothesis.track, trajectory)
        return replace(hypothesis, bodies=[body], trajectory=trajectory)

    def _rests(self, current: Hypothesis, others: Sequence[Body]) -> list[tuple[int, str, Array]]:
        """Frames from which to follow it, each with a shape and its values there."""
        track = current.track
        whole = np.flatnonzero(track.seen & are_whole(track.outlines)[track.rows])
        views = [(track, track.crop_frame, track.outline)]
        views += [(track, frame, track.outlines[track.rows[frame]]) for frame in whole[[0, -1]]]
        found = self._resting(views, others)
        structures = current.structures or self.known.get(track, ())
        blocks = [each for structure in structures for each in structure.boxes]
        is_block = len(blocks) == 1
        rests = [(track.crop_frame, "cube", values_of(blocks[0]))] if is_block else []
        # A fallen block often lies among others, and then fits well only for showing little.
        rows, first = [int(np.argmin([each.total for each in found]))], 1
        is_oblong = current.mover and current.mover.is_oblong
        if is_oblong and turns_over(np.array([views[rows[0]][2], views[first][2]])):
            rows.append(first)
        for row in rows:
            frame, model = views[row][1], found[row].figure.model
            if model.shape != "sphere":
                rests.append((frame, model.shape, model.values[0, 0]))
            if model.shape == "cylinder" and not is_block:
                rests.append((frame, "cube", values_of(model.boxes()[0])))
        return rests

    def tumbling(self, current: Hypothesis, others: Sequence[Body]) -> Iterator[Hypothesis]:
        track, surfaces = current.track, surfaces_of(others, -self.world.ground)
        if not are_usable(outlines := self._outlines(track, others)).any():
            return
        seen = Sightings.of(track, self.scene.times, outlines)
        for frame, shape, values in self._rests(current, others):
            trajectory = follow_tumbling(self.camera, shape, seen, frame, values, surfaces)
            body, cost = solid_body(track, trajectory), _TUMBLING_AGENT * track.agent_vote
            yield Hypothesis(track, [body], "tumble", cost, trajectory=trajectory)
