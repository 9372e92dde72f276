"""Tracking a thing from one mask. In the keyframes, it is detected by its colours."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import Detections, mask_box
from derender.models.head_inputs import HeadNetwork
from derender.track.assembly import track_of
from derender.track.background import Background, reduced, regions_of
from derender.track.color import cells_of, core_of, differs, grow, palette_of
from derender.track.describing import describe, views_of
from derender.track.detecting import Detection
from derender.track.editing import crop_of
from derender.track.history import histories_of
from derender.track.linking import linked
from derender.track.patch import Grid, Patch, step_for, thumbnail
from derender.track.pictures import KeyframePictures
from derender.track.pointing import Pointer, box_at, box_overlap, share_within
from derender.track.tracker import Tracker
from derender.track.types import Keyframe, Observations, Track
from derender.video.reader import Footage

_SIZES = 0.2, 3.5  # The areas that it may have in other frames, as multiples of its own.
_CHANGE = 18  # Grey levels.
_UNCHANGED = 0.93  # It is still there if this share of its rim looks as it did.
_FAINTEST, _FAINT, _PLAIN = 8, 30, 80  # Contrasts in grey levels: a faint one is made plain.
_MOST_CANDIDATES = 4
_SAME_BOX = 0.7  # The IoU from which a candidate is a thing that already has a track.


class ColorDetector:
    """Finds a thing by histogram back-projection, where the picture differs from its own frame."""

    def __init__(self, image: Array, mask: Array) -> None:
        self._image, self._mask, self._rim = image, mask, mask & ~grow(mask, -2)
        grid = Grid.around(mask_box(mask), 3, image.shape[1::-1], step_for(mask.sum()))
        self.first, cells = Patch(grid, grid.take(mask.astype(np.float32))), cells_of(image)
        own, rest = (
            palette_of(cells[core_of(mask)[0]]),
            palette_of(cells[::3, ::3][~mask[::3, ::3]]),
        )
        self._odds = np.log((own + 2e-5) / (rest + 3e-5)).clip(-5, 5).astype(np.float32)

    def detect(self, image: Array) -> list[Patch]:
        changed = differs(image, self._image, _CHANGE)
        if 1 - changed[self._rim].mean() > _UNCHANGED:
            return [self.first]
        odds = np.where(changed | self._mask, self._odds.take(cells_of(image)), np.float32(-3))
        gap = max(round(self.first.span / 16), 1)  # A pattern's pieces are one.
        likely = grow(grow(cv2.GaussianBlur(odds, (0, 0), 0.8) > 0, gap), -gap)
        patches = (Patch.at_window(window, region) for window, region in regions_of(likely))
        fitting = [each for each in patches if _SIZES[0] < each.area / self.first.area < _SIZES[1]]
        return sorted(fitting, key=lambda e: abs(np.log(e.area / self.first.area)))[
            :_MOST_CANDIDATES
        ]


def _contrast_table(image: Array, mask: Array) -> Array:
    """A lookup table that makes a faint thing stand out from what is round it."""
    own, ground = image[mask], np.median(image[grow(mask, 5) & ~grow(mask, 2)], axis=0)
    contrast, levels = np.quantile(np.abs(own - ground).max(axis=1), 0.75), np.arange(256)[:, None]
    if not contrast < _FAINT:
        return np.tile(levels, 3).astype(np.uint8)[None]
    middle, gain = (np.median(own, axis=0) + ground) / 2, _PLAIN / max(contrast, _FAINTEST)
    return (128 + gain * (levels - middle)).clip(0, 255).astype(np.uint8)[None]


def track_from(
    video: Footage,
    scene: Observations,
    head: HeadNetwork,
    pointer: Pointer,
    image: Array,
    mask: Array,
    votes: Array,
) -> Track:
    """`mask` shows the thing in `image`, which is the pointer's frame."""
    table, start = _contrast_table(image, mask), pointer.frame
    detector = ColorDetector(plain := cv2.LUT(image, table), mask)
    box = mask_box(mask)
    others = [
        t for t in scene.tracks if t.seen[start] and share_within(box, box_at(t, start)) < 0.5
    ]

    def detections(frame: int, picture: Array) -> Iterator[Detection]:
        is_known = frame == start or pointer.hint.still
        for patch in [detector.first] if is_known else detector.detect(picture):
            boxes = (box_at(track, frame) for track in others if track.seen[frame])
            if is_known or all(box_overlap(patch.box, each) < _SAME_BOX for each in boxes):
                yield replace(Detection.of(patch, votes, picture, scene.is_flat), is_exact=True)

    keys, nothing = dict[int, Keyframe](), Detections.empty(scene.size)
    tracker = Tracker(Background(reduced(plain, scene.is_flat), scene.size, scene.is_flat))
    pictures = KeyframePictures(video, scene.start)
    for number, shot in enumerate(video.frames(range(scene.start, scene.stop))):
        frame = replace(shot, image=cv2.LUT(shot.image, table))
        if number == start or number in scene.keyframes:
            keys[number] = Keyframe(number, thumbnail(frame.image), nothing)
            pictures.add(keys[number], shot.image)
        key = keys.get(number)
        tracker.see(frame, key, [*detections(number, frame.image)] if key else ())
    things = linked(tracker.things, scene.times, scene.is_flat)
    thing = next(each for each in things if keys[start] in each.sightings)
    keyframes = list(keys.values())
    (history,) = histories_of([thing], keyframes, len(scene.times))
    history = history.among(
        [t for t in scene.tracks if t in others or t.is_structure or not t.seen[start]]
    )
    outline = history.outlines[history.rows[start]]
    track = track_of(history, keyframes, scene.is_flat, crop_of(image, mask), outline, start)
    views = {history: [keys[start], *views_of(history)[1:]]}
    described = describe(head, views, pictures)[history]
    if (plain != image).any():
        track = replace(track, color=np.median(image[core_of(mask)[0]], axis=0))
    return replace(track, floorlike=False, is_pointed_at=True, links=(), descriptions=described)
