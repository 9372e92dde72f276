import importlib.util
import json
import shutil

import numpy as np
import pytest
from faster_coco_eval import COCO

from derender import InputError, register_detectron2
from derender.state.images import read_image
from derender.state.passes import mask_of
from tests.builders import CLIP

without_detectron2 = pytest.mark.skipif(
    importlib.util.find_spec("detectron2") is not None, reason="detectron2 is installed"
)


@pytest.mark.parametrize("images", [True, False])
def test_an_export_holds_the_datasets_pictures_and_masks(run, dataset, tmp_path, images):
    skipped = shutil.ignore_patterns(*[] if images else ["images_c"])
    data = shutil.copytree(dataset, tmp_path / "data", ignore=skipped)
    run("export-coco", data, "--out", tmp_path / "coco", "--frames", 5)
    coco = COCO(str(tmp_path / "coco" / "test.json"))
    records = json.loads((dataset / CLIP / "state_info.json").read_text())
    assert (len(coco.imgs), len(coco.anns), coco.cats[9]["name"]) == (5, 15, "agent")
    for note in coco.anns.values():
        path = tmp_path / "coco" / coco.imgs[note["image_id"]]["file_name"]
        index = int(path.stem.split("-")[-1])
        color, ids = (
            read_image(dataset / CLIP / f"images_c/{kind}_image-{index}.png")
            for kind in ("img", "id")
        )
        record = records[index][note["name"]]
        true, ours = mask_of(ids, record["segmentation_color"]), coco.annToMask(note) > 0
        assert np.abs(read_image(path).astype(int) - color).mean() < 4
        assert (true & ours).sum() / (true | ours).sum() >= (1 if images else 0.9)
        assert note["category_id"] == record["object_label"]
        rows, columns = np.nonzero(ours)
        assert note["bbox"] == [columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1]


@without_detectron2
def test_asking_for_detectron2_says_how_to_install_it(run, data, tmp_path):
    result = run("train-maskrcnn", "--config", "detectron2", "--data", data, status=1)
    assert "conda env create -f environment.yml" in result.stderr
    (tmp_path / "a.json").touch()
    with pytest.raises(InputError, match=r"environment\.yml"):
        register_detectron2("a", tmp_path / "a.json")
