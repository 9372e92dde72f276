"""The tracker on flat discs, with a detector that knows their colours."""

import cv2
import numpy as np
import pytest

from derender.models.detections import Detections, mask_box
from derender.track.options import TrackerOptions
from derender.track.tracker import Tracker
from derender.video.reader import Frame

SIZE, FPS = (420, 280), 35
BLUE, RED = (20, 80, 200), (210, 30, 30)


def detect(_, image, __):
    masks = [mask for color in (BLUE, RED) if (mask := (image == color).all(axis=2)).sum() > 60]
    windows = np.reshape([mask_box(mask) for mask in masks], (-1, 4))
    crops = [m[b:d, a:c] for m, (a, b, c, d) in zip(masks, windows.astype(int), strict=True)]
    grids = np.array([cv2.resize(crop.astype(np.float32), (28, 28)) for crop in crops])
    return Detections(SIZE, windows, np.eye(11)[[8] * len(masks)], grids)


def watched(newcomer_from=np.inf):
    """A blue disc goes round. A red one may appear beside it, where the picture is already busy."""
    tracker = Tracker(SIZE, FPS, detect, TrackerOptions())
    for index in range(500):
        image = np.full((*SIZE[::-1], 3), 130, np.uint8)
        for color, lag in ((BLUE, 0), (RED, 18))[: 1 + (index >= newcomer_from)]:
            turn = (index - lag) / 30
            middle = np.array([210 + 70 * np.cos(turn), 140 + 70 * np.sin(turn)]).astype(int)
            cv2.circle(image, middle, 14, color, -1)
        tracker.see(Frame(index, index / FPS, image))
    tracker.finish()
    return tracker, np.array([key.index for key in tracker.keyframes]) / FPS


def test_keyframes_thin_out_while_nothing_new_happens():
    tracker, seconds = watched()
    assert len(tracker.things) == 1
    assert np.diff(seconds)[0] < 0.75
    assert 2.7 < np.diff(seconds).max() < 2.9


def test_a_newcomer_beside_a_mover_ends_the_wait():
    _, quiet = watched()
    arrival = round(quiet[-3] * FPS) + 30
    tracker, seconds = watched(arrival)
    assert seconds[seconds >= arrival / FPS][0] < arrival / FPS + 0.2
    assert min(tracker.things[1].glimpses) == arrival


@pytest.mark.parametrize("post", [slice(209, 211), slice(205, 215)])
def test_a_thing_that_is_detected_twice_behind_a_post_stays_one(post):
    def either_side(index, image, least):
        sides = [image * (side * (np.arange(SIZE[0]) - 210) > 0)[:, None] for side in (1, -1)]
        found = [each for side in sides if len(each := detect(index, side, least))]
        found = found or [Detections.empty(SIZE)]
        parts = zip(
            *((each.windows, each.probabilities, each.grids) for each in found), strict=True
        )
        return Detections(SIZE, *map(np.concatenate, parts))

    for start in range(300, 350, 7):
        tracker = Tracker(SIZE, FPS, either_side, TrackerOptions())
        for index in range(110):
            image = np.full((*SIZE[::-1], 3), 130, np.uint8)
            cv2.circle(image, (start - 2 * index, 140), 14, BLUE, -1)
            image[:, post] = 30
            tracker.see(Frame(index, index / FPS, image))
        tracker.finish()
        assert sum(len(thing.sightings) > 1 for thing in tracker.things) == 1, start
