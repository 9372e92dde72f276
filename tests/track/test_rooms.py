import cv2
import numpy as np
import pytest

from derender.track.rooms import same_paints, same_view
from derender.track.types import Crop


def room(seed, shift=0, shadow=0.0):
    """Random tiles, of which a share is in shadow."""
    tiles = np.random.default_rng(seed).integers(110, 200, (8, 13, 3), dtype=np.uint8)
    image = cv2.resize(tiles, (520, 320), interpolation=cv2.INTER_NEAREST)
    image[:, : int(shadow * 520)] //= 2
    nothing = np.zeros(image.shape[:2], bool)
    return Crop(np.zeros(2), np.roll(image, shift, (0, 1)), nothing, nothing, nothing)


@pytest.mark.parametrize("seed", range(4))
def test_a_large_shadow_leaves_the_view_the_same_and_a_moved_camera_does_not(seed):
    assert same_view(room(seed), room(seed, shadow=0.25))
    assert same_view(room(seed, shadow=0.25), room(seed))
    assert not same_view(room(seed), room(seed, shift=6))
    assert not same_view(room(seed), room(seed + 1))


def test_a_moved_camera_keeps_the_rooms_paints():
    assert same_paints(room(0), room(0, shift=6))
    assert not same_paints(room(0), room(1))
