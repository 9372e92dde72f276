"""The multi-object tracker, for 3D scenes, flat animations and things that the user points at.

Between keyframes, each thing whose pixels change is followed (`follow.py`). At a keyframe:

1. Associate: detections are assigned to the followed things (`association.py`).
2. Correct: a thing that disagrees with its detection takes the detection's mask.
3. Spawn: every other detection starts a tracklet, however weak it is.
4. Follow back: corrected and new things are followed back through the frames before.
5. Prune: tracklets that are no longer detected stop being followed.

Afterwards, `linking.py` joins tracklets across gaps and `existence.py` judges which are things.
The camera must be still, and the segmenter never depends on the tracker's state.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.track import outlines
from derender.track.association import WITHIN, associate
from derender.track.background import Background
from derender.track.color import (
    ALIKE,
    cells_of,
    differs,
    grow,
    mean_color,
    palette_of,
    thing_palette,
)
from derender.track.detecting import Detection, box_of, joined, refined
from derender.track.eyes import Eyes, find_eyes
from derender.track.flat.turning import signature_of
from derender.track.follow import FrameContext, Reference, follow
from derender.track.patch import Grid, Patch, step_for, thumbnail
from derender.track.recent import Recent
from derender.track.tracklets import SURE_SCORE, Observation, Tracklet, TrackState
from derender.track.types import Keyframe
from derender.video.reader import Frame

MAX_THINGS = 60  # That are followed at once. Past this, the least sure detections start nothing.
_CHANGE, _STIRRED = 10, 14  # Grey levels of a thumbnail: for a frame to be read; and a thing.
_AGREEMENT = 0.7  # The IoU of two masks that agree.
_OVERSHOOT = 0.2  # The most by which a followed mask may pass a sure detection, in its extents.
_CLUMP = 2.0  # An unsure detection of so many times a thing's area is of several things.
_OUTGROWN = 1.45  # What is followed back to so many times its span has strayed.
_SCRAP = 0.3  # So little of a thing's area is followed back no further than the last keyframe.
_GIVEN_UP = 0.15  # The confidence under which a tracklet is no longer followed.
_RECENT_BYTES = 100e6  # Of frames that are kept for following back, if all of each one changes.


class Tracker:
    """Give it a scene's frames in order. Frames count from the scene's first.

    In a grey 3D video a shadow looks like its thing, so `by_color` is false, every frame that
    changes must be a keyframe, and masks are the segmenter's own.
    """

    def __init__(self, background: Background, by_color: bool = True) -> None:
        self.things: list[Tracklet] = []
        self.is_crowded = False
        self._background, self._by_color, (width, height) = background, by_color, background.size
        self._recent = Recent(max(int(_RECENT_BYTES / (3 * width * height)), 8), height)
        self._followed: list[Tracklet] = []
        self._frame: FrameContext | None = None
        self._last_key = 0
        self._smooth: Array  # The blurred thumbnail of the last frame in which anything changed.

    def see(self, frame: Frame, key: Keyframe | None, detections: Sequence[Detection] = ()) -> None:
        """Take the next frame, with its detections if it is a keyframe."""
        last, image = self._frame, frame.image
        small = last.thumbnail if last and image is last.image else thumbnail(image)
        states = {thing: thing.state for thing in self._followed if not thing.state.lost}
        self._frame = context = FrameContext(last.index + 1 if last else 0, image, small, states)
        self._recent.note(frame.changed)
        smooth = self._smooth if last and image is last.image else cv2.blur(small, (2, 2))
        if not last:
            self._grid, self._smooth = Grid.over(small, self._background.size), smooth
        elif cv2.norm(smooth, self._smooth, cv2.NORM_INF) > _CHANGE:
            self._smooth = smooth
            self._follow_all(context)
            self._recent.append(context)
        if key:
            self._update(context, key, detections)
            self._recent.append(context)

    def _observe(self, thing: Tracklet, patch: Patch, image: Array) -> Observation:
        outline, eyes, signature = outlines.trace(patch, image), Eyes(), None
        if self._background.is_flat:
            signature = signature_of(patch, image)
        elif not thing.is_structure:
            eyes, spoiled = find_eyes(image, patch, outline, thing.color)
            spoiled &= outline[:, outlines.KIND] != outlines.CUT
            outline[spoiled, outlines.KIND] = outlines.INSIDE
        return Observation(outline.astype(np.float32), patch.contours, eyes, signature)

    @staticmethod
    def _is_stirred(thing: Tracklet, state: TrackState, frame: FrameContext, passed: Array) -> bool:
        """Whether its part of the picture has changed, other than where something has `passed`."""
        area, whole, rim = state.zone
        zone = rim if thing.is_structure and not state.lost else whole
        changed = differs(frame.thumbnail[area], state.thumbnail[area], _STIRRED) & zone
        least = max(0.04 * np.count_nonzero(zone), 4) if thing.is_structure or state.lost else 1
        if np.count_nonzero(changed) >= least and not state.drift(frame.index).any():
            changed &= ~grow(passed[area], 3 if thing.is_structure else 1)
        return bool(np.count_nonzero(changed) >= least)

    def _follow_all(self, frame: FrameContext) -> None:
        """The fastest come first, since they explain the changes where they pass."""
        passed = np.zeros(frame.thumbnail.shape[:2], bool)
        for thing in sorted(self._followed, key=lambda each: -np.hypot(*each.state.velocity)):
            if not self._is_stirred(thing, last := thing.state, frame, passed):
                continue
            if (state := follow(thing, last, frame, self._reference)) is None:
                thing.lose(frame.index)
                thing.state = replace(thing.state, thumbnail=frame.thumbnail)
                frame.states.pop(thing, None)
                if last.velocity.any():  # Where it went out of sight, another may well come out.
                    self._followed.remove(thing)
                continue
            thing.state = frame.states[thing] = state
            thing.observations[frame.index] = self._observe(thing, state.patch, frame.image)
            is_moved = not thing.is_structure or state.patch.overlap(last.patch) < 0.97
            if is_moved and thing.confidence > 0.5 and not thing.nested:
                passed |= state.footprint | last.footprint

    def _state_at(self, pieces: list[Detection], frame: FrameContext) -> tuple[TrackState, Array]:
        """A state and a palette from a thing's detections."""
        size = self._background.size
        if len(pieces) == 1 and pieces[0].is_exact:
            patch = pieces[0].patch
        elif self._by_color and not self._background.is_flat:  # That would cut off a drawn stroke.
            patch = refined(pieces, self._sure, frame.image)
        else:
            grid = Grid.around(box_of(pieces), 4, size)
            patch = Patch(grid, joined(pieces, grid))
        grid = Grid.around(patch.box, 0.4 * patch.area**0.5 + 4, size, step_for(patch.area))
        crop, mask = grid.take(frame.image), patch.covers(grid)
        color, velocity = mean_color(crop, mask), np.zeros(2)
        state = TrackState(patch, patch, color, frame.index, frame.thumbnail, self._grid, velocity)
        return state, thing_palette(crop, mask, self._background.is_flat)

    @staticmethod
    def _taken_in(thing: Tracklet, detection: Detection, missed: list[Tracklet]) -> list[Tracklet]:
        """The missed things that its detection holds too, as when it carries one."""
        return [
            other
            for other in missed
            if other.is_confirmed and other not in thing.nested and not thing.is_structure
            if detection.patch.shared(other.state.patch) > WITHIN * other.state.patch.area
        ]

    def _correct(
        self,
        thing: Tracklet,
        pieces: list[Detection],
        taken_in: list[Tracklet],
        frame: FrameContext,
    ) -> bool:
        """Compare a thing with its detections, and return whether it takes their mask instead."""
        old, area = thing.state, sum(each.patch.area for each in pieces)
        is_sure = pieces[0].score > SURE_SCORE
        overshoots = is_sure and old.patch.overshoot(box_of(pieces)) > _OVERSHOOT
        is_unmoved = old.index <= thing.last_sighted and area < 1.2 * old.patch.area
        is_clump = (not is_sure and area > _CLUMP * old.patch.area) or bool(taken_in)
        if (is_unmoved or (is_clump and self._by_color)) and not overshoots:
            return False
        state, palette = self._state_at(pieces, frame)
        thing.palette = (thing.palette + palette) / 2
        agrees = not overshoots and state.patch.overlap(old.patch) > _AGREEMENT
        if self._by_color and (agrees or pieces[0].score < thing.confidence / 2):
            return False
        thing.state = replace(state, velocity=old.velocity)
        return True

    def _spawn(self, pieces: list[Detection], key: Keyframe, frame: FrameContext) -> Tracklet:
        thing = Tracklet(*self._state_at(pieces, frame), confidence=pieces[0].score)
        thing.sight(key, pieces)
        self.things.append(thing)
        self._followed.append(thing)
        return thing

    def _follow_back(self, thing: Tracklet, now: FrameContext, missed: list[Tracklet]) -> None:
        """Follow it until it is lost, or until it meets its own path or that of a thing like it.

        If that thing was `missed` at this keyframe, they are one. A missed thing that it meets and
        does not look like had strayed onto it.
        """
        state, seen = replace(thing.state, velocity=np.zeros(2)), thing.observations[now.index]
        since = max((key.index for key in thing.sightings if key.index < now.index), default=-1)
        nothing = np.zeros(now.thumbnail.shape[:2], bool)
        for frame in self._recent.backwards():
            if frame.index >= now.index:
                continue
            is_scrap = state.patch.area < _SCRAP * thing.area
            if frame.index <= since or (is_scrap and frame.index < self._last_key):
                return
            # It must not compete with the tracklets that it may turn out to be.
            others = {k: s for k, s in frame.states.items() if k not in missed}
            if self._is_stirred(thing, state, frame, nothing):
                found = follow(thing, state, replace(frame, states=others), self._reference)
                if found is None or found.patch.span > _OUTGROWN * thing.span + 4:
                    return
                state, seen = found, self._observe(thing, found.patch, frame.image)
            for other, met in list(frame.states.items()):
                if (since >= 0 and other is not thing) or met.patch.overlap(
                    state.patch
                ) < _AGREEMENT:
                    continue
                if other.strangeness(thing.appearance, thing.area) < ALIKE:
                    if other in missed:
                        missed.remove(other)
                        self._merge(other, thing, now)
                    return
                if (
                    other in missed
                    and other.last_sighted < frame.index
                    and thing.confidence > other.confidence
                ):
                    self._drop(other, frame.index, now)
            if not thing.state.velocity.any():
                thing.state = now.states[thing] = replace(thing.state, velocity=state.velocity)
            thing.observations[frame.index], frame.states[thing] = seen, state

    def _drop(self, thing: Tracklet, since: int, now: FrameContext) -> None:
        """Stop following a thing, which has been out of sight from the frame `since`."""
        thing.lose(since)
        now.states.pop(thing, None)
        self._followed = [each for each in self._followed if each is not thing]

    def _merge(self, earlier: Tracklet, later: Tracklet, now: FrameContext) -> None:
        earlier.take_in(later)
        earlier.confidence, earlier.nested = max(earlier.confidence, later.confidence), later.nested
        self.things.remove(later)
        self._followed = [each for each in self._followed if each not in (earlier, later)] + [
            earlier
        ]
        now.states[earlier] = now.states.pop(later)
        if later in self._reference.resting:
            self._reference.resting[earlier] = self._reference.resting[later]
        for other in later.nested:
            other.nested.add(earlier)

    def _prune(self, missed: list[Tracklet], frame: FrameContext) -> None:
        """Stop following what has moved and has long been missed, or is stuck on a twin."""
        for thing in missed:
            if thing.state.lost or thing.state.index <= thing.last_sighted:
                continue
            patch = thing.state.patch
            is_stuck = thing.confidence < 0.5 and any(
                each.patch.shared(patch) > WITHIN * patch.area
                and each.appearance.unlikeness(thing.appearance) < ALIKE
                for each in self._sure
            )
            if is_stuck or thing.confidence < _GIVEN_UP or not self._by_color:
                self._drop(thing, (thing.last_sighted + frame.index + 1) // 2, frame)

    def _update_nesting(self, new: list[Tracklet]) -> None:
        """Two are nested from when one starts within the other, until they part."""
        for thing in self._followed:
            patch = thing.state.patch
            for other in list(self._followed if thing in new else thing.nested):
                least = WITHIN * min(patch.area, other.state.patch.area)
                if other is not thing and patch.shared(other.state.patch) > least:
                    thing.nested.add(other)
                    other.nested.add(thing)
                else:
                    thing.nested.discard(other)

    def _update(self, frame: FrameContext, key: Keyframe, detections: Sequence[Detection]) -> None:
        self._sure = [each for each in detections if each.score > 0.5]
        known, fresh = associate(list(frame.states), detections, self._grid)
        missed = [thing for thing in frame.states if thing not in known]
        clumps = {t: self._taken_in(t, pieces[0], missed) for t, pieces in known.items()}
        placed = [t for t, pieces in known.items() if self._correct(t, pieces, clumps[t], frame)]
        for thing, pieces in known.items():
            thing.sight(key, pieces)
            thing.confidence = 0.6 * thing.confidence + 0.4 * pieces[0].score
        for thing in missed:
            if not (thing.is_established and any(thing in each for each in clumps.values())):
                thing.confidence *= 0.6
        room = max(MAX_THINGS - len(frame.states), 0)
        self.is_crowded |= any(pieces[0].score > SURE_SCORE for pieces in fresh[room:])
        new = [self._spawn(pieces, key, frame) for pieces in fresh[:room]]
        frame.states.update({t: t.state for t in self._followed if not t.state.lost})
        self._update_nesting(new)
        free = np.ones(frame.thumbnail.shape[:2], bool)
        for thing, state in frame.states.items():
            free &= ~state.footprint | (thing.confidence < 0.5)
        palette = palette_of(cells_of(frame.thumbnail)[grow(free, -1)])
        self._reference = Reference.of(frame, self._background, palette)
        # What was lost since the last keyframe may also be one of the new things.
        missed += [t for t in self.things if t.state.lost and t.state.index >= self._last_key]
        for thing in placed + new:
            thing.observations[frame.index] = self._observe(thing, thing.state.patch, frame.image)
            if self._by_color and thing in frame.states:
                self._follow_back(thing, frame, missed)
        self._prune(missed, frame)
        self._last_key = frame.index
