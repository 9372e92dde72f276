"""The fixtures of a flat animation: the walls and screens that are drawn on its background."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from derender.geometry.flat import Rectangle
from derender.geometry.rotation import Array
from derender.models.detections import Detections
from derender.state.labels import CLASS_COUNT, OBSTACLE, OCCLUDER
from derender.track import outlines
from derender.track.flat.background import ground_of
from derender.track.flat.bars import find_bars, ink_of
from derender.track.flat.kinds import BOLD, sort_out
from derender.track.patch import Patch
from derender.track.types import Crop, Cutout, Track

_USUAL_UNIT = 0.06  # A thing's width as a share of the picture's, if there is no thing.


def _unit(things: Sequence[Track], picture: Array) -> float:
    spans = [np.median(t.cutout.rectangles[:, 2:4], axis=0).max() for t in things if t.cutout]
    return max(float(np.median(spans or _USUAL_UNIT * max(picture.shape))), 8)


def fixture_track(rectangle: Rectangle, label: int, picture: Array, frame_count: int) -> Track:
    """The track of a rectangle that is in view and still in every frame."""
    (rows, columns), mask = rectangle.grown(0.5).pixels(picture.shape)
    image = np.pad(picture[rows, columns], [(2, 2), (2, 2), (0, 0)], "edge")
    mask, corner = np.pad(mask, 2), np.array([columns.start, rows.start]) - 2
    polygon = rectangle.corners.clip(0, picture.shape[1::-1])
    outline = outlines.around(polygon)
    return Track(
        votes=np.eye(CLASS_COUNT)[label - 1],
        score=1.0,
        face_vote=0.0,
        color=np.median(image[mask], axis=0).astype(np.float32),
        outlines=outline[None].astype(np.float32),
        contours=[[polygon]],
        eyes=np.zeros((1, 3)),
        rows=np.zeros(frame_count, int),
        detected=np.ones(frame_count, bool),
        moves=False,
        crop=Crop(corner, image, mask & False, mask.astype(np.float32), mask.view(np.uint8) * 0),
        crop_frame=0,
        outline=outline,
        floorlike=False,
        cutout=Cutout("cube", np.tile(rectangle, (frame_count, 1))),
    )


def with_fixtures(
    picture: Array,
    things: Sequence[Track],
    keyframes: Sequence[Detections],
    ignored: Array | None,
    frame_count: int,
) -> list[Track]:
    """Return all the tracks of a scene: its things, and then its walls and screens.

    `picture` is the background at the frames' size, with every one of `things` removed. A still
    thing may come back as a block or a screen, and is left out if it is a mark on the floor.
    """
    unit, size, walls = _unit(things, picture), picture.shape[1::-1], []
    ink = ink_of(picture, ground_of(picture, keyframes, unit), unit)
    detected = np.mean([each.masks(size).any(axis=0) for each in keyframes], axis=0) > 0.3
    screens = [
        Patch.of(window, grid)
        for each in keyframes
        for window, grid, label in zip(each.windows, each.grids, each.labels, strict=True)
        if label == OCCLUDER
    ]
    for bar in find_bars(picture, ink if ignored is None else ink & ~ignored, unit):
        area, inside = bar.rectangle.pixels(picture.shape)
        if detected[area][inside].mean() > 0.5 or bar.contrast > BOLD or bar.thickness < 0.3 * unit:
            wall = fixture_track(bar.rectangle, OBSTACLE, picture, frame_count)
            if sum(wall.patch.overlap(each) > 0.4 for each in screens) > 0.6 * len(keyframes):
                wall = fixture_track(bar.rectangle, OCCLUDER, picture, frame_count)
            walls.append(wall)
    return list(sort_out(things, walls, unit))
