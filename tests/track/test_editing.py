"""Tracks that a user's hints join."""

import numpy as np

from derender.track import outlines
from derender.track.editing import joined
from derender.track.patch import Grid, Patch
from derender.track.types import Crop, Track

IMAGE = np.full((200, 300, 3), 130, np.uint8)


def block(left, right, blocked):
    """At rest from row 80 to 120, in a crop of the whole picture."""
    mask = np.zeros(IMAGE.shape[:2], np.float32)
    mask[80:120, left:right] = 1
    patch = Patch(Grid.over(IMAGE, (300, 200)), mask)
    outline = outlines.around(patch.hull)
    return Track(
        votes=np.eye(11)[9],
        score=1,
        face_vote=0,
        color=np.zeros(3),
        outlines=outline[None],
        contours=[patch.contours],
        eyes=np.zeros((1, 2)),
        rows=np.zeros(5, int),
        detected=np.ones(5, bool),
        moves=False,
        crop=Crop(np.zeros(2), IMAGE, blocked, mask, np.zeros(mask.shape, np.uint8)),
        crop_frame=0,
        outline=outline,
        floorlike=False,
    )


def test_what_hides_a_part_hides_the_whole_in_the_same_place():
    post = np.zeros(IMAGE.shape[:2], bool)
    post[70:130, 144:156] = True
    crop = joined([block(100, 140, post), block(160, 200, post)], lambda _: IMAGE).crop
    assert np.array_equal(np.argwhere(crop.blocked) + crop.corner[::-1], np.argwhere(post))
