"""A scene's tracks as the user's hints have them: added, split, joined, removed and given roles.

One name at several places is one thing, and two names are two things.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.io.hints import STRUCTURES
from derender.models.detections import mask_box
from derender.models.networks import Networks
from derender.state.labels import AGENT, CLASS_COUNT, OBSTACLE, OCCLUDER
from derender.track import outlines
from derender.track.editing import during, joined, without
from derender.track.hint_masks import first_mask
from derender.track.hinted import track_from
from derender.track.pointing import (
    Pointer,
    box_at,
    box_overlap,
    color_miss,
    filling,
    hull_at,
    is_fixture,
    share_within,
    tracks_meant,
    under,
)
from derender.track.types import Observations, Track
from derender.video.reader import Footage

_LABELS = {
    "agent": slice(AGENT - 1, AGENT),
    "object": slice(0, AGENT - 1),
    "obstacle": slice(OBSTACLE - 1, OBSTACLE),
    "screen": slice(OCCLUDER - 1, OCCLUDER),
}
_SAME, _PART = 0.6, 0.8  # The IoU of two boxes of one thing; the share of a part that is in it.
_TAKEN_IN = 0.3  # The share of a thing that another's mask covers.
_APART = 1.0  # The widest gap between two parts of a solid, in the smaller one's extent.
_KEPT = 8  # Frames; and tracks that were sought.


class Pixels:
    """The frames of one scene, which are read only for a hint that its tracks do not answer."""

    def __init__(self, video: Footage, scene: Observations, networks: Networks) -> None:
        self._video, self._scene, self._networks = video, scene, networks
        # Not a method, or a cycle would keep the video in memory long after its use.
        self.image = lru_cache(_KEPT)(lambda n: next(video.frames({scene.start + n})).image)
        self._sought: dict[bytes, Track | list[Track]] = {}

    def _seek(self, pointer: Pointer) -> Track | list[Track]:
        scene, image = self._scene, self.image(pointer.frame)
        if not (found := first_mask(pointer, image, self._networks.segmenter)):
            return []
        known = (
            [] if pointer.mask is not None else filling(scene, pointer.frame, mask_box(found[0]))
        )
        head = self._networks.describer
        return known or track_from(self._video, scene, head, pointer, image, *found)

    def seek(self, pointer: Pointer) -> Track | list[Track]:
        """A new track; or the old ones that it proves to be, or none if nothing stands out."""
        place = (pointer.frame, bool(pointer.hint.still), pointer.pixel, pointer.box, pointer.mask)
        key = b"|".join(np.asarray(each).tobytes() for each in place if each is not None)
        if key not in self._sought:
            self._sought = dict([*self._sought.items()][-_KEPT:]) | {key: self._seek(pointer)}
        return self._sought[key]


def told(pointers: Sequence[Pointer], key: str) -> Any:
    """What the hints of one thing say of it, or None."""
    saying = [each for each in pointers if getattr(each.hint, key) is not None]
    for first, other in itertools.pairwise(saying):
        if (value := getattr(first.hint, key)) != getattr(other.hint, key):
            raise other.refused(f"another hint says that the same thing has the {key} {value}")
    return getattr(saying[0].hint, key) if saying else None


def _with_role(votes: Array, role: str | None) -> Array:
    """Sure of the kind that was given, if the segmenter took it for another."""
    given = np.zeros(CLASS_COUNT, bool)
    given[_LABELS[role] if role else slice(None)] = True
    if votes[given].sum() <= votes[~given].sum():
        return (votes + 1e-3) * given / ((votes + 1e-3) * given).sum()
    return votes


def _leap(track: Track, start: int, stop: int) -> int:
    """The frame after `start`, and up to `stop`, in which it most likely became another thing."""
    frames = start + np.flatnonzero(track.seen[start : stop + 1])
    reaches = outlines.reaches(track.outlines)[track.rows[frames]]
    areas = outlines.areas(track.outlines)[track.rows[frames]].clip(1)
    steps = np.abs(np.diff(reaches, axis=0)).max(axis=1) / np.median(areas) ** 0.5
    return int(
        frames[1 + (steps + np.abs(np.diff(np.log(areas))) + (np.diff(frames) > 1)).argmax()]
    )


def _gaps(one: Track, other: Track, frames: Array) -> Array:
    """Between their boxes in frames that show both, in the smaller one's extent."""
    a, b = (np.array([box_at(track, n) for n in frames.tolist()]) for track in (one, other))
    gaps = np.maximum(a[:, :2] - b[:, 2:], b[:, :2] - a[:, 2:]).max(axis=1)
    return gaps / np.minimum(*((box[:, 2:] - box[:, :2]).max(axis=1) for box in (a, b))).clip(1)


def _are_apart(one: Track, other: Track) -> bool:
    """Whether they mostly show together, and far from each other."""
    frames = np.flatnonzero(one.seen & other.seen)
    is_together = len(frames) > min(one.seen.sum(), other.seen.sum()) / 2
    return bool(is_together and np.quantile(_gaps(one, other, frames), 0.75) > _APART)


def _lies_between(cover: Track, one: Track, other: Track) -> bool:
    """Whether it fills the gap between two tracks, as a screen before a wall does."""
    frames = np.flatnonzero(cover.seen & one.seen & other.seen)
    if cover in (one, other) or not len(frames):
        return False
    a, b = (box_at(track, frame := int(frames[len(frames) // 2])) for track in (one, other))
    middle = (np.maximum(a[:2], b[:2]) + np.minimum(a[2:], b[2:])) / 2
    is_there = cv2.pointPolygonTest(hull_at(cover, frame), tuple(middle.tolist()), False) >= 0
    return is_there and not (_are_apart(cover, one) or _are_apart(cover, other))


class _Editor:
    """`meant` has the tracks of each pointer, which are among the scene's `tracks`."""

    def __init__(self, scene: Observations, pointers: Sequence[Pointer], pixels: Pixels) -> None:
        self.scene, self._pixels = scene, pixels
        self.meant = {each: [each.track] if each.track else [] for each in pointers}
        self._watched = {track.origin for track in scene.tracks}

    def _replace(self, old: Sequence[Track], new: Sequence[Track]) -> None:
        """The new ones take the place of the first, and its pointers if they are one."""
        scene = self.scene
        place = next((n for n, t in enumerate(scene.tracks) if t in old), len(scene.tracks))
        tracks, doubtful = (
            tuple(t for t in each if t not in old) for each in (scene.tracks, scene.doubtful)
        )
        tracks = (*tracks[:place], *new, *tracks[place:])
        self.scene = replace(scene, tracks=tracks, doubtful=doubtful)
        for pointer, own in self.meant.items():
            if set(own) & set(old):
                heirs = [t for t in new if len(new) == 1 or t.seen[pointer.frame]]
                self.meant[pointer] = [t for t in own if t not in old] + heirs

    def _pointers(self, track: Track) -> list[Pointer]:
        return sorted((p for p, own in self.meant.items() if track in own), key=lambda p: p.frame)

    def _add(self, new: Track) -> Track:
        """It takes the place of its own fragments, and is cut out of what took it in."""
        for old in self.scene.tracks + self.scene.doubtful:
            frames = np.flatnonzero(old.seen & new.seen)
            boxes = [(box_at(old, n), box_at(new, n)) for n in frames[:: len(frames) // 20 + 1]]
            if len(frames) < old.seen.sum() / 2:
                continue
            is_free = not self._pointers(old)
            if not (old.moves or new.moves or old.cutout):
                least = _TAKEN_IN * min(new.patch.area, old.patch.area)
                if old.patch.shared(new.patch) > least and ((rest := without(old, new)) or is_free):
                    self._replace([old], [rest] if rest else [])
            elif not is_free:
                continue
            elif (
                not old.seen[new.crop_frame] and np.median([box_overlap(*b) for b in boxes]) > _SAME
            ):
                self._replace([old], [])  # It was lost, and is found again.
                new = joined([old, during(new, ~old.seen, self._pixels.image)], self._pixels.image)
            elif np.quantile([share_within(*both) for both in boxes], 0.3) > _PART:
                self._replace([old], [])
        self._replace([], [new])
        return new

    def _seek(self, pointer: Pointer) -> list[Track]:
        found = self._pixels.seek(pointer)
        if isinstance(found, Track):
            return [self._add(found)]
        scene = self.scene
        return [t for t in found if t in (*scene.tracks, *scene.doubtful)]

    def _without_strays(self, track: Track, frame: int) -> Track:
        """A doubtful track, less its stretches on a moving thing, but for that of `frame`."""
        is_on = np.zeros_like(track.seen)
        for other in (each for each in self.scene.tracks if each.moves and not each.is_structure):
            for n in np.flatnonzero(track.seen & other.seen).tolist():
                is_on[n] |= share_within(box_at(track, n), box_at(other, n)) > _PART
        for start, stop in runs_of(is_on):
            is_on[start:stop] = not start <= frame < stop
        return during(track, ~is_on, self._pixels.image) if is_on.any() else track

    def point(self, pointer: Pointer) -> None:
        tracks = tracks_meant(self.scene, pointer, lambda: self._pixels.image(pointer.frame))
        tracks = tracks or self._seek(pointer)
        tracks = (
            tracks or under(self.scene, pointer)[: not pointer.hint.is_small or pointer.box is None]
        )
        if not tracks:
            advice = "; draw a box round it" * (pointer.box is None)
            raise pointer.refused(
                f"nothing at that position stands out from the background{advice}"
            )
        self.meant[pointer] = tracks
        for track in (each for each in tracks if each in self.scene.doubtful):
            self._replace([track], [self._without_strays(track, pointer.frame)])

    def _tell_apart(self, track: Track, one: Pointer, other: Pointer) -> None:
        """Two things that are in one track at once. The one less like it is sought by itself."""
        if one.piece and other.piece:
            return
        misses = {p: color_miss(track, p, self._pixels.image(p.frame)) for p in (other, one)}
        stranger = max(misses, key=misses.__getitem__)
        if is_fixture(track) and misses[stranger] < 1:
            return  # They may be two boxes of a structure.
        self.meant[stranger] = []
        if not (found := self._seek(stranger)) or track in found:
            cause = f"another hint names the same thing {one.hint.name}"
            raise other.refused(
                f"{cause}; if they are two things, draw a box round the smaller one"
            )
        self.meant[stranger] = found

    def split(self, track: Track) -> None:
        """Between each two of its hints that have different names."""
        named, cuts = [each for each in self._pointers(track) if each.hint.name], []
        for one, other in itertools.pairwise(named):
            if one.hint.name == other.hint.name:
                continue
            is_in_turn = track.moves or np.abs(one.pixel - other.pixel).max() < 2
            if one.frame < other.frame and is_in_turn:
                cuts.append(_leap(track, one.frame, other.frame))
            elif track in self.meant[one] and track in self.meant[other]:
                self._tell_apart(track, one, other)
        if cuts and track in (*self.scene.tracks, *self.scene.doubtful):
            numbers = np.searchsorted(cuts, np.arange(len(track.rows)), "right")
            pieces = (during(track, numbers == n, self._pixels.image) for n in range(len(cuts) + 1))
            self._replace([track], list(pieces))

    def _parts(self, pointers: Sequence[Pointer]) -> list[Track]:
        return list(dict.fromkeys(track for each in pointers for track in self.meant[each]))

    def splice(self, pointers: Sequence[Pointer]) -> None:
        """A further box says where a thing is then, though its track may have gone elsewhere.

        Each of the two tracks is trusted on its own side of the frame in which they are nearest.
        """
        for first, later in itertools.pairwise(sorted(pointers, key=lambda each: each.frame)):
            parts, is_boxed = self._parts([first, later]), first.hint.box or later.hint.box
            if len(parts) != 2 or first.frame == later.frame or not is_boxed:
                continue
            one, other = parts
            frames = np.arange(len(one.rows))
            both = frames[one.seen & other.seen & (first.frame <= frames) & (frames <= later.frame)]
            gaps = _gaps(one, other, both) if len(both) else np.zeros(1)
            if max(gaps[0], gaps[-1]) <= 0 or not (
                one.seen[first.frame] and other.seen[later.frame]
            ):
                continue
            is_early = frames < max(both[gaps.argmin()], first.frame + 1)
            sides, image = {one: is_early, other: ~is_early}, self._pixels.image
            whole = joined([during(track, side, image) for track, side in sides.items()], image)
            oldest, newest = (self.meant[p][0] for p in pointers if p in (first, later))
            self._replace(parts, [replace(whole, origin=oldest.origin, moves=True)])
            if newest.origin in self._watched and (newest.seen & ~sides[newest]).any():
                self._replace([], [during(newest, ~sides[newest], image)])  # It was another thing.

    def check_together(self, pointers: Sequence[Pointer]) -> None:
        """Refuse one name for things with a wide gap between them that nothing fills."""
        parts = self._parts(pointers)
        for one, other in itertools.combinations(parts, 2):
            covers = self.scene.tracks if is_fixture(one) and is_fixture(other) else ()
            is_chained = any(not (_are_apart(t, one) or _are_apart(t, other)) for t in parts)
            if not is_chained and not any(_lies_between(t, one, other) for t in covers):
                cause = "another hint gives that name to another thing, which is in view elsewhere"
                raise pointers[-1].refused(f"{cause}; they are too far apart to be one thing")

    def join(self, pointers: Sequence[Pointer]) -> None:
        """The tracks of hints that are for one thing."""
        parts = self._parts(pointers)
        if len(parts) > 1:
            self._replace(parts, [joined(parts, self._pixels.image)])

    def _is_removed(self, track: Track) -> bool:
        """A later box round it takes the removal back. One box of several leaves the track."""
        removals: list[Pointer] = []
        for pointer in [each for each, own in self.meant.items() if track in own]:
            if pointer.hint.remove:
                removals.append(pointer)
            elif pointer.hint.box:
                self.meant |= {each: [] for each in removals}
                removals = []
        return any(not each.piece for each in removals)

    def settle(self, track: Track) -> None:
        if self._is_removed(track):
            self._replace([track], [])
            return
        if not (pointers := self._pointers(track)):
            return
        role, still = told(pointers, "role"), told(pointers, "still")
        shapes = [each for each in pointers if each.hint.shape]
        kind = role or ("obstacle" if any(p.hint.shape in STRUCTURES for p in shapes) else None)
        new = replace(track, votes=_with_role(track.votes, kind), role=kind or "")
        new = replace(new, is_pointed_at=True, moves=track.moves if still is None else not still)
        if (cutout := track.cutout) and shapes:
            if (shape := told(shapes, "shape")) in STRUCTURES:
                raise shapes[0].refused(f"a flat animation cannot hold a {shape}")
            new = replace(new, cutout=replace(cutout, shape=shape.replace("box", "cube")))
        if new.cutout and still:
            usual = np.median(new.cutout.rectangles[track.seen], axis=0)
            rectangles = np.tile(usual, (len(track.rows), 1))
            new = replace(new, cutout=replace(new.cutout, rectangles=rectangles))
        self._replace([track], [new])

    def tracks(self) -> list[Track]:
        return list(dict.fromkeys(itertools.chain(*self.meant.values())))


def corrected(
    scene: Observations, pointers: Sequence[Pointer], pixels: Pixels
) -> tuple[Observations, list[Pointer]]:
    """Also the pointers, each with its track. Those of what is removed are left out."""
    editor, things = _Editor(scene, pointers, pixels), defaultdict(list)
    for pointer in pointers:
        if not pointer.track:
            editor.point(pointer)
        things[pointer.hint.name or pointer].append(pointer)
    for pointer in pointers:
        editor.join([pointer])
    for track in editor.tracks():
        editor.split(track)
    for own in things.values():
        editor.splice(own)
        editor.check_together(own)
        editor.join(own)
    for track in editor.tracks():
        editor.settle(track)
    return editor.scene, [replace(p, track=own[0]) for p, own in editor.meant.items() if own]
