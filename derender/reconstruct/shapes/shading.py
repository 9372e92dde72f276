"""Whether a small thing is round or has flat faces, from how light falls on it."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.geometry.shapes import ROUND_SHAPES
from derender.track.color import grow, lightness
from derender.track.types import Crop
from derender.worlds.priors import Form

_SHADED = 0.22  # The change that is as likely on a round thing as on a flat face.
# The most that a round form costs if the light is flat, as some renderers' is; and the converse.
_MOST_IF_FLAT, _MOST_IF_SHADED = 1.5, 3.0
_WIDTH = 20  # Pixels: it is reduced to this, so that fine texture evens out.


def _shading(crop: Crop) -> float:
    """The usual change of log lightness across its width. On a flat face there is hardly any."""
    width = np.count_nonzero(crop.mask > 0.5) ** 0.5
    scale = min(_WIDTH / width, 1)
    image, mask = (
        cv2.resize(own, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        for own in (crop.image, crop.mask * ~crop.blocked)
    )
    core = grow(mask > 0.6, -2)
    if np.count_nonzero(core) < 30:
        return _SHADED
    return float(np.quantile(np.hypot(*np.gradient(lightness(image)))[core], 0.3) * width * scale)


def shading_costs(crop: Crop, forms: Sequence[Form]) -> Array:
    """A cylinder has a flat top and a round side, so it is somewhere between."""
    odds = np.clip(3 * np.log(_shading(crop) / _SHADED + 1e-6), -_MOST_IF_FLAT, _MOST_IF_SHADED)
    roundness = [0.75 if f.shape == "cylinder" else f.shape in ROUND_SHAPES for f in forms]
    return -odds * np.array(roundness, float)
