from derender.batch.plan import passed_over, plan_jobs


def outputs(root, files, inputs=(".",)):
    for name in files:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    jobs, errors = plan_jobs([root / name for name in inputs], root / "out")
    assert not errors
    return sorted(job.target.relative_to(root / "out").as_posix() for job in jobs)


def test_a_tree_is_mirrored_without_its_side_files(tmp_path):
    side = ["mask_scene_c.mp4", "depth_scene_c.mp4", "._scene_c.mp4", "images_c/img_image-0.png"]
    files = [f"é 1/{name}" for name in ("scene_c.mp4", ".DS_Store", *side)] + ["b/scene_c.MP4"]
    assert outputs(tmp_path, files) == ["b/scene_c.json", "é 1/scene_c.json"]


def test_no_output_overwrites_another(tmp_path):
    files = ["x/a.mp4", "x/a.mov", "y/a.mp4", "y/b.mp4"]
    assert outputs(tmp_path, files, files) == ["b.json", "x/a.mov.json", "x/a.mp4.json", "y/a.json"]


def test_an_outputs_name_does_not_depend_on_unrelated_inputs(tmp_path):
    files = ["d/e/x/a.mp4", "d/e/y/a.mp4", "b.mp4"]
    assert outputs(tmp_path, files, files) == ["b.json", "x/a.json", "y/a.json"]


def test_thousands_of_namesakes_get_a_file_each(tmp_path):
    files = [f"Trial_{number}/scene_c.mp4" for number in range(2000)]
    assert outputs(tmp_path, files, files) == sorted(f.replace("mp4", "json") for f in files)


def test_what_is_passed_over_is_counted_apart_from_side_files_and_outputs(tmp_path):
    side = [".DS_Store", "._a.MTS", "Thumbs.db", "b/state_info.json", "b/mask_scene_c.mp4"]
    others = ["b/notes.txt", "list.m3u8", "list.ffconcat"]
    files = ["a.MTS", "b/c.wmv", "d.ogv", "out/a.json", *side, *others]
    assert outputs(tmp_path, files) == ["a.json", "b/c.json", "d.json"]
    (tmp_path / "link").symlink_to(tmp_path / "b")
    found = passed_over([tmp_path, tmp_path / "b"], tmp_path / "out")
    assert sorted(found) == sorted(tmp_path / name for name in [*others, "link"])
