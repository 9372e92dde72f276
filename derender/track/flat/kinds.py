"""Which flat tracks are things, and which are only part of the picture.

Sizes are in units of a usual thing's width.
"""

from __future__ import annotations

import numpy as np

from derender.geometry.rotation import Array
from derender.track.outlines import areas, middles
from derender.track.types import Track

BOLD = 90  # The contrast of a thing. Scenery is paler.
_DETECTED, _SURELY = 0.6, 0.9  # Scores.
_LASTING, _FEWEST = 0.6, 3  # The share of the frames; and the pictures that a mover must be in.
_SPECK, _SMALL = 0.03, 0.22  # Areas.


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
