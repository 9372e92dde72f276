"""Tracklets of squares that go along a line, made by hand."""

import numpy as np
import pytest

from derender.track.appearance import Appearance
from derender.track.color import unlikeness
from derender.track.detecting import Detection
from derender.track.eyes import Eyes
from derender.track.linking import linked
from derender.track.outlines import around
from derender.track.patch import Patch
from derender.track.tracklets import Observation, Tracklet, TrackState
from derender.track.types import Keyframe

BLUE, RED, WHITE = (2, 80, 160), (200, 30, 30), (235, 235, 235)
TIMES = np.arange(100) / 35


def looks(*colors):
    return Appearance.of(np.repeat(colors, 50, axis=0))


def tracklet(frames, first_x, last_x, color=BLUE):
    for frame, x in zip(frames, np.linspace(first_x, last_x, len(frames)), strict=True):
        patch = Patch.of(np.array([x, 100.0, x + 40, 140]), np.ones((8, 8)))
        state = TrackState(
            patch, patch, color, frame, None, None, np.zeros(2), frames.stop < len(TIMES)
        )
        if frame == frames.start:
            made = Tracklet(state, None)
        made.state = state
        made.observations[frame] = Observation(around(patch.hull), patch.contours, Eyes())
        found = Detection(patch, np.eye(11)[8], np.array(color, float), looks(color))
        made.sight(Keyframe(frame, None, None), [found])
    made.observations |= {frames.stop: None} if state.lost else {}
    return made


def ends(tracklets):
    return [round(each.state.patch.box[0]) for each in linked(tracklets, TIMES)]


def test_twins_that_pass_out_of_sight_keep_their_courses():
    hiding = [tracklet(range(30), 0, 116), tracklet(range(30), 396, 280)]
    assert ends(
        [*hiding, tracklet(range(70, 100), 116, 0), tracklet(range(70, 100), 280, 396)]
    ) == [396, 0]


def test_unlike_things_that_turn_back_out_of_sight_keep_their_colours():
    hiding = [tracklet(range(30), 0, 116), tracklet(range(30), 396, 280, RED)]
    back = [tracklet(range(70, 100), 116, 0), tracklet(range(70, 100), 280, 396, RED)]
    assert ends(hiding + back) == [0, 396]


@pytest.mark.parametrize(
    ("frames", "x", "color", "count"),
    [
        (range(30, 100), 120, RED, 1),  # It changes colour in plain view.
        (range(70, 100), 116, RED, 2),
        (range(70, 100), 116, BLUE, 1),
        (range(10, 100), 116, BLUE, 2),  # Both are seen at once.
    ],
)
def test_what_comes_back_is_what_was_lost(frames, x, color, count):
    later = tracklet(frames, x, x + 4 * len(frames), color)
    assert len(linked([tracklet(range(30), 0, 116), later], TIMES)) == count


def test_plain_things_are_as_unlike_as_their_colours_and_patterns_are_themselves():
    rng = np.random.default_rng(0)
    for a, b in rng.integers(60, 200, (50, 2, 3)):
        assert looks(a).unlikeness(looks(b)) == pytest.approx(min(unlikeness(a, b), 0.52), abs=1e-3)
    chequered = looks(RED, WHITE)
    assert chequered.unlikeness(looks(WHITE, RED)) < 0.01
    assert chequered.unlikeness(looks(WHITE, BLUE)) > chequered.unlikeness(looks(RED)) > 0.03


def test_a_sliver_that_shows_for_long_is_not_the_size_of_its_thing():
    back = tracklet(range(85, 100), 160, 216)
    sliver = Patch.of(np.array([156, 115.0, 161, 121]), np.ones((8, 8)))
    back.observations[40] = Observation(around(sliver.hull), sliver.contours, Eyes())
    assert ends([tracklet(range(30), 0, 116), back]) == [216]


@pytest.mark.parametrize(("color", "is_close"), [(BLUE, True), (RED, False)])
def test_a_link_has_a_small_margin_if_another_would_do_as_well(color, is_close):
    hiding = [tracklet(range(30), 0, 116), tracklet(range(30), 0, 116, color)]
    (thing,) = (t for t in linked([*hiding, tracklet(range(70, 100), 280, 396)], TIMES) if t.links)
    ((frame, margin),) = thing.links
    assert (frame, margin < 0.3) == (70, is_close)
