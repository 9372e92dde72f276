"""A scene's fit without hints for things, which keeps a hint from changing what it is not about.

Other things keep the hypotheses, the roles and the ids that they have in it.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from derender.fit.body import Body
from derender.reconstruct.hypothesis import Hypothesis
from derender.reconstruct.loop import SceneFit
from derender.track.pointing import Pointer, box_at
from derender.track.types import Track

_BESIDE = 4  # Pixels by which a point may miss the thing that its `id` names.


def _is_unchanged(track: Track, before: Hypothesis) -> bool:
    """Whether hints leave all that its hypothesis rests on."""
    old = before.track
    is_same = track.outlines is old.outlines and track.votes is old.votes
    is_same &= track.moves == old.moves and track.cutout is old.cutout
    is_recast = bool(track.role and track.cutout)  # A flat thing's depth follows from its role.
    return is_same and not is_recast and bool(before.bodies or not track.is_pointed_at)


def _may_rest_on(hypothesis: Hypothesis, track: Track) -> bool:
    (low, high), (own_low, own_high) = track.reach, hypothesis.track.reach
    if hypothesis.structures or not ((own_low < high).all() and (low < own_high).all()):
        return False
    supports = (each for body in hypothesis.bodies for each in body.supports)
    return track.is_structure or any(each != "floor" for each in supports)


@dataclass(frozen=True, eq=False)
class Baseline:
    """`ids` has each body's id. The bodies' own names are still patterns."""

    fit: SceneFit
    ids: dict[Body, str]

    def _covers(self, body: Body, pointer: Pointer) -> bool:
        box, track = body.pose(pointer.frame) or body.rest, body.track
        pixels = self.fit.proposer.camera.pinhole.project(box.corners)
        if track and track.seen[pointer.frame]:
            pixels = np.vstack([pixels, box_at(track, pointer.frame).reshape(2, 2)])
        low, high = pixels.min(axis=0) - _BESIDE, pixels.max(axis=0) + _BESIDE
        return bool(((low <= pointer.pixel) & (pointer.pixel <= high)).all())

    def resolved(self, pointer: Pointer) -> Pointer:
        """With the track of the body that has its hint's `id`, if that body is at its pixel."""
        body = next((body for body, own in self.ids.items() if own == pointer.hint.id), None)
        if not (body and body.track and self._covers(body, pointer)):
            return pointer
        is_piece = sum(other.track is body.track for other in self.ids) > 1
        return replace(pointer, track=body.track, piece=body.rest if is_piece else None)

    def restored(self, fit: SceneFit) -> SceneFit:
        """A fit of the corrected tracks, with the baseline's hypothesis for each of the others.

        The exception is a solid that may rest on what was added, removed or changed.
        """
        before = {track.origin: own for track, own in self.fit.hypotheses.items()}
        kept = {
            track: before[track.origin]
            for track in fit.hypotheses
            if track.origin in before and _is_unchanged(track, before[track.origin])
        }
        changed = [track for track in fit.hypotheses if track not in kept]
        changed += [own.track for own in before.values() if own not in kept.values()]
        hypotheses = dict(fit.hypotheses)
        for track, own in kept.items():
            is_open = own.bodies and hypotheses[track].bodies
            if not (is_open and any(_may_rest_on(own, other) for other in changed)):
                hypotheses[track] = own.of(track)
        return replace(fit, hypotheses=hypotheses)

    def named(self, bodies: Sequence[Body], pointers: Sequence[Pointer]) -> list[Body]:
        """Each has its id in the baseline. A new one has the next of its kind, in hint order."""
        pairs = [
            (old, new)
            for old, new in itertools.product(self.ids, bodies)
            if old.name == new.name
            and (old.track and old.track.origin) is (new.track and new.track.origin)
        ]
        names: dict[Body, str] = {}
        for old, new in sorted(
            pairs, key=lambda p: np.abs(p[0].rest.frame - p[1].rest.frame).sum()
        ):
            if new not in names and self.ids[old] not in names.values():
                names[new] = self.ids[old]
        places = {p.track: number for number, p in reversed([*enumerate(pointers)])}
        fresh = (body for body in bodies if body not in names)
        for body in sorted(fresh, key=lambda each: places.get(each.track, len(pointers))):
            taken = {*self.ids.values(), *names.values()}
            numbered = (body.name.format(f"_{number}") for number in itertools.count(2))
            if any(other.name == body.name for other in names):
                names[body] = next(own for own in numbered if own not in taken)
            else:
                names[body] = body.name.format("")
        return [replace(body, name=names[body]) for body in bodies]
