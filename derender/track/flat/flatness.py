"""Whether a video is a flat animation, by the head's view of its things."""

from __future__ import annotations

import logging

import cv2
import numpy as np

from derender.models.description import VIEW
from derender.models.head_code import EXTRA_OUTPUTS
from derender.models.head_inputs import head_input
from derender.models.networks import Networks
from derender.video.borders import Window
from derender.video.reader import Footage

log = logging.getLogger(__name__)

_MOST_MASKS = 6  # Of one frame: those with the best scores.
#: In log odds. A plain 3D scene that is filmed from the side can look flat to the head, whereas a
#: drawing seldom looks 3D.
_PRIOR_ODDS = -3.0
GUESSED_ODDS = 1.25  # Nearer to even than this, either answer is a guess.
_SETTLED_ODDS = 10.0  # Further from even than this, no more frames are read.


def flat_odds(video: Footage, networks: Networks, window: Window | None = None) -> float:
    """The log odds, as a mean over the masks in up to three frames of the longest scene.

    The head errs alike on the masks of one video, so their odds are averaged and not added. The
    second frame is mirrored, which changes its errors. Only `window` is read, if one is given.
    """
    scene, head, each, odds = max(video.scenes, key=len), networks.describer, [], _PRIOR_ODDS
    for number, frame in enumerate(video.frames({scene[0], scene[len(scene) // 2], scene[-1]})):
        image = window.crop(frame.image) if window else frame.image
        image = cv2.flip(image, 1) if number % 2 else image
        (found,) = networks.segmenter.detect([image])
        if rows := range(min(len(found), _MOST_MASKS)):
            (outputs,) = head.predict([head_input(image, found, head.spec, rows)])
            solid, above, side = outputs[:, EXTRA_OUTPUTS:][:, VIEW].T
            each += list(np.logaddexp(above, side) - solid)
            odds = _PRIOR_ODDS + float(np.mean(each))
        if abs(odds) > _SETTLED_ODDS:
            break
    log.info("the log odds of its being flat are %.1f", odds)
    return odds
