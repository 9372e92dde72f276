import os
import subprocess
import sys
from pathlib import Path

import pytest

from derender import Derenderer
from derender.synth.renderer import Renderer

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def derenderer():
    return Derenderer.load(device="cpu")


@pytest.fixture(scope="session")
def renderer():
    return Renderer()


@pytest.fixture(scope="session")
def real():
    folder = Path(os.environ.get("DERENDER_REAL_DATA", "unset"))
    if not folder.is_dir():
        pytest.skip("DERENDER_REAL_DATA does not name a folder")
    return folder


@pytest.fixture(scope="session")
def sample():
    return ROOT / "videos" / "ramp.mp4"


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
