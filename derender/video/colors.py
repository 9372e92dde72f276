"""HDR and wide-gamut frames as an ordinary screen shows them, by ITU-R BT.2100 and BT.2408.

PyAV's FFmpeg has no zscale, and its own conversion takes seconds to start and dulls strong colours.
"""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np
from av import VideoFrame

from derender.geometry.rotation import Array

_PQ, _HLG = 16, 18  # H.273's codes of transfer functions...
_BT2020, _DISPLAY_P3 = 9, 12  # ...and of primaries.
_TO_BT709 = {
    _BT2020: [(1.6605, -0.5876, -0.0728), (-0.1246, 1.1329, -0.0083), (-0.0182, -0.1006, 1.1187)],
    _DISPLAY_P3: [(1.2249, -0.2249, 0), (-0.0421, 1.0421, 0), (-0.0196, -0.0786, 1.0983)],
}
_WHITE = 203  # cd/m², of a white thing in an HDR picture.
_GAMMA = 2.4
_HLG_PEAK, _HLG_GAMMA = 1000, 1.2  # The reference display's cd/m², and its system gamma.
_LUMINANCE = 0.2627, 0.6780, 0.0593  # The shares of BT.2020's red, green and blue.
_KNEE = 0.85  # Of white. Brighter colours are compressed, and keep their hue.


def needs_mapping(frame: VideoFrame) -> bool:
    return frame.color_trc in (_PQ, _HLG) or frame.color_primaries in _TO_BT709


@cache
def _light(transfer: int) -> Array:
    """For each 16-bit value, as a share of white. For HLG it is the scene's light, from 0 to 1."""
    signal = np.linspace(0, 1, 2**16)
    if transfer == _PQ:
        root = signal ** (1 / 78.84375)
        share = ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.15930176)
        return (10_000 / _WHITE * share).astype(np.float32)
    if transfer == _HLG:
        high = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        return np.where(signal < 0.5, signal**2 / 3, high).astype(np.float32)
    return (signal**_GAMMA).astype(np.float32)


def tone_mapped(image: Array, frame: VideoFrame) -> Array:
    """From a frame's 16-bit RGB to 8-bit BT.709."""
    light = _light(frame.color_trc).take(image)
    if frame.color_trc == _HLG:  # The display's gamma acts on luminance, so hues are kept.
        luminance = cv2.transform(light, np.array([_LUMINANCE]))
        light *= _HLG_PEAK / _WHITE * cv2.pow(luminance, _HLG_GAMMA - 1)[..., None]
    if matrix := _TO_BT709.get(frame.color_primaries):
        light = cv2.transform(light, np.array(matrix)).clip(0)
    if frame.color_trc in (_PQ, _HLG):
        red, green, blue = cv2.split(light)
        over = (np.maximum(np.maximum(red, green), blue) - _KNEE).clip(0)
        light *= ((_KNEE + over / (1 + over / (1 - _KNEE))) / (_KNEE + over))[..., None]
    return cv2.convertScaleAbs(cv2.pow(light, 1 / _GAMMA), alpha=255)
