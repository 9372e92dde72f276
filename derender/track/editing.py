"""Edits of tracks: a stretch of one, several as one, and one without a part of its mask."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import mask_box
from derender.track import outlines
from derender.track.color import core_of, grow
from derender.track.outlines import CUT, KIND, POINT
from derender.track.patch import Grid, Patch
from derender.track.pointing import hull_at
from derender.track.types import UNSEEN, Crop, Cutout, Track

Pictures = Callable[[int], Array]  # A scene's frame.

_SHIFT = 0.15  # Of its extent: a thing that goes so far moves.
_ASKEW = 0.85  # A figure whose turned box is this much smaller than its upright one is turned.


def crop_of(image: Array, mask: Array) -> Crop:
    box = mask_box(mask)
    grid = Grid.around(box, 0.4 * (box[2:] - box[:2]).max() + 10, image.shape[1::-1])
    own = grid.take(mask.astype(np.float32))
    nothing = np.zeros(own.shape, np.uint8)
    return Crop(grid.window[:2], grid.take(image), nothing > 0, own, nothing)


def _rectangle(polygons: Sequence[Array]) -> Array:
    """Turned by at most 45 degrees, and not at all if that is hardly tighter."""
    points = np.concatenate(polygons).astype(np.float32)
    middle, sides, turn = cv2.minAreaRect(points)
    if np.prod(sides) > _ASKEW * np.prod(extents := np.ptp(points, axis=0)):
        return np.array([*(points.min(axis=0) + extents / 2), *(extents + 1), 0])
    quarters = round(turn / 90)
    return np.array([*middle, *np.add(sides[:: (-1) ** (quarters % 2)], 1), turn - 90 * quarters])


def _throughout(rectangles: Array, seen: Array) -> Array:
    """Between two sightings it goes straight."""
    frames = np.arange(len(seen))
    return np.column_stack([np.interp(frames, frames[seen], each) for each in rectangles[seen].T])


def _shifts(around: Array) -> bool:
    middles, extents = outlines.middles(around[outlines.are_whole(around)])
    return bool(np.ptp(middles, axis=0).max() > 1 + _SHIFT * np.median(extents))


def _pictured(track: Track, frame: int, pictures: Pictures) -> Track:
    """With a crop and a colour from that frame, in which it fills its hull."""
    image = pictures(frame)
    mask = np.zeros(image.shape[:2], np.uint8)
    corners = hull_at(track, frame).clip(0.5, np.subtract(image.shape[1::-1], 0.5)) - 0.5
    cv2.fillConvexPoly(mask, corners.round().astype(np.int32), 1)
    return replace(
        track,
        crop=crop_of(image, mask > 0),
        crop_frame=frame,
        outline=track.outlines[track.rows[frame]],
        color=np.median(image[core_of(mask > 0)[0]], axis=0),
    )


def _clearest(track: Track) -> int:
    """A frame that shows it whole, and about as large as any does."""
    frames = np.flatnonzero(track.seen & outlines.are_whole(track.outlines)[track.rows])
    areas = outlines.areas(track.outlines)[track.rows[frames]]
    return int(frames[np.argsort(areas, kind="stable")[len(frames) * 2 // 3]])


def during(track: Track, frames: Array, pictures: Pictures) -> Track:
    """Only in some frames (booleans), of which at least one shows it."""
    seen = track.seen & frames
    kept, numbers = np.unique(track.rows[seen], return_inverse=True)
    rows, cutout = np.full(len(seen), UNSEEN), track.cutout
    rows[seen] = numbers
    if cutout:
        cutout = Cutout(cutout.shape, _throughout(cutout.rectangles, seen))
    part = replace(
        track,
        outlines=track.outlines[kept],
        contours=[track.contours[row] for row in kept],
        eyes=track.eyes[kept],
        rows=rows,
        moves=track.moves and _shifts(track.outlines[kept]),
        cutout=cutout,
        descriptions=[each for each in track.descriptions if seen[each.frame]],
    )
    return part if seen[track.crop_frame] else _pictured(part, _clearest(part), pictures)


def _side_by_side(whole: Track, parts: Sequence[Track], pictures: Pictures) -> Track:
    """Parts at rest keep their masks, and are the pieces of its crop."""
    image = pictures(whole.crop_frame)
    everything = Grid.over(image, image.shape[1::-1])
    masks = np.array([part.patch.onto(everything) for part in parts])
    crop = crop_of(image, masks.max(axis=0) > 0.5)
    blocked = [Patch(part.crop.grid, part.crop.blocked.astype(np.float32)) for part in parts]
    hidden = np.max([each.onto(crop.grid) for each in blocked], axis=0) > 0.5
    crop = replace(crop, blocked=hidden & ~grow(crop.mask > 0.5, 1))
    return replace(whole, crop=crop, outline=outlines.around_all([part.outline for part in parts]))


def joined(parts: Sequence[Track], pictures: Pictures) -> Track:
    """As one thing: in turn, or where they show together, side by side."""
    if len(parts) == 1:
        return parts[0]
    weights = [outlines.areas(part.outlines)[part.rows[part.seen]].sum() + 1 for part in parts]
    main, table = parts[int(np.argmax(weights))], np.array([part.rows for part in parts]).T
    seen = (table != UNSEEN).any(axis=1)
    keys = dict.fromkeys(map(tuple, table[seen].tolist()))
    numbers = {key: row for row, key in enumerate(keys)}
    rows = np.array([numbers.get(tuple(key), UNSEEN) for key in table.tolist()])
    shown = [[(p, row) for p, row in zip(parts, key, strict=True) if row != UNSEEN] for key in keys]
    around = np.array([outlines.around_all([p.outlines[row] for p, row in each]) for each in shown])
    together = (table != UNSEEN).sum(axis=1) > 1
    places = outlines.middles(np.array([part.outline for part in parts]))
    is_apart = np.ptp(places[0], axis=0).max() > _SHIFT * places[1].max()
    whole = replace(
        main,
        votes=np.average([part.votes for part in parts], axis=0, weights=weights),
        face_vote=max(part.face_vote for part in parts),
        outlines=around,
        contours=[[one for p, row in each for one in p.contours[row]] for each in shown],
        eyes=np.array([max((p.eyes[row] for p, row in each), key=tuple) for each in shown]),
        rows=rows,
        detected=np.any([part.detected & part.seen for part in parts], axis=0),
        moves=any(part.moves for part in parts) or bool(is_apart and not together.any()),
        descriptions=[
            each for part in parts for each in part.descriptions if not together[each.frame]
        ],
    )
    if main.cutout:
        rectangles = np.array([_rectangle(each) for each in whole.contours])[rows]
        for part in parts:
            assert part.cutout
            rectangles[part.seen & ~together] = part.cutout.rectangles[part.seen & ~together]
        whole = replace(whole, cutout=Cutout(main.cutout.shape, _throughout(rectangles, seen)))
    if together.sum() < seen.sum() / 2:
        return whole
    if whole.moves:
        return _pictured(whole, _clearest(whole), pictures)
    return _side_by_side(whole, parts, pictures)


def without(host: Track, thing: Track) -> Track | None:
    """A track at rest, whose mask took in another thing. None if that was most of it."""
    crop = host.crop
    taken = thing.patch.onto(crop.grid) > 0.5
    left = cv2.morphologyEx(crop.mask * ~taken, cv2.MORPH_OPEN, np.ones((3, 3)))
    if np.count_nonzero(left > 0.5) < 0.25 * np.count_nonzero(crop.mask > 0.5):
        return None
    window = np.array([0, 0, *crop.mask.shape[::-1]])
    outline = outlines.trace(Patch.of(window, left), crop.image)
    blocked = crop.blocked | grow(taken, 1)
    outline[Patch.of(window, blocked).at(outlines.beyond(outline, 2)) > 0, KIND] = CUT
    outline[:, POINT] += crop.corner
    return replace(
        host,
        crop=replace(crop, mask=left, blocked=blocked),
        outline=outline,
        outlines=outline[None],
        contours=[Patch(crop.grid, left).contours],
        eyes=host.eyes[:1],
        rows=np.where(host.seen, 0, UNSEEN),
        descriptions=(),
    )
