import cv2
import numpy as np
import pytest

from derender.models.detections import Detections
from derender.track.rooms import same_paints, same_view
from derender.track.steadiness import camera_moves
from derender.track.types import Crop, Keyframe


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


@pytest.mark.parametrize("pans", [False, True])
def test_in_a_bare_room_shadows_that_scatter_are_no_pan(pans):
    rng, nothing, keyframes = np.random.default_rng(0), Detections.empty((210, 140)), []
    places, turns = rng.uniform((20, 20), (180, 110), (5, 2)), np.linspace(0, 5, 5)
    ways = (1, 0.5) if pans else np.column_stack([np.cos(turns), np.sin(turns)])
    for index in range(6):
        image = np.full((140, 210, 3), 170, np.uint8)
        for x, y in (places + np.multiply(ways, index)).round().astype(int):
            image[y : y + 10, x : x + 12] = 90
        keyframes.append(Keyframe(index, cv2.blur(image, (3, 3)), nothing))
    assert camera_moves(keyframes) == pans
