import itertools
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from benchmarks.recode import encode
from derender.video import recording
from derender.video.reader import Frame, Video
from derender.video.survey import survey


def source_of(images, readings):
    def frames(wanted=None):
        readings.append(wanted)
        for number, image in enumerate(images):
            if wanted is None or number in wanted:
                yield Frame(number, number / 10, image.copy())

    return SimpleNamespace(size=images[0].shape[1::-1], frames=frames, changes=frames)


def changing(rng, step):
    """Pictures in which some values go up by `step`, in some of the rows."""
    images = [rng.integers(256, size=(*rng.integers(5, 150, 2), 3), dtype=np.uint8)]
    for share in rng.choice([0, 0, 0.01, 0.9], 30):
        rows = slice(*np.sort(rng.integers(len(images[0]) + 1, size=2)))
        images.append(image := images[-1].copy())
        image[rows] += np.uint8(step) * (rng.random(image[rows].shape) < share)
    return images


@pytest.mark.parametrize("seed", range(12))
def test_a_replay_is_exact_and_decodes_again_only_past_its_budget(seed, monkeypatch):
    images, readings = changing(np.random.default_rng(seed), 4), []
    if cramped := seed % 3 == 0:
        monkeypatch.setattr(recording, "_MOST_BYTES", 2 * images[0].size)
    video = recording.Recording(source_of(images, readings))
    for wanted in (None, {3, 4, 17, 30}, None):
        frames = list(video.frames(wanted))
        assert [frame.index for frame in frames] == sorted(wanted or range(len(images)))
        assert all(np.array_equal(frame.image, images[frame.index]) for frame in frames)
    assert len(readings) == (3 if cramped else 1)


def test_a_shimmer_is_a_repeat_and_a_slow_drift_is_not_lost():
    levels = [100, 102, 100, 102, *range(100, 130)]
    video = recording.Recording(source_of([np.full((40, 30, 3), n, "u1") for n in levels], []))
    for frames in (list(video.frames()), list(video.frames())):
        assert frames[3].image is frames[0].image
        assert np.abs([frame.image.mean() for frame in frames] - np.array(levels)).max() <= 3


@pytest.mark.parametrize("seed", range(6))
def test_thumbnails_made_from_the_changed_rows_are_those_of_whole_frames(seed):
    source = source_of(changing(np.random.default_rng(seed), 90), [])
    quick, whole = (survey(video.frames(), 31) for video in (recording.Recording(source), source))
    assert np.array_equal(list(quick.thumbnails), list(whole.thumbnails))


def clip_of(path, **encoding):
    """A square that waits, crosses a patterned floor, waits, and then changes only its hue."""
    floor = cv2.resize(np.random.default_rng(0).integers(90, 160, (6, 8, 3), "u1"), (168, 122))
    images = []
    for number in range(40):
        left, color = 10 + 6 * np.clip(number - 10, 0, 10), (130, 90, 140) if number > 30 else 107
        images.append(image := floor.copy())
        image[98:118, left : left + 20] = color
    return Video(encode(path, images, **encoding))


@pytest.mark.parametrize(
    "encoding", [{}, {"pixels": "yuv444p"}, {"pixels": "yuv420p10le"}, {"turns": 1}], ids=str
)
def test_a_replay_of_a_file_is_within_a_shimmer_and_names_the_rows_that_change(tmp_path, encoding):
    video = clip_of(tmp_path / "a.mp4", **encoding)
    true, kept = [frame.image for frame in video.frames()], recording.Recording(video)
    assert np.abs([f.image.astype(int) - true[f.index] for f in kept.frames()]).max() <= 5
    for wanted in (None, {2, 9, 15, 29, 35}):
        frames = list(kept.frames(wanted))
        assert np.abs([f.image.astype(int) - true[f.index] for f in frames]).max() <= 5
        for last, frame in itertools.pairwise(frames):
            assert np.array_equal(frame.image[~frame.changed], last.image[~frame.changed])
        assert np.mean([frame.changed[:64] for frame in frames[1:]]) < 0.3


def test_a_frame_whose_planes_do_not_change_is_not_converted(tmp_path):
    frames = list(clip_of(tmp_path / "a.mp4").changes())
    assert frames[9].image is frames[8].image
    assert frames[15].changed[100] and frames[31].changed[100]
