from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from derender.geometry.structures import surface_below
from derender.state.passes import CLUTTER
from derender.synth.clutter import with_overlays
from derender.synth.filming import shoot
from derender.synth.lab.sampler import FAMILIES
from derender.synth.meshes import hull_points
from derender.synth.scene import Overlay


@cache
def scenes():
    return [FAMILIES["experiment"](np.random.default_rng(seed), False) for seed in range(70)]


def staging(event):
    found = [scene for scene in scenes() if scene.tags["experiment"] == event]
    assert found
    return found


def named(scene, name):
    return next(body for body in scene.bodies if body.name == name)


def test_a_wedge_fills_the_space_from_its_slab_to_the_floor():
    for scene in staging("descend"):
        slope = named(scene, "ramp_slope_1")
        ((part, box),) = slope.solids(slope.last)
        points = box.place(hull_points(part.shape))
        upper_face = slope.last.corners[:4]
        assert np.linalg.norm(upper_face[:, None] - points, axis=2).min(axis=1).max() < 1e-3
        assert np.count_nonzero(np.abs(points[:, 1]) < 1e-3) == 4


def test_a_climber_rises_and_stays_on_its_hill():
    for scene in staging("climb"):
        hill = [body.last for body in scene.bodies if body.name.startswith("ramp")]
        path = np.array([pose.center for pose in named(scene, "agent_1").poses])
        heights = path[:, 1] - surface_below(hill, path)
        assert path[-1, 1] > path[0, 1] + 0.4 * hill[0].corners[:, 1].max()
        assert 0 < heights.min() < heights.max() < named(scene, "agent_1").last.size.max() * 1.2


def test_planks_are_in_the_air_and_level_cameras_are_common():
    for scene in staging("roll_off"):
        assert named(scene, "plank_1").last.center[1] > 0.1
    assert 0.15 < np.mean([scene.camera.euler[0] < 9 for scene in scenes()]) < 0.6


@pytest.mark.parametrize(
    ("kind", "label"), [("counter", "text"), ("pointer", "text"), ("trail", "effect")]
)
def test_an_overlay_is_labelled_as_clutter_and_adds_no_entity(renderer, kind, label):
    scene = replace(staging("slide")[0], overlays=tuple(Overlay(kind, seed) for seed in range(3)))
    plain = shoot(renderer, scene, scene.frame_count - 1)
    drawn = with_overlays(scene, plain, labelled=True)
    changed = (np.abs(drawn.color.astype(int) - plain.color).max(axis=2) > 20) & (drawn.ids == 0)
    assert changed.any() and (drawn.clutter[changed] == CLUTTER.index(label)).all()
    assert ((drawn.ids == plain.ids) | (drawn.ids == 0)).all()


def test_what_a_shadow_darkens_is_labelled_as_shadow(renderer):
    scene = staging("tower")[0]
    look = replace(scene.look, shadows=True, softness=0, room=replace(scene.look.room, props=()))
    shaded, lit = (replace(scene, look=replace(look, shadows=on), overlays=()) for on in (1, 0))
    shot = with_overlays(shaded, shoot(renderer, shaded, 0), labelled=True)
    darker = (shot.color.sum(2) < 0.9 * shoot(renderer, lit, 0).color.sum(2)) & (shot.ids == 0)
    assert np.mean(shot.clutter[darker] == CLUTTER.index("shadow")) > 0.9
