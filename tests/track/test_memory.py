"""What tracking keeps in less room comes back the same."""

import pickle
import tempfile

import numpy as np
import pytest

from derender.track import pictures, watch
from derender.track.follow import FrameContext
from derender.track.recent import Recent
from derender.track.types import Crop
from derender.video import recording
from derender.video.reader import Video
from derender.video.shelf import Shelf


def changing(rng, height):
    """Pictures, each with the rows in which it differs from the last, or None."""
    image = rng.integers(256, size=(height, 20, 3), dtype=np.uint8)
    for share in (1, *rng.choice([0, 0.01, 0.2, 1], 24)):
        image, rows = image.copy(), rng.random(height) < share
        image[rows] = rng.integers(256, size=image[rows].shape)
        yield image, None if share == 1 else rows


@pytest.mark.parametrize("seed", range(4))
def test_the_latest_moments_come_back_whole_and_newest_first(seed):
    rng, recent, kept = np.random.default_rng(seed), Recent(6, 30), []
    for index, (image, changed) in enumerate(changing(rng, 30)):
        recent.note(changed)
        if rng.random() < 0.7:
            kept.insert(0, (index, image.tobytes()))
            recent.append(moment := FrameContext(index, image, image, {}))
            recent.append(moment)
        assert [(each.index, each.image.tobytes()) for each in recent.backwards()] == kept[:6]


def test_a_crop_past_the_budget_leaves_memory_and_still_pickles():
    rng = np.random.default_rng(0)
    image, mask = rng.integers(256, size=(30, 40, 3), dtype=np.uint8), rng.random((40, 30), "f4").T
    crop = Crop(np.zeros(2), image, mask > 0.5, mask, np.zeros((30, 40), "u1")).on(Shelf(999))
    assert sum(getattr(each, "nbytes", 0) for each in vars(crop).values()) < 1000
    for each in (crop, pickle.loads(pickle.dumps(crop))):
        assert np.array_equal(each.image, image) and np.array_equal(each.mask, mask)
        assert np.array_equal(each.blocked, mask > 0.5)


def test_a_state_is_the_same_with_its_crops_on_disk(derenderer, sample, monkeypatch):
    plain = derenderer(sample)
    monkeypatch.setattr(watch, "_CROP_BYTES", 0)
    assert derenderer(sample) == plain


def test_keyframes_on_disk_save_a_decoding_and_change_nothing(derenderer, sample, monkeypatch):
    readings, frames = [], Video.frames
    monkeypatch.setattr(Video, "frames", lambda *a: readings.append(a) or frames(*a))
    monkeypatch.setattr(recording, "_MOST_BYTES", 0)
    state, fewer = derenderer(sample), len(readings)
    monkeypatch.setattr(pictures, "_MOST_BYTES", 1e6)
    assert derenderer(sample) == state
    assert len(readings) > 2 * fewer
    monkeypatch.setattr(pictures, "_MOST_BYTES", 1e9)
    monkeypatch.setattr(pictures, "_IN_MEMORY", 0)
    assert derenderer(sample) == state
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    assert derenderer(sample) == state
