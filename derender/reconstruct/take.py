"""A scene with its hints, and the parts of its fit that most hints leave alone, which are kept.

A fit takes the same steps whether or not anything was kept, so it gives the same state.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from derender.errors import HintError
from derender.io.hints import KnownSize
from derender.reconstruct.camera.viewpoint import Viewpoint, Wishes, find_viewpoint
from derender.reconstruct.flat import flat_viewpoint
from derender.reconstruct.layout import Layout, lay_out
from derender.reconstruct.loop import SceneFit, fit_scene
from derender.reconstruct.proposals import Proposer
from derender.reconstruct.shapes.obstacles import Structure
from derender.track.corrections import Pixels, corrected
from derender.track.pointing import Pointer
from derender.track.types import Observations, Track

_KEPT_FITS = 4


@dataclass(frozen=True, eq=False)
class Take:
    """A scene, and what the user says of it."""

    scene: Observations
    video: int = 0  # Tells the videos of one fit apart.
    pointers: Sequence[Pointer] = ()
    size: KnownSize | None = None
    unhinted: Take | None = None  # As it was watched, before its tracks were corrected.
    pixels: Pixels | None = None  # Only until its pointers have been applied to its tracks.

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """An error of a hint within it is marked as this video's."""
        try:
            yield
        except HintError as error:
            error.video = self.video
            raise

    def corrected(self, pointers: Sequence[Pointer]) -> Take:
        """With its tracks as its pointers have them, which are given with what is known of them."""
        if not self.pixels:
            return self
        scene, pointers = corrected(self.scene, pointers, self.pixels)
        return replace(self, scene=scene, pointers=pointers, pixels=None)

    @property
    def for_camera(self) -> Take:
        """Hints for things leave the camera alone, unless no small thing was found without them."""
        plain = self.unhinted or self
        is_enough = any(not track.is_structure for track in plain.scene.tracks)
        return plain if is_enough or not self.pointers else self

    @cached_property
    def _viewpoints(self) -> dict[str, Viewpoint]:
        return {}

    @cached_property
    def _fits(self) -> dict[str, list[SceneFit]]:
        return {}

    @cached_property
    def baselines(self) -> dict[object, Any]:
        """The latest fit without hints in which it was the first take."""
        return {}

    def viewpoint(self, wishes: Wishes) -> Viewpoint:
        scene, kept = self.for_camera.scene, self.for_camera._viewpoints
        if (key := repr(wishes)) not in kept:
            is_flat = scene.is_flat
            kept[key] = (
                flat_viewpoint(scene, wishes.world) if is_flat else find_viewpoint(scene, wishes)
            )
        return kept[key]


def _digest(scene: Observations) -> str:
    """Of all that a hint can change in its tracks."""
    total = hashlib.sha256(repr((len(scene.tracks), len(scene.doubtful))).encode())
    for track in scene.tracks + scene.doubtful:
        total.update(repr((track.moves, track.is_pointed_at, len(track.descriptions))).encode())
        for each in (track.votes, track.rows, track.outlines, track.outline, track.crop.mask):
            total.update(each.tobytes())
    return total.hexdigest()


def _for_the_loop(take: Take) -> Observations:
    """It need not know what is pointed at, unless the world could take that for the floor."""
    tracks = [replace(t, is_pointed_at=t.is_pointed_at and t.floorlike) for t in take.scene.tracks]
    scene, plain = replace(take.scene, tracks=tuple(tracks)), (take.unhinted or take).scene
    return plain if _digest(scene) == _digest(plain) else scene


def _afresh(proposer: Proposer) -> Proposer:
    """What it learns from here on is not kept."""
    return replace(proposer, known=dict(proposer.known), shortlists=dict(proposer.shortlists))


def _layout(scene: Observations, view: Viewpoint, known: dict[Track, list[Structure]]) -> Layout:
    if view.layout and view.layout.proposer.scene is scene:
        return replace(view.layout, proposer=_afresh(view.layout.proposer))
    return lay_out(Proposer(scene, view.camera, view.world, known))


def _carried_to(scene: Observations, fit: SceneFit) -> SceneFit:
    old = fit.proposer.scene
    new = dict(zip(old.tracks + old.doubtful, scene.tracks + scene.doubtful, strict=True))
    hypotheses = {new[track]: own.of(new[track]) for track, own in fit.hypotheses.items()}
    return SceneFit(replace(_afresh(fit.proposer), scene=scene), hypotheses, fit.ground)


def looped(takes: Sequence[Take], viewpoint: Viewpoint) -> list[SceneFit]:
    """The loop's fit of each 3D scene of one video, in which obstacles that look alike are one."""
    scenes, kept = [*map(_for_the_loop, takes)], (takes[0].unhinted or takes[0])._fits
    world = viewpoint.world.name, vars(viewpoint.world), bool(viewpoint.layout)
    key = repr((viewpoint.camera.values.tolist(), world, [*map(_digest, scenes)]))
    if key not in kept:
        known: dict[Track, list[Structure]] = {}
        for old in [*kept][: 1 - _KEPT_FITS]:
            del kept[old]
        kept[key] = [*map(fit_scene, [_layout(scene, viewpoint, known) for scene in scenes])]
    kept[key] = kept.pop(key)  # The one that was used longest ago goes first.
    return [_carried_to(take.scene, fit) for take, fit in zip(takes, kept[key], strict=True)]
