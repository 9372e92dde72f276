from types import SimpleNamespace

import numpy as np
import pytest

from derender.video import recording
from derender.video.reader import Frame


def source_of(images, readings):
    def frames(wanted=None):
        readings.append(wanted)
        for number, image in enumerate(images):
            if wanted is None or number in wanted:
                yield Frame(number, number / 10, image.copy())

    return SimpleNamespace(size=images[0].shape[1::-1], frames=frames)


@pytest.mark.parametrize("seed", range(12))
def test_a_replay_is_exact_and_decodes_again_only_past_its_budget(seed, monkeypatch):
    rng, readings = np.random.default_rng(seed), []
    images = [rng.integers(256, size=(*rng.integers(5, 20, 2), 3), dtype=np.uint8)]
    for share in rng.choice([0, 0, 0.01, 0.9], 30):
        images.append(images[-1] + (rng.random(images[0].shape) < share).astype(np.uint8))
    if cramped := seed % 3 == 0:
        monkeypatch.setattr(recording, "_MOST_BYTES", 2 * images[0].size)
    video = recording.Recording(source_of(images, readings))
    for wanted in (None, {3, 4, 17, 30}, None):
        frames = list(video.frames(wanted))
        assert [frame.index for frame in frames] == sorted(wanted or range(len(images)))
        assert all(np.array_equal(frame.image, images[frame.index]) for frame in frames)
    assert len(readings) == (3 if cramped else 1)
