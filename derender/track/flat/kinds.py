"""Which flat tracks are things, walls and screens, and which are only part of the picture.

Sizes are in units of a usual thing's width.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from derender.geometry.flat import Rectangle
from derender.geometry.rotation import Array
from derender.state.labels import AGENT, CLASS_COUNT, OBSTACLE, OCCLUDER
from derender.track.flat.figures import CONTRAST
from derender.track.outlines import areas, middles
from derender.track.types import Track

BOLD = 90  # The contrast of a thing. Scenery is paler.
_DETECTED, _SURELY = 0.6, 0.9  # Scores.
_LASTING, _FEWEST = 0.6, 3  # The share of the frames; and the pictures that a mover must be in.
_SPECK, _SMALL = 0.03, 0.22  # Areas.
_BROAD = 1.4  # The least width of a rug, or of a screen that is not seen to hide anything.


def is_thing(track: Track, unit: float, background: Array) -> bool:
    """Counters, sparks and highlights come and go, or change, where they are."""
    sizes = areas(track.outlines)[track.rows[track.seen]] / unit**2
    low, usual, high = np.quantile(sizes, (0.15, 0.5, 0.85))
    is_steady, is_large = low > 0.75 * high, usual > _SMALL
    way = np.ptp(middles(track.outlines)[0], axis=0).max() / unit
    travels = track.moves and len(track.outlines) >= _FEWEST and (is_large or way > 1)
    lasts = track.seen.mean() > _LASTING
    if track.score > _SURELY:
        return sum(map(bool, (track.moves or lasts, is_steady, is_large))) >= 2
    if travels:
        return bool(is_large or (is_steady and high > _SPECK))
    x, y = middles(track.outline)[0].astype(int)
    is_bold = np.abs(track.color - background[y, x]).max() > BOLD or track.score > _DETECTED
    return bool(is_bold and is_steady and lasts and is_large)


def _shown_on(box: Rectangle, tracks: Sequence[Track]) -> Array:
    """For each frame in which a thing that could hide there is on it, the share that shows."""
    found = [np.zeros(0)]
    for track in (track for track in tracks if track.moves):
        assert track.cutout
        rectangles, sizes = track.cutout.rectangles, areas(track.outlines)
        if min(box.width, box.height) > 0.7 * rectangles[:, 2:4].min():
            shares = np.append(sizes, 0)[track.rows] / np.quantile(sizes, 0.9)
            found.append(shares[box.grown(-2).holds(rectangles[:, :2])])
    return np.concatenate(found)


def _adjoins(track: Track, walls: Sequence[Track]) -> bool:
    return any(
        wall.patch.nears(track.patch.box, 6) and np.abs(wall.color - track.color).max() < CONTRAST
        for wall in walls
    )


def _labelled(track: Track, label: int) -> Track:
    return replace(track, votes=np.eye(CLASS_COUNT)[label - 1])


def sort_out(things: Sequence[Track], walls: Sequence[Track], unit: float) -> Iterator[Track]:
    """What is small and moves is no wall. Of the boxes that stay still, a screen hides things,
    and they stay in sight on a rug."""
    for track in (*things, *walls):
        assert track.cutout
        box = Rectangle._make(np.median(track.cutout.rectangles, axis=0))
        if track.moves and max(box.width, box.height) < min(_BROAD * unit, 2 * min(box[2:4])):
            yield replace(track, votes=track.votes * (np.arange(CLASS_COUNT) < AGENT))
            continue
        if track.moves or track.cutout.shape != "cube":
            yield track
            continue
        shares, is_broad = _shown_on(box, things), min(box.width, box.height) > _BROAD * unit
        is_structure = track.structure_vote > 0.5 or _adjoins(track, walls)
        if (shares < 0.5).any() and (is_structure or box.width * box.height > _BROAD * unit**2):
            yield _labelled(track, OCCLUDER)
        elif not is_structure:
            yield track
        elif not (is_broad and len(shares)):
            yield _labelled(track, OCCLUDER if is_broad and track.screen_vote > 0.5 else OBSTACLE)
