"""The tracker on flat discs, with a detector that knows their colours."""

import cv2
import numpy as np
import pytest

from derender.models.detections import Detections, mask_box
from derender.track.background import Background
from derender.track.detecting import detections_in
from derender.track.keyframes import choose_keyframes
from derender.track.linking import linked
from derender.track.patch import thumbnail
from derender.track.tracker import Tracker
from derender.track.types import Keyframe
from derender.video.reader import Frame

SIZE, FPS = (420, 280), 35
BLUE, RED = (20, 80, 200), (210, 30, 30)


def detect(image):
    found = Detections.empty(SIZE)
    for color in (BLUE, RED):
        count, parts = cv2.connectedComponents((image == color).all(axis=2).view(np.uint8))
        for mask in (parts == n for n in range(1, count)):
            left, top, right, bottom = (box := mask_box(mask)).astype(int)
            grid = cv2.resize(mask[top:bottom, left:right].astype(np.float32), (28, 28))
            found = found.plus(box, grid, np.eye(11)[8]) if mask.sum() > 60 else found
    return found


def picture(*discs):
    image = np.full((*SIZE[::-1], 3), 130, np.uint8)
    for x, y, color in discs:
        cv2.circle(image, (round(x), round(y)), 14, color, -1)
    return image


def keyframes_of(images):
    small = (cv2.resize(image, (96, 64), interpolation=cv2.INTER_AREA) for image in images)
    return choose_keyframes(small, np.arange(len(images)) / FPS)


def tracked(images, detect=detect):
    keys = {n: Keyframe(n, thumbnail(images[n]), detect(images[n])) for n in keyframes_of(images)}
    background = Background.of(
        [images[n] for n in keys], [k.detections for k in keys.values()], False
    )
    tracker = Tracker(background)
    for index, image in enumerate(images):
        key = keys.get(index)
        found = detections_in(image, key.detections, background, None) if key else ()
        tracker.see(Frame(index, index / FPS, image), key, found)
    return linked(tracker.things, np.arange(len(images)) / FPS)


def middle_at(thing, frame):
    return thing.at(frame).box.reshape(2, 2).mean(axis=0)


def circling(index, lag=0):
    return 210 + 70 * np.cos((index - lag) / 30), 140 + 70 * np.sin((index - lag) / 30)


def test_a_longer_scene_has_sparser_keyframes_and_a_still_one_has_two():
    images = [picture((*circling(n), BLUE)) for n in range(600)]
    short, long = keyframes_of(images[:100]), keyframes_of(images)
    assert np.median(np.diff(long)) > 2.5 * np.median(np.diff(short))
    assert keyframes_of(images[:1] * 100) == [0, 99]


def test_a_mirrored_or_slightly_noisy_copy_has_the_same_keyframes():
    images = [picture((*circling(min(n, 90)), BLUE)) for n in range(130)]
    noise = np.random.default_rng(0).integers(0, 4, (130, *images[0].shape), np.uint8)
    assert keyframes_of([image[:, ::-1] for image in images]) == keyframes_of(images)
    assert keyframes_of(images + noise) == keyframes_of(images)


def test_a_newcomer_is_followed_back_to_its_first_frame():
    images = [
        picture((*circling(n), BLUE), *[(*circling(n, 18), RED)] * (n >= 137)) for n in range(200)
    ]
    blue, red = tracked(images)
    assert (min(blue.observations), min(red.observations)) == (0, 137)
    assert middle_at(red, 140) == pytest.approx(circling(140, 18), abs=1.5)


def test_what_crosses_a_quiet_corner_between_keyframes_gets_one():
    images = [picture((*circling(n), BLUE)) for n in range(600)]
    start = keyframes_of(images)[5] + 14
    for n in range(14):
        cv2.circle(images[start + n], (20, 20 + 5 * n), 14, RED, -1)
    assert any(start <= key < start + 14 for key in keyframes_of(images))


@pytest.mark.parametrize("apart", [0, 6, 14])
def test_twins_that_cross_keep_their_courses(apart):
    paths = [
        [(60 + 4 * n, 140) for n in range(75)],
        [(360 - 4 * n, 140 + apart) for n in range(75)],
    ]
    things = tracked([picture((*a, BLUE), (*b, BLUE)) for a, b in zip(*paths, strict=True)])
    for thing, path in zip(
        sorted(things[:2], key=lambda t: middle_at(t, 0)[0]), paths, strict=True
    ):
        assert middle_at(thing, 74) == pytest.approx(path[74], abs=1.5)


def test_what_the_segmenter_never_sees_is_tracked_by_its_motion():
    images = [picture((40 + 4 * n, 100, RED)) for n in range(80)]
    (thing,) = tracked(images, lambda _: Detections.empty(SIZE))
    for frame in (0, 33, 79):
        assert middle_at(thing, frame) == pytest.approx((40 + 4 * frame, 100), abs=1.5)


def test_a_thing_that_rests_for_most_of_the_time_is_not_in_the_background():
    images = [picture((100, 100, RED))] * 6 + [picture((300, 100, RED))] * 3
    background = Background.of(images, [Detections.empty(SIZE)] * 9, False)
    assert (background.image == 130).all()


@pytest.mark.parametrize("post", [slice(209, 211), slice(205, 215)])
def test_a_thing_that_is_detected_twice_behind_a_post_stays_one(post):
    for start in range(300, 350, 7):
        images = [picture((start - 2 * index, 140, BLUE)) for index in range(110)]
        for image in images:
            image[:, post] = 30
        (thing,) = (each for each in tracked(images) if len(each.sightings) > 2)
        assert middle_at(thing, 0) == pytest.approx((start, 140), abs=1.5), start
        assert middle_at(thing, 109) == pytest.approx((start - 218, 140), abs=1.5), start


def test_a_block_that_rests_on_a_floor_leaves_nothing_of_itself_in_the_background():
    def block_at(x):
        image = picture()
        image[150:], image[110:150, x : x + 40] = (200, 90, 80), RED
        return image

    images = [block_at(100)] * 6 + [block_at(300)] * 3
    background = Background.of(images, [Detections.empty(SIZE)] * 9, True)
    assert (background.image[:150] == 130).all()


def test_mirrored_detections_have_mirrored_masks():
    found = detect(image := np.where(np.arange(SIZE[0])[:, None] < 95, picture((90, 60, RED)), 0))
    assert (found.masks()[0] == (image == RED).all(axis=2)).mean() > 0.999
    assert (found.mirrored().masks() == found.masks()[..., ::-1]).all()
