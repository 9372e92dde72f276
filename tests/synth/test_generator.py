import numpy as np
import pytest

from derender import InputError, load_state
from derender.geometry.shapes import SHAPES, shape_points
from derender.models.detections import mask_box
from derender.state.images import read_image
from derender.state.layout import Clip, find_clips
from derender.state.passes import mask_of
from derender.synth.clips import write_clip
from derender.synth.dataset import DatasetSpec, generate
from derender.synth.filming import film
from derender.synth.motion import Step
from derender.synth.scene import Body
from derender.synth.stage import Stage
from derender.video.reader import Video
from tests.builders import LANE, SIZE, WALL, cube, decode_depth, goal, scene_of, walk, wall


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_is_drawn_where_the_camera_projects_it(renderer, shape):
    box = cube(0.4, 0.3, side=0.5)
    scene = scene_of(Body("goal", 1, shape, (200, 0, 0), [box]))
    pixels = scene.camera.project(box.place(shape_points(shape)))
    ids, _ = renderer.ids_and_depth(scene, 0, (0, 0, *SIZE))
    assert mask_box(ids == 1) == pytest.approx([*pixels.min(axis=0), *pixels.max(axis=0)], abs=1.7)


def test_a_clip_has_agents_files_padding_and_depth(renderer, tmp_path):
    scene = scene_of(walk(Step(0.6, LANE), wait=1), goal(), wall())
    write_clip(clip := Clip(tmp_path), renderer, scene, images=True)
    state = load_state(tmp_path)
    count = len(state.frames)
    assert len(list(Video(clip.video_path).frames())) == count + 105
    assert len(list(Video(tmp_path / "mask_scene_c.mp4").frames())) == count
    ids, depth = (read_image(clip.image_path(kind, count - 1)) for kind in ("id", "depth"))
    pixels = np.argwhere(mask_of(ids, state.frames[0].entities[2].segmentation_color))
    enter, _ = WALL.span(scene.camera.position, scene.camera.rays(pixels[:, ::-1] + 0.5))
    assert np.median(np.abs(decode_depth(depth)[tuple(pixels.T)] - enter)) < 0.002


def test_redrawing_only_what_changed_gives_the_whole_picture(renderer):
    scene = scene_of(walk(Step(0, LANE, 0.5), wait=1), goal())
    *_, last = film(renderer, scene)
    whole = renderer.color(scene, last.frame, (0, 0, *SIZE))
    assert np.mean(np.abs(whole.astype(int) - last.color) > 20) < 0.001


@pytest.mark.parametrize("kind", ["scenes", "lab"])
def test_a_set_is_seeded_and_resumes(tmp_path, kind):
    spec = DatasetSpec(frames=1, size="small", kind=kind)
    for root, counts in ((tmp_path / "once", [2]), (tmp_path / "twice", [1, 2])):
        for count in counts:
            assert all(generate(root, spec, count))
    states = [[c.state_path.read_text() for c in find_clips(root)] for root in tmp_path.iterdir()]
    assert states[0] == states[1]
    assert len(set(states[0])) == 2
    with pytest.raises(InputError, match="seed was 0"):
        list(generate(tmp_path / "once", DatasetSpec(seed=1, frames=1, size="small", kind=kind), 2))


def test_four_cycles_cover_every_kind_of_thing():
    bodies = [body for i in range(92) for body in DatasetSpec().scene(i)[0].bodies]
    assert {body.shape for body in bodies} == set(SHAPES)
    assert {body.label for body in bodies} == set(range(1, 12))
    for word in ("with_door", "ramp_slope", "ramp_platform", "pit_side", "pit_bridge"):
        assert any(word in body.name for body in bodies)
    assert any(body.transparent for body in bodies)
    assert any(body.pose(0) is None for body in bodies)


def test_scenes_have_agents_real_layouts():
    scenes = [DatasetSpec().scene(i)[0] for i in range(0, 276, 2)]  # Those on AGENT's grids.
    layouts, ends, paces = set(), set(), []
    for scene in scenes:
        agent, *rest = scene.bodies
        path, last = np.array([p.center for p in agent.poses]), {b.name: b.last for b in rest}
        steps = np.linalg.norm(np.diff(path, axis=0), axis=1)
        paces += [np.median(steps[steps > 0.005])] if np.ptp(path[:, 0]) > 0.5 else []
        if (barrier := last.get("barrier")) and barrier.center[0] == -0.12:
            zs = {round(z, 3) for z in (path[0, 2], last["goal"].center[2], barrier.center[2])}
            assert zs <= {-2.795, -2.466, -1.917}
            layouts |= {"three zs"} if len(zs) == 3 else set()
            near_end = scene.camera.project(barrier.place(np.array([0, -0.5, 0.5])))
            layouts |= {"leaves the picture"} if near_end[1] > scene.size[1] else set()
            layouts |= {"stays"} if np.ptp(path[:, 0]) == 0 else set()
            passing = path[np.abs(path[:, 0] + 0.12).argmin()]
            if abs(aside := passing[2] - barrier.center[2]) > barrier.size[2] / 2 + 0.1:
                ends.add(np.sign(aside))
        for name in {"ramp_platform_1", "ramp_platform_2"} & last.keys():
            assert last[name].center[0] == (2.018 if name[-1] == "1" else -2.018)
            layouts |= {"mixed"} if any("door" in other for other in last) else set()
        if "pit_side_1" in last and last["pit_side_0"].corners[:, 0].min() < -1.4:
            layouts.add("pit behind")
    assert layouts == {"three zs", "leaves the picture", "stays", "mixed", "pit behind"}
    assert ends == {1, -1}
    assert np.median(paces) == pytest.approx(0.013, abs=0.002)


def test_two_walls_fall_on_alternate_frames():
    stage = Stage()
    stage.add(*(Body(name, 10, "cube", (0, 0, 0), [WALL]) for name in "ab"))
    stage.drop_in([["a"], ["b"]])
    poses = [[body.pose(n) for n in range(2, 12)] for body in stage.bodies.values()]
    falls = -np.diff([[pose.center[1] for pose in own] for own in poses])
    assert poses[0][0].center[1] == pytest.approx(2.243)
    assert falls == pytest.approx(np.array([[0.1, 0] * 5, [0, 0.1] * 5])[:, :9])
