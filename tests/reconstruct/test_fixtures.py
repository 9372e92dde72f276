"""Walls, borders, views and supports of flat animations, checked against how they were drawn."""

import numpy as np
import pytest

from derender.geometry.flat import Rectangle
from derender.measures.events import events_of
from derender.state.labels import AGENT, OBSTACLE
from derender.synth.flat.painter import Painter
from derender.synth.flat.sampler import LAYOUT_STORIES, sample_story
from derender.track.flat.candidates import find_bars, paints_of
from tests.builders import codes, save_video
from tests.drawn import BLACK, along, bar, fill, paper, ring

RED, BLUE, RADIUS = (220, 40, 40), (40, 80, 220), 14
ARENA = [(0, 0, 400, 10), (0, 290, 400, 300), (0, 0, 10, 100), (0, 200, 10, 300)]


@pytest.fixture
def film(derenderer, tmp_path):
    def derender(background, *paths, **options):
        """Discs follow the paths over the background."""
        images = [background.copy() for _ in paths[0]]
        for path, color in zip(paths, (RED, BLUE), strict=False):
            for image, place in zip(images, path, strict=True):
                fill(image, ring(place, RADIUS), color)
        return derenderer(save_video(tmp_path / "a.mp4", images), **options)

    return derender


def painted(boxes, color=BLACK, image=None):
    image = paper() if image is None else image
    for left, top, right, bottom in np.round(boxes).astype(int).reshape(-1, 4):
        image[top:bottom, left:right] = color
    return image


def walls_of(state):
    return [each.box2d for each in state.frames[0].entities if each.label >= OBSTACLE]


def overlap(found, true):
    ours, theirs = (painted(boxes)[..., 0] == 0 for boxes in (found, true))
    return (ours & theirs).sum() / (ours | theirs).sum()


def supports_in(frame):
    things = [each for each in frame.entities if each.label <= AGENT]
    return [each.support for each in sorted(things, key=lambda each: each.box2d[1])]


@pytest.mark.parametrize("seed", range(8))
def test_a_bar_at_any_turn_is_a_candidate_to_a_pixel(seed):
    rng = np.random.default_rng(seed)
    true = Rectangle(200, 150, rng.uniform(60, 250), rng.uniform(3, 30), rng.uniform(-90, 90))
    picture = fill(paper(), true.corners, BLACK)
    found = next(find_bars(picture, list(paints_of(picture))[1:], 30))
    assert np.linalg.norm(found.polygon[:, None] - true.corners, axis=2).min(axis=1).max() < 2.5


def test_an_arena_at_the_edge_has_walls_an_open_gate_and_a_bounce(film):
    background = painted([(0, 100, 10, 200)], (255, 140, 130), painted(ARENA))
    state = film(background, along(40, (0, 370, 150), (20, 220, 10 + RADIUS), (39, 78, 144)))
    assert state.world == "above"
    assert overlap(walls_of(state), ARENA) > 0.9
    contacts = [each.start for each in events_of(state) if each.type == "contact"]
    assert contacts == pytest.approx([20], abs=1)


@pytest.mark.parametrize("depth", [14, 45])
def test_letterboxing_is_no_wall(film, depth):
    background = painted([(0, 0, 400, depth), (0, 300 - depth, 400, 300)])
    assert not walls_of(film(background, along(30, (0, 40, 130), (29, 350, 170))))


def test_tiles_that_are_walked_over_are_no_walls(film):
    background = paper((240, 230, 200))
    for x, y in np.ndindex(7, 4):
        color = (130, 80, 30) if (x + 2 * y) % 3 == 0 else (225, 180, 140)
        painted([(27 + 50 * x, 52 + 50 * y, 73 + 50 * x, 98 + 50 * y)], color, background)
    state = film(background, along(40, (0, 50, 75), (24, 350, 75), (39, 350, 225)))
    assert (state.world, walls_of(state)) == ("above", [])


def test_a_ball_rolls_down_a_slanted_bar_and_falls_into_a_jar(film):
    background = fill(paper(), Rectangle(120, 110, 200, 8, 20).corners, BLACK)
    for piece in ((240, 220, 245, 300), (325, 220, 330, 300), (240, 295, 330, 300)):
        fill(background, bar(*piece), (120, 130, 150))
    way, normal = np.array([(0.940, 0.342), (0.342, -0.940)])
    rolls = (120, 110) + (4 + RADIUS) * normal + np.outer(0.45 * np.arange(21) ** 2 - 80, way)
    steps = np.arange(1, 20)[:, None]
    falls = np.minimum(rolls[-1] + steps * (5, 5) + steps**2 * (0, 0.5), (285, 295 - RADIUS))
    state = film(background, np.vstack([rolls, falls]))
    assert state.world == "side"
    slope, jar = sorted(walls_of(state))
    assert jar == pytest.approx((240, 220, 330, 300), abs=2)
    carriers = {each.id: each.box2d for each in state.frames[0].entities} | {"air": "air"}
    assert [carriers[supports_in(state.frames[n])[0]] for n in (12, 26, 39)] == [slope, "air", jar]


def test_things_that_touch_as_they_fall_are_in_the_air_until_they_land(film):
    rows = np.minimum(60 + 0.5 * np.arange(32) ** 2, 240)
    lower = np.column_stack([np.full(32, 200), rows])
    state = film(paper(), lower, lower - (0, 2 * RADIUS))
    assert state.world == "side"
    assert supports_in(state.frames[10]) == ["air", "air"]
    upper, under = supports_in(state.frames[-1])
    assert upper in state.ids and under == "floor"


@pytest.mark.parametrize(
    ("odds", "world", "is_guess"), [(0.5, "auto", True), (-4, "auto", False), (0.5, "side", False)]
)
def test_a_guess_of_the_view_is_a_finding(film, monkeypatch, odds, world, is_guess):
    monkeypatch.setattr("derender.worlds.flat.side_odds", lambda *_: odds)
    state = film(paper(), along(12, (0, 40, 130), (11, 250, 170)), world=world)
    assert ("uncertain_world" in codes(state)) == is_guess


@pytest.mark.parametrize("story", dict.fromkeys(LAYOUT_STORIES))
def test_each_layout_shows_something_that_moves(story):
    painter = Painter(scene := sample_story(np.random.default_rng(0), False, story))
    assert (painter.shoot(0).ids != painter.shoot(scene.frame_count // 2).ids).any()


def test_a_frame_in_the_colour_of_its_grid_lines_is_still_a_candidate():
    frame = [(0, 0, 400, 50), (0, 250, 400, 300), (0, 0, 50, 300), (350, 0, 400, 300)]
    lines = [(n, 0, n + 1, 300) for n in range(50, 400, 25)]
    lines += [(0, n, 400, n + 1) for n in range(50, 300, 25)]
    picture = painted(frame + lines, (100, 100, 100), paper(BLACK))
    bars = find_bars(picture, [picture[..., 0] > 0], 30)
    thick = [each.polygon.clip(0) for each in bars if min(each.rectangle[2:4]) > 10]
    assert overlap([(*each.min(axis=0), *each.max(axis=0)) for each in thick], frame) > 0.9
