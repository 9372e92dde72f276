"""A thing's look in a few words, by which it is known in other videos, where its id may differ."""

from __future__ import annotations

import bisect
import colorsys
import re
from collections.abc import Sequence

from derender.state.labels import AGENT

#: The hue in degrees at which each colour ends.
_HUES = {15: "red", 42: "orange", 72: "yellow", 165: "green", 195: "cyan", 255: "blue"}
_HUES |= {305: "purple", 335: "pink", 361: "red"}
# Values, saturations and chromas of HSV, from 0 to 1.
_LEAST_CHROMA, _LEAST_SATURATION = 0.08, 0.18  # What has less of either has no hue.
_BLACK, _WHITE = 0.22, 0.8  # The values between which that is grey.
_BROWN = {"orange": 0.62, "yellow": 0.35}  # The values under which these are brown.
_PINK = 0.45  # A light red of a lower saturation.
_AUTOMATIC_ID = re.compile(
    r"(agent|goal|object|obstacle|barrier|occluder|ramp_(platform|slope)|pit_(side(_part)?|bridge))"
    r"(_\d+)*(_with_door_\d+)?"
)


def color_name(color: Sequence[float]) -> str:
    """The basic colour term of an RGB colour. Shading leaves a hue, so most terms rest on that."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in color))
    if saturation * value < _LEAST_CHROMA or saturation < _LEAST_SATURATION:
        return "black" if value < _BLACK else "white" if value > _WHITE else "grey"
    name = [*_HUES.values()][bisect.bisect([*_HUES], 360 * hue)]
    if value < _BROWN.get(name, 0):
        return "brown"
    return "pink" if name == "red" and saturation < _PINK and value > _WHITE else name


def look_of(color: Sequence[float] | None, shape: str | None, label: int) -> str:
    """Such as "red sphere". What is no plain solid is a "thing", and a wall is a "box"."""
    noun = "box" if shape == "cube" and label > AGENT else shape or "thing"
    return f"{color_name(color)} {noun}" if color else noun


def is_automatic(name: str) -> bool:
    """Whether an id is of the kind that is dealt out in each video, and no user's name."""
    return bool(_AUTOMATIC_ID.fullmatch(name))
