import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from derender.synth.motion import Step
from tests.builders import LANE, goal, scene_of, shoot, walk, wall

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def scene():
    return scene_of(walk(Step(0.4, LANE), wait=3), goal(), wall())


@pytest.fixture(scope="session")
def _derendered(run, renderer, scene, tmp_path_factory):
    root = tmp_path_factory.mktemp("study")
    shutil.copy(shoot(root / "videos" / "a.mp4", renderer, scene), root / "videos" / "<b>x.mp4")
    run("video", root / "videos", "--out", root / "out", "--fps", 20, "--csv", "--workers", 1)
    return root


@pytest.fixture
def out(_derendered, tmp_path):
    """The states of two like videos, which were made with options and have moved since."""
    return shutil.copytree(_derendered, tmp_path / "study") / "out"


@pytest.fixture
def serve():
    """Start `derender review`. Gives its address and its process."""
    servers = []

    def start(*arguments, cwd=ROOT):
        line = [sys.executable, "-m", "derender", "review", *map(str, arguments), "--no-open"]
        servers.append(server := subprocess.Popen(line, stdout=subprocess.PIPE, text=True, cwd=cwd))
        return server.stdout.readline().strip(), server

    yield start
    for server in servers:
        server.kill()
        server.communicate()
