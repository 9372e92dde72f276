import copy
import hashlib
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import torchvision  # noqa: F401  Its Triton crashes if it is loaded after Mesa, which renders.

from derender import Derenderer
from derender.io.resources import CHECKPOINTS
from derender.models.onnx_segmenter import OnnxSegmenter
from derender.state.layout import Clip
from derender.synth.clips import write_clip
from derender.synth.dataset import DatasetSpec, generate
from derender.synth.motion import Step
from derender.synth.renderer import Renderer
from tests.builders import CLIP, LANE, goal, scene_of, walk, wall

ROOT = Path(__file__).parent.parent


def pytest_itemcollected(item):
    if {"page", "real"} & {*item.fixturenames}:
        item.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def _shared_detections():
    """Many tests derender the same frames, so the shipped segmenter is run once on each."""
    load, detect, results = OnnxSegmenter.__init__, OnnxSegmenter._detect, {}

    def load_shared(self, path, int8=True):
        load(self, path, int8)
        if int8 and path.parent == CHECKPOINTS:
            self._detect = partial(detect_once, self)

    def detect_once(self, image, threshold):
        key = hashlib.sha1(image.tobytes()).digest(), image.shape, threshold
        if key not in results:
            results[key] = detect(self, image, threshold)
        return copy.deepcopy(results[key])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(OnnxSegmenter, "__init__", load_shared)
        yield


@pytest.fixture(scope="session")
def derenderer():
    return Derenderer.load(device="cpu")


@pytest.fixture(scope="session")
def renderer():
    return Renderer()


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """A few labelled frames."""
    root = tmp_path_factory.mktemp("data")
    for split, count in (("train", 4), ("validation", 1)):
        list(generate(root, DatasetSpec(split=split, frames=2, style="wide", size="small"), count))
    return root


@pytest.fixture(scope="session")
def dataset(renderer, tmp_path_factory):
    """One short video with all of AGENT's files, in `CLIP`."""
    root = tmp_path_factory.mktemp("dataset")
    (root / CLIP).mkdir(parents=True)
    scene = scene_of(walk(Step(0.45, LANE), wait=2), goal(), wall())
    write_clip(Clip(root / CLIP), renderer, scene, images=True)
    return root


@pytest.fixture(scope="session")
def real():
    folder = Path(os.environ.get("DERENDER_REAL_DATA", "unset"))
    if not folder.is_dir():
        pytest.skip("DERENDER_REAL_DATA does not name a folder")
    return folder


@pytest.fixture(scope="session")
def sample():
    return ROOT / "videos" / "ramp.mp4"


@pytest.fixture
def page():
    """A tab of a real browser."""
    from playwright.sync_api import sync_playwright

    if not (browser := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browser).new_page()


@pytest.fixture(scope="session")
def run():
    """Run the command line as a user does."""

    def command(*arguments, status=0):
        line = [sys.executable, "-m", "derender", *map(str, arguments)]
        result = subprocess.run(line, capture_output=True, text=True, cwd=ROOT, timeout=300)
        assert "Traceback" not in result.stderr
        assert result.returncode == status, result.stderr
        return result

    return command
