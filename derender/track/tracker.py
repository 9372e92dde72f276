"""Watching one scene: the segmenter sees some keyframes, and things are followed between them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.geometry.visibility import extent_iou
from derender.track.color import cells_of, differs, grow, palette_of
from derender.track.follow import Moment, Reference, follow, glimpse
from derender.track.guide import Detector
from derender.track.linking import linked
from derender.track.matching import Matching, is_ground, match
from derender.track.options import TrackerOptions
from derender.track.patch import Grid, Patch, thumbnail
from derender.track.recent import Recent
from derender.track.schedule import Schedule
from derender.track.tracklets import Glimpse, Place, Tracklet, box_of, detections_of, refined
from derender.track.types import Keyframe
from derender.video.reader import Frame

MAX_THINGS = 60  # Followed at once. More are passed over.
_FEW_FRAMES = 4  # Over so few, the way between two detections is a velocity.
_KEPT_BYTES = 100e6  # Of recent frames, if all of each one changes.


def _box_area(box: Array) -> float:
    return float((box[2:] - box[:2]).prod())


class Tracker:
    """Give it a scene's frames in order, then `finish`. Frames count from the scene's first."""

    def __init__(
        self, size: tuple[int, int], fps: float, detect: Detector, options: TrackerOptions
    ) -> None:
        self.size, self.fps, self.detect, self.options = size, fps, detect, options
        self.things: list[Tracklet] = []
        self.keyframes: list[Keyframe] = []
        self.times: list[float] = []
        kept = min(_KEPT_BYTES / 3 / np.prod(size), 1.2 * options.keyframe_seconds * fps)
        self._recent = Recent(max(int(kept), 8), size[1])
        self._latest: Moment
        self.is_crowded = False
        self._schedule = Schedule(options)

    def _shown(self) -> dict[Tracklet, Place]:
        return {thing: thing.place for thing in self.things if not thing.place.lost}

    def see(self, frame: Frame) -> None:
        time, image, index = frame.time, frame.image, len(self.times)
        repeats = index and image is self._latest.image
        small = self._latest.thumbnail if repeats else thumbnail(image)
        self._recent.note(frame.changed)
        self.start = frame.index - index
        self.times.append(time)
        self._latest = moment = Moment(index, image, small, self._shown())
        smooth = small if repeats else cv2.blur(small, (2, 2))
        if not index:
            self._grid, self._kept = Grid.over(small, self.size), smooth
        elif not repeats and cv2.norm(smooth, self._kept, cv2.NORM_INF) > self.options.change:
            claimed, doubt = self._follow_all(moment)
            lost = any(thing.place.lost for thing in self.things)
            self._schedule.changed(time, self._kept, smooth, claimed, doubt, lost)
            self._kept = smooth
            self._recent.append(moment)
        if time >= self._schedule.due:
            self._segment(moment)

    def finish(self) -> None:
        if self._schedule.due < np.inf:
            self._segment(self._latest)
        self.things = linked(self.things, np.array(self.times))

    def _is_stirred(self, thing: Tracklet, place: Place, moment: Moment, claimed: Array) -> bool:
        """Whether its part of the picture has changed, other than by what moves in front of it."""
        area, whole, rim = place.zone
        zone, now = rim if thing.is_structure and not place.lost else whole, moment.thumbnail[area]
        changed = differs(now, place.thumbnail[area], self.options.change + 4) & zone
        least = max(0.04 * np.count_nonzero(zone), 4) if thing.is_structure or place.lost else 2
        if np.count_nonzero(changed) >= least and not place.drift(moment.index).any():
            changed &= ~grow(claimed[area], 3 if thing.is_structure else 1)
        return bool(np.count_nonzero(changed) >= least)

    def _moved(self, last: Place, patch: Patch, moment: Moment) -> Place:
        frames = min(max(moment.index - last.index, -3), 3) or 1
        shift = patch.middle - last.patch.middle
        velocity = shift / frames * (not last.lost)
        return Place(patch, moment.index, moment.thumbnail, self._grid, velocity)

    def _is_under_way(self, thing: Tracklet) -> bool:
        return bool(np.hypot(*thing.course) > self.options.under_way * thing.span / self.fps)

    def _is_scrap(self, thing: Tracklet) -> bool:
        return bool(thing.place.patch.area < self.options.scrap * thing.area)

    @staticmethod
    def _lose(thing: Tracklet, moment: Moment, since: float = np.inf) -> None:
        thing.place = replace(thing.place, thumbnail=moment.thumbnail, lost=True)
        since = int(min(since, moment.index))
        for frame in [frame for frame in thing.glimpses if frame > since]:
            del thing.glimpses[frame]
        thing.glimpses[since] = None
        moment.places.pop(thing, None)

    def _follow_all(self, moment: Moment) -> tuple[Array, bool]:
        """The thumbnail's pixels that things which stirred cover, and whether any is in doubt."""
        claimed, doubt, found = np.zeros(moment.thumbnail.shape[:2], bool), False, []
        for thing in sorted(self.things, key=lambda thing: -np.hypot(*thing.place.velocity)):
            last = thing.place
            # Where one that was under way was lost, another may well come out.
            is_gone = last.lost and self._is_under_way(thing)
            if thing.is_ground or is_gone or not self._is_stirred(thing, last, moment, claimed):
                continue
            if not self.options.by_color:  # It is left for the segmenter to place.
                thing.place = last if last.lost else replace(last, index=moment.index)
                claimed |= last.footprint & (not thing.is_structure)
                continue
            if (patch := follow(thing, last, moment, self._reference)) is None:
                doubt |= not last.lost and last.patch.span > thing.span / 2
                self._lose(thing, moment)
                continue
            was = (detected := next(reversed(thing.sightings.values())))[0].patch
            is_most = not last.lost and max(patch.area, last.patch.area) > 0.7 * was.area
            doubt |= is_most and patch.likeness(last.patch) < self.options.steady
            doubt |= _box_area(patch.box) > self.options.outgrown * _box_area(box_of(detected)) + 50
            thing.place = moment.places[thing] = self._moved(last, patch, moment)
            if abs(np.log(patch.area / was.area)) < 0.25:
                thing.course = (thing.course + thing.place.velocity) / 2
            if patch.overlap(last.patch) < 0.97 or not thing.is_structure:
                claimed |= thing.place.footprint | last.footprint
            found.append(thing)
        for thing in found:
            thing.glimpses[moment.index] = glimpse(
                thing, thing.place.patch, moment.image, moment.places
            )
        return claimed, doubt

    def _way_back(
        self, thing: Tracklet, now: Moment
    ) -> Iterator[tuple[Moment, Place, Glimpse | None]]:
        """From a keyframe through the frames before it, until it is lost or was followed well."""
        place, seen = replace(thing.place, velocity=np.zeros(2)), thing.glimpses[now.index]
        before = [key.index for key in thing.sightings][-2:-1] or [-1]
        nothing = np.zeros(now.thumbnail.shape[:2], bool)
        for moment in self._recent.backwards():
            if moment.index >= now.index:
                continue
            if moment.index <= before[0]:
                return
            if self._is_stirred(thing, place, moment, nothing):
                patch = follow(thing, place, moment, self._reference)
                if patch is None or patch.span > self.options.outgrown * thing.span + 4:
                    return
                place = self._moved(place, patch, moment)
                seen = glimpse(thing, patch, moment.image, moment.places)
            followed = moment.places.get(thing)
            if followed and followed.patch.overlap(place.patch) > self.options.agreement:
                return
            yield moment, place, seen

    def _follow_back(self, thing: Tracklet, now: Moment) -> None:
        """A new thing whose way leads onto one of which only a scrap is left is the rest of it."""
        way = list(self._way_back(thing, now))
        is_piece = len(thing.sightings) == 1 and any(
            extent_iou(place.patch.box[None], theirs.patch.box[None]) > self.options.agreement
            for moment, place, _ in way
            for other, theirs in moment.places.items()
            if other is not thing and not other.is_structure and self._is_scrap(other)
        )
        if not is_piece:
            for moment, place, seen in way:
                thing.glimpses[moment.index], moment.places[thing] = seen, place

    def _anchor(self, thing: Tracklet, matching: Matching, moment: Moment) -> bool:
        """Compare a thing with its detection, and take that instead if they disagree."""
        place, before = thing.place, list(thing.sightings)[-2].index
        detections = matching.known[thing]
        area = sum(one.patch.area for one in detections)
        # A streak of its colour adds little to its area, and much to its outline.
        is_sure = detections[0].score > self.options.sure_score
        overshoots = is_sure and place.patch.overshoot(box_of(detections)) > self.options.overshoot
        unmoved = place.index <= before and area < 1.2 * place.patch.area
        is_clump = (
            not is_sure and area > self.options.clump * place.patch.area and self.options.by_color
        )
        if (unmoved or is_clump) and not (place.lost or overshoots):
            return False
        patch, palette = refined(
            detections, matching.everything, moment.image, self.options.by_color
        )
        thing.palette = (thing.palette + palette) / 2
        if not (self.options.by_color or place.lost):
            thing.place = self._moved(replace(place, index=before), patch, moment)
            thing.course = (thing.course + thing.place.velocity) / 2
            return True
        if not (place.lost or overshoots) and patch.overlap(place.patch) > self.options.agreement:
            return False
        last = list(thing.sightings.values())[-2][0].patch
        thing.course = (detections[0].patch.middle - last.middle) / (moment.index - before)
        velocity = thing.course * (moment.index - before <= _FEW_FRAMES)
        thing.place = Place(patch, moment.index, moment.thumbnail, self._grid, velocity)
        return True

    def _lose_undetected(self, matching: Matching, moment: Moment) -> None:
        for thing in [thing for thing in self._shown() if thing not in matching.known]:
            place = thing.place
            if not self.options.by_color and place.index == moment.index and not thing.is_structure:
                self._lose(thing, moment)
            elif self._is_under_way(thing) and self._is_scrap(thing):
                self._lose(thing, moment, place.index + 1)  # That was the last of it, or never it.
            elif thing in matching.stuck:
                self._lose(thing, moment, next(reversed(thing.sightings)).index + _FEW_FRAMES)

    def _begin(self, matching: Matching, key: Keyframe, moment: Moment) -> list[Tracklet]:
        """Tracklets for the detections that are of no known thing."""
        room, begun = max(MAX_THINGS - len(self._shown()), 0), []
        self.is_crowded |= len(matching.new) > room
        for found in matching.new[:room]:
            patch, palette = refined(
                found, matching.everything, moment.image, self.options.by_color
            )
            place = Place(patch, moment.index, moment.thumbnail, self._grid, np.zeros(2))
            begun.append(thing := Tracklet(place, palette, found[0].color, found[0].appearance))
            thing.is_ground = is_ground(found[0], key)
            thing.sight(key, found)
        self.things += begun
        return begun

    def _reference_in(self, moment: Moment) -> Reference:
        free = np.ones(moment.thumbnail.shape[:2], bool)
        for thing in self.things:
            thing.imprint = None if thing.place.lost else thing.place.patch
            free &= ~thing.place.footprint | thing.is_ground | thing.place.lost
        return Reference(moment.image, palette_of(cells_of(moment.thumbnail)[grow(free, -1)]))

    def _segment(self, moment: Moment) -> None:
        image, options, placed = moment.image, self.options, []
        found = self.detect(self.start + moment.index, image, options.least_score)
        self.keyframes.append(key := Keyframe(moment.index, moment.thumbnail, found))
        matching = match(self.things, detections_of(found, image), key, self.fps)
        for thing, detections in matching.known.items():
            thing.sight(key, detections)
            trusted = not thing.is_ground and thing not in matching.merged
            placed += [thing] * (trusted and self._anchor(thing, matching, moment))
        strayed = any(matching.known[thing][0].score > options.sure_score for thing in placed)
        self._lose_undetected(matching, moment)
        placed += self._begin(matching, key, moment)
        moment.places.update(self._shown())
        self._reference = self._reference_in(moment)
        for thing in placed:
            thing.glimpses[moment.index] = glimpse(thing, thing.place.patch, image, moment.places)
            if not thing.is_ground and options.by_color:
                self._follow_back(thing, moment)
                thing.bridge(round(options.bridged_seconds * self.fps))
        self._schedule.keyed(self.times[-1], bool(placed), strayed)
        self._recent.append(moment)
