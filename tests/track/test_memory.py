"""What tracking keeps in less room comes back the same."""

import pickle

import numpy as np
import pytest

from derender.track import shelf
from derender.track.follow import Moment
from derender.track.recent import Recent
from derender.track.types import Crop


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
            recent.append(moment := Moment(index, image, image, {}))
            recent.append(moment)
        assert [(each.index, each.image.tobytes()) for each in recent.backwards()] == kept[:6]


def test_a_crop_past_the_budget_leaves_memory_and_still_pickles(monkeypatch):
    monkeypatch.setattr(shelf, "_IN_MEMORY", 1000)
    rng = np.random.default_rng(0)
    image, mask = rng.integers(256, size=(30, 40, 3), dtype=np.uint8), rng.random((40, 30), "f4").T
    crop = Crop(np.zeros(2), image, mask > 0.5, mask, np.zeros((30, 40), "u1")).on(shelf.Shelf())
    assert sum(getattr(each, "nbytes", 0) for each in vars(crop).values()) < 1000
    for each in (crop, pickle.loads(pickle.dumps(crop))):
        assert np.array_equal(each.image, image) and np.array_equal(each.mask, mask)
        assert np.array_equal(each.blocked, mask > 0.5)


def test_a_state_is_the_same_with_its_crops_on_disk(derenderer, sample, monkeypatch):
    plain = derenderer(sample)
    monkeypatch.setattr(shelf, "_IN_MEMORY", 0)
    assert derenderer(sample) == plain
