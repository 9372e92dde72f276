import csv
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from derender import Box, Camera, InputError, box_iou, load_state
from derender.geometry.rotation import matrix_from_euler
from derender.geometry.structures import slope_box
from derender.models.detections import mask_iou
from derender.state.images import read_image, write_image
from derender.state.passes import mask_of
from derender.synth.sampler import CYCLE, Recipe, sample_scene
from derender.synth.truth import true_entities
from tests.builders import CLIP, SIZE, WALL, cube, scene_of, state_of, wall

TWO_FRAMES = state_of([("goal", 4, cube(1))], [("agent", 9, cube(2), False), ("goal", 4, cube(3))])


def saved(state, path, file_format):
    state.save(path / "a.json", file_format)
    return json.loads((path / "a.json").read_text())


def test_arrays_are_by_frame_and_entity_with_nan_for_the_absent(tmp_path):
    np.savez(tmp_path / "a.npz", **TWO_FRAMES.to_arrays())
    arrays = np.load(tmp_path / "a.npz")  # It would refuse arrays of objects.
    assert arrays["id"].tolist() == ["goal", "agent"]
    assert arrays["label"].tolist() == [[4, 0], [4, 9]]
    assert arrays["present"].tolist() == [[True, False], [True, True]]
    assert arrays["visible"].tolist() == [[True, False], [True, False]]
    np.testing.assert_array_equal(arrays["center"][..., 0], [[1, np.nan], [3, 2]])
    assert arrays["rotation"][1, 1].tolist() == [0, 0, 0, 1]
    assert state_of([]).to_arrays()["size"].shape == (1, 0, 3)


def test_the_pixel_centre_and_box_follow_the_other_columns():
    camera = Camera.from_euler((0, 0.1, 0), (0, 0, 0), SIZE, focal=400)  # It looks along +z.
    things = [("a", 9, cube(0.5, z=2.1)), ("b", 1, cube(z=2), False), ("c", 1, cube(z=-2), False)]
    state = state_of(things, things[:1], camera=camera)
    seen = state.frames[1].entities[0].model_copy(update={"box2d": (1, 2, 3, 4)})
    state = state.with_entities([state.frames[0].entities, [seen]])
    pixels = [list(row.values())[-7:-1] for row in state.to_table()]
    assert list(state.to_table()[0])[-8:-6] == ["score", "center2d_x"]
    assert pixels[0] == pytest.approx(
        [210 + 200 / 2.1, 140, 210 + 160 / 2.2, 120, 330, 160], abs=0.05
    )
    assert pixels[1:3] == [[210, 140, None, None, None, None], [None] * 6]
    arrays = state.to_arrays()
    np.testing.assert_array_equal(arrays["box2d"][1], [[1, 2, 3, 4], [np.nan] * 4, [np.nan] * 4])
    assert arrays["center2d"][0, 1].tolist() == [210, 140]


def test_the_table_is_tidy_and_text_stays_text(tmp_path):
    names = ["=1+1", "@x", " -2", 'é,"\r\n']
    state_of([(name, 9, cube(-1)) for name in names]).save_csv(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="", encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["id"] for row in rows] == ["'=1+1", "'@x", "' -2", 'é,"\r\n']
    assert (rows[0]["center_x"], rows[0]["category"], rows[0]["sigma_x"]) == ("-1.0", "agent", "")
    table = [(row["frame"], row["id"], row["center_x"]) for row in TWO_FRAMES.to_table()]
    assert table == [(0, "goal", 1), (1, "agent", 2), (1, "goal", 3)]


@pytest.mark.parametrize("seed", range(0, len(CYCLE), 2))
def test_masks_agree_with_the_renderer(renderer, seed):
    scene = sample_scene(np.random.default_rng(seed), Recipe(*CYCLE[seed]))
    frame = scene.frame_count * 2 // 3
    state = state_of([], camera=scene.camera).with_entities([true_entities(scene)[frame]])
    size = dict(zip(("width", "height"), scene.size, strict=True))
    masks = state.model_copy(update={"video": state.video.model_copy(update=size)}).masks(0)
    ids = renderer.ids_and_depth(scene, frame, (0, 0, *scene.size))[0]
    for number, body in enumerate(scene.bodies, 1):
        if np.count_nonzero(ids == number) > 100:
            least = 0.8 if body.name == "agent" else 0.95  # Its eyes stick out.
            assert mask_iou(masks[body.name][None], (ids == number)[None]) > least, body.name


def test_the_agent_is_in_every_frame_of_agents_format(tmp_path):
    first, second = saved(TWO_FRAMES, tmp_path, "agent")
    assert (first["agent"]["position"], first["agent"]["visibility"]) == ([2, 0.1, -2.5], False)
    assert second["goal"]["velocity"] == pytest.approx([70, 0, 0])
    with pytest.raises(InputError, match="expected 'state'"):
        TWO_FRAMES.save(tmp_path / "a.json", "xml")


def test_the_occluders_pose_is_frozen_as_in_the_dataset(tmp_path):
    boxes = [Box((0, 0.6, z), (0.5, 1.2, 0.01), matrix_from_euler(z * 99, 15)) for z in (0, 0.3)]
    last = saved(state_of(*[[("occluder", 11, box)] for box in boxes]), tmp_path, "agent")[1]
    assert last["occluder"]["position"] == {"x": 0, "y": 0.6, "z": 0}
    assert last["occluder"]["rotation"] == pytest.approx({"x": 0, "y": 15, "z": 0}, abs=1e-3)
    assert box_iou(load_state(tmp_path / "a.json").frames[1].entities[0].box, boxes[1]) > 0.99


def test_the_processed_form_turns_about_fixed_axes(tmp_path):
    for angles in np.random.default_rng(0).uniform((-180, -90, -180), (180, 90, 180), (20, 3)):
        x, y, z = angles
        axes = matrix_from_euler(z=z) @ matrix_from_euler(y=y) @ matrix_from_euler(x=x)
        box = Box(WALL.center, WALL.size, axes)
        record = saved(state_of([("barrier", 10, box)]), tmp_path, "processed")[0]["barrier"]
        assert record["orientation"] == pytest.approx({"x": x, "y": y, "z": z}, abs=0.01)
        sides = [record[f"dimension_{side}"] for side in ("width", "height", "depth")]
        assert (sides, record["object_label"]) == ([0.25, 0.45, 1.4], 10)
        assert box_iou(load_state(tmp_path / "a.json").frames[0].entities[0].box, box) > 0.999


def test_a_script_for_the_dataset_reads_what_is_derendered(run, dataset, tmp_path):
    run("video", dataset, "--out", tmp_path, "--format", "agent", "--masks", "--csv")
    folders = [root / CLIP for root in (tmp_path, dataset)]
    ours, true = (json.loads((folder / "state_info.json").read_text()) for folder in folders)
    assert len(ours) == len(list(folders[1].glob("images_c/img_image-*.png")))
    assert len((folders[0] / "state_info.csv").read_text().splitlines()) == 1 + 3 * len(ours)
    for index, frames in enumerate(zip(ours, true, strict=True)):
        assert list(frames[0]) == ["agent", "goal", "barrier", "camera"]
        assert frames[0]["goal"]["color"] == {"r": 255 / 255, "g": 87 / 255, "b": 34 / 255, "a": 1}
        assert frames[0]["barrier"]["obstacle_height"] == pytest.approx(0.45, abs=0.01)
        ids = [read_image(folder / f"images_c/id_image-{index}.png") for folder in folders]
        for name in ("agent", "goal", "barrier"):
            a, b = records = [frame[name] for frame in frames]
            assert (a.keys(), a["type"], a["color"]) == (b.keys(), name, b["color"])
            assert a["bounding_box"]["top"] == pytest.approx(b["bounding_box"]["top"], abs=0.02)
            pairs = zip(ids, records, strict=True)
            assert mask_iou(*(mask_of(i, r["segmentation_color"])[None] for i, r in pairs)) > 0.85


def test_a_datasets_own_files_are_never_replaced(run, dataset, tmp_path):
    clip = shutil.copytree(dataset / CLIP, tmp_path / "clip")
    before = (clip / "state_info.json").read_bytes()
    line = ["video", clip, "--out", clip, "--format", "agent", "--overwrite"]
    assert "belongs to a dataset" in run(*line, status=1).stderr
    assert (clip / "state_info.json").read_bytes() == before
    (clip / "state_info.json").unlink()
    assert "did not write it, and it would be lost" in run(*line, "--masks", status=1).stderr
    assert (clip / "images_c" / "img_image-0.png").exists()


@pytest.mark.parametrize(
    "boxes",
    [
        [Box.between((-0.15, 0, -4.2), (-0.05, 0.1, -1.2))],
        [
            slope_box(np.array([-0.4, 0.2, -2.45]), 0.98, 0.2, 0.7, 0, 0.05),
            Box.between((-0.4, 0, -2.8), (0.3, 0.2, -2.1)),
        ],
    ],
    ids=["wall", "slab"],
)
def test_long_thin_things_get_whole_masks(derenderer, renderer, tmp_path, boxes):
    scene, whole = (
        scene_of(*(replace(wall([b]), name=str(n)) for n, b in enumerate(boxes))),
        (0, 0, *SIZE),
    )
    write_image(tmp_path / "a.png", renderer.color(scene, 0, whole))
    masks = np.array(list(derenderer(tmp_path / "a.png").masks(0).values()))
    assert mask_iou((renderer.ids_and_depth(scene, 0, whole)[0] == 1)[None], masks).max() > 0.9
