"""Captions, logos and cursors, drawn on generated frames so that they are learnt as no entity."""

from __future__ import annotations

import string

import cv2
import numpy as np
from numpy.random import Generator

from derender.geometry.rotation import Array

_LETTERS = list(string.ascii_letters + string.digits + " " * 10 + ":.")
_ARROW = np.array([(0, 0), (0, 17), (4, 13), (7, 19), (10, 18), (7, 12), (12, 12)])
_WHITE, _BLACK = (255, 255, 255), (0, 0, 0)


def _ink(rng: Generator) -> tuple[int, ...]:
    return (_WHITE, _WHITE, _BLACK, tuple(rng.integers(256, size=3).tolist()))[rng.integers(4)]


def add_text(rng: Generator, image: Array, ids: Array, text: str | None = None) -> None:
    """A caption, or a logo of a few large letters; plain, outlined, or on a plate that hides."""
    logo = rng.random() < 0.35
    text = text or "".join(
        rng.choice(_LETTERS, rng.integers(1, 4) if logo else rng.integers(4, 26))
    )
    font, scale = int(rng.integers(5)), rng.uniform(0.35, 1.4 if logo else 0.8)
    stroke = int(rng.integers(1, int(2 + 2.5 * scale)))
    (width, height), below = cv2.getTextSize(text, font, scale, stroke)
    x = int(rng.uniform(0, max(image.shape[1] - width, 1)))
    y = int(height + rng.beta(0.5, 0.5) * max(image.shape[0] - height - below, 0))
    style = rng.random()
    if style < 0.3:
        plate = (x - 4, y - height - 4), (x + width + 4, y + below + 2)
        cv2.rectangle(image, *plate, _BLACK if rng.random() < 0.6 else _ink(rng), -1)
        cv2.rectangle(ids, *plate, (0,), -1)
    elif style < 0.6:
        cv2.putText(image, text, (x, y), font, scale, _BLACK, stroke + 2, cv2.LINE_AA)
    cv2.putText(image, text, (x, y), font, scale, _ink(rng), stroke, cv2.LINE_AA)


def add_logo(rng: Generator, image: Array) -> None:
    """A disc or a plate near a corner, with a letter or two on it."""
    size, paint = np.array(image.shape[1::-1]), tuple(rng.integers(256, size=3).tolist())
    radius = int(size[1] * rng.uniform(0.035, 0.08))
    middle = np.abs(rng.integers(2, size=2) * size - radius * rng.uniform(1.2, 2.4, 2)).astype(int)
    if rng.random() < 0.6:
        cv2.circle(image, middle.tolist(), radius, paint, -1, cv2.LINE_AA)
    else:
        cv2.rectangle(image, (middle - radius).tolist(), (middle + radius).tolist(), paint, -1)
    text, scale = "".join(rng.choice(list(string.ascii_uppercase), rng.integers(1, 3))), radius / 26
    corner = middle + np.multiply(cv2.getTextSize(text, 0, scale, 2)[0], (-0.5, 0.5)).astype(int)
    cv2.putText(image, text, corner.tolist(), 0, scale, _ink(rng), 2, cv2.LINE_AA)


def add_cursor(rng: Generator, image: Array, drift: Array | float = 0.0) -> None:
    """An arrow, its head alone, or a fixation cross. `drift` moves it by shares of the picture."""
    tip = (rng.uniform(0, 1, 2) + drift).clip(0, 0.97) * image.shape[1::-1]
    scale, ink = rng.uniform(0.45, 1.5), _ink(rng)
    if (kind := rng.random()) < 0.2:
        cv2.drawMarker(image, tip.astype(int).tolist(), ink, cv2.MARKER_CROSS, int(16 * scale), 2)
        return
    outline = [
        (tip + (_ARROW if kind < 0.8 else _ARROW[[0, 1, -1]]) * scale).round().astype(np.int32)
    ]
    cv2.fillPoly(image, outline, ink, cv2.LINE_AA)
    cv2.polylines(image, outline, True, _WHITE if ink == _BLACK else _BLACK, 1, cv2.LINE_AA)
